import json
import subprocess
import sys

import pytest
import yaml
from click.testing import CliRunner

from engine_ref.__main__ import main
from engine_ref.reporting import log
from tests.engine_ref.serving import greedy


@pytest.fixture
def command(setups, tmp_path, monkeypatch):
    monkeypatch.setattr(log, "handlers", [])
    level = log.level

    def write(strategy="sa", **settings):
        (tmp_path / "deploy.yaml").write_text(yaml.safe_dump(setups[strategy].config(**settings)))
        return ["generate", "--model", str(setups[strategy].model), "--config", str(tmp_path / "deploy.yaml")]

    yield write
    log.setLevel(level)


def test_text_goes_to_stdout_and_progress_to_stderr(setups, command):
    result = CliRunner().invoke(main, [*command(), "--prompt", "t4 t5", "t6", "--max-tokens", "3"])
    texts = [" ".join(f"t{token}" for token in greedy(setups["sa"].model, prompt, 3)) for prompt in ([4, 5], [6])]
    assert result.stdout == "\n\n".join(texts) + "\n"
    assert "Loading layers: 2/2" in result.stderr and ": 6/6" in result.stderr


@pytest.mark.parametrize(
    ("settings", "flags", "status", "cause"),
    [
        ({}, ["--top-p", "2"], 2, "top_p must be"),
        ({}, ["--prefetch"], 2, "prefetch needs"),
        ({}, ["--model", "./absent"], 1, "is not a folder"),
        ({}, ["--prompt", "t1 " * 200], 1, "prompt 2: the prompt has 200 tokens"),
        ({"variants": ["temperature_only"]}, [], 1, "temperature-only-needs-mtp-eagle"),
    ],
)
def test_bad_input_gives_a_message_and_no_traceback(command, settings, flags, status, cause):
    result = CliRunner().invoke(main, [*command(**settings), "--prompt", "t1", *flags], catch_exceptions=False)
    assert result.exit_code == status and cause in result.stderr


def test_torchrun_prints_one_json_document(setups, command):
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1"]
    flags = [
        *command("mtp_eagle", tensor_parallel_size=2),
        "--prompt",
        "t4 t5",
        "--max-tokens",
        "8",
        "--format",
        "json",
    ]
    result = subprocess.run(
        [*torchrun, "--nproc-per-node", "2", "-m", "engine_ref", *flags], capture_output=True, text=True, timeout=200
    )
    assert result.returncode == 0, result.stderr
    printed = json.loads(result.stdout)
    assert printed["outputs"][0]["token_ids"] == greedy(setups["mtp_eagle"].model, [4, 5], 8)
    assert (printed["stats"]["graphs_captured"], printed["stats"]["steps_eager"]) == (9, 0)
