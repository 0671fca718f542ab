import json

import pytest
from click.testing import CliRunner

from cgconfig.cli import main

OLD, NEW = "autotuner_enabled: false\n", "enable_autotuner: false\n"


def validate(*args, input=None):
    return CliRunner().invoke(main, ["validate", "--release", "1.4", *map(str, args)], input, catch_exceptions=False)


def test_a_bad_or_read_only_file_does_not_stop_the_others(tmp_path):
    for name, text in {"a.yaml": OLD, "b.yaml": "kv_cache_config: [", "c.yaml": OLD}.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "a.yaml").chmod(0o444)
    result = validate(tmp_path, "--fix", "--format", "json")
    assert result.exit_code == 2 and "read-only" in result.stderr
    assert [(tmp_path / name).read_text() for name in ("a.yaml", "c.yaml")] == [OLD, NEW]
    assert [finding["rule"] for finding in json.loads(result.stdout)["findings"]] == ["retired-key", "invalid-yaml"]


@pytest.mark.parametrize(
    ("text", "output", "status"), [(OLD, NEW, 0), ("a: [", "a: [", 1), ("#" * 2**21,) * 2 + (1,)], ids=range(3)
)
def test_standard_input_is_a_filter(text, output, status):
    result = validate("-", "--fix", input=text)
    assert (result.stdout == output, result.exit_code) == (True, status)


def test_diff_writes_nothing_and_leaves_machine_formats_whole(tmp_path):
    (file := tmp_path / "a.yaml").write_text(OLD)
    text, sarif = validate(file, "--diff"), validate(file, "--diff", "--format", "sarif")
    assert text.stdout == f"--- {file}\n+++ {file}\n@@ -1,1 +1,1 @@\n-{OLD}+{NEW}"
    assert json.loads(sarif.stdout)["version"] == "2.1.0" and text.stdout in sarif.stderr
    assert (file.read_text(), text.exit_code) == (OLD, 1)


def test_a_diff_shows_no_secret_and_no_escape(tmp_path):
    file = tmp_path / "a\x1b[2J.yaml"
    file.write_text(f"env_overrides: {{HF: hunter1}}\n# api_key: hunter2\n{OLD}watermark_config:\n  key: 3141592\n")
    result = CliRunner().invoke(main, ["validate", "--release", "1.4", "--diff", str(file)], color=True)
    assert "+enable_autotuner" in result.stdout and "watermark_config" in result.stdout
    assert not any(text in result.output for text in ("hunter", "3141592", "\x1b[2J"))
