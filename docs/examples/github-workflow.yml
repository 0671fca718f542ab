name: configs
on: [push, pull_request]
jobs:
  validate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "git+$CGCONFIG_REPOSITORY"
        env:
          CGCONFIG_REPOSITORY: ${{ vars.CGCONFIG_REPOSITORY }}
      - run: cgconfig validate . --format github
