import json
import os
from pathlib import Path

import pytest

from tests.fuzz import budget


@pytest.fixture(scope="session")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "deploy.yaml"


def pytest_sessionfinish():
    if path := os.environ.get("FUZZ_TALLY"):
        Path(path).write_text(json.dumps({"tally": budget.tally, "fingerprints": list(budget.fingerprints)}))
