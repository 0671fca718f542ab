import gzip
import json
import subprocess
import sys

import pytest
import yaml
from click.testing import CliRunner

from cgconfig.cli import main
from tests.cgconfig.traffic.samples import FILTERED, GREEDY, MTP, traffic_text

ROLES = {
    "cache_transceiver_config": {"backend": "NIXL"},
    "context_servers": {"cuda_graph_config": None},
    "generation_servers": {
        "max_batch_size": 12,
        "cuda_graph_config": {"batch_sizes": [1, 4, 8], "enable_padding": True},
        **MTP,
    },
}


@pytest.fixture
def config(tmp_path):
    (tmp_path / "roles.yaml").write_text(yaml.safe_dump(ROLES))
    return tmp_path / "roles.yaml"


def run(*args):
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


def test_text_shows_every_worker_or_the_one_named(config):
    both, one = run("plan", config).stdout, run("plan", config, "--worker", "context_servers").stdout
    assert "6 per rank" in both and "|--|---|xxxx\n" in both and "9 to 12: the batch is above" in both
    assert "every decode step runs eagerly" in one and one in both and "per rank" not in one


def test_json_has_the_decoding_worker_at_the_top(config):
    plan = json.loads(run("plan", config, "--format", "json").stdout)
    assert (plan["batch_sizes"], plan["variants"], plan["graphs_per_rank"]) == ([1, 4, 8], ["greedy", "advanced"], 6)
    assert [worker["graphs_per_rank"] for worker in plan["workers"]] == [0, 6]


def test_gzipped_traffic_on_standard_input(config):
    command = [sys.executable, "-m", "cgconfig", "plan", config, "--traffic", "-", "--format", "json"]
    output = subprocess.check_output(command, input=gzip.compress(traffic_text([1, 3, 9]).encode()))
    traffic = json.loads(output)["traffic"]
    assert [traffic[key] for key in ("basis", "steps_replayed", "steps_eager", "padding_rows")] == ["counted", 2, 1, 1]


@pytest.mark.parametrize("command", ["plan", "tune"])
@pytest.mark.parametrize("format", ["text", "json"])
@pytest.mark.parametrize("steps", [[], [3, 99]])
def test_prompts_are_never_printed_and_the_file_is_left(config, command, format, steps):
    before = config.read_text()
    config.with_name("t").write_text(traffic_text(steps, [GREEDY, FILTERED]) + '{"prompt": "a private prompt\n')
    result = run(command, config, "--format", format, "--traffic", config.with_name("t"))
    assert result.exit_code == 0 and "not valid JSON" in result.stdout and "independent" in result.stdout
    assert "private" not in result.output and config.read_text() == before


def test_tune_writes_once(config):
    config.with_name("t").write_text(traffic_text([3, 5]))
    first, second = (run("tune", config, "--traffic", config.with_name("t"), "--write") for _ in range(2))
    assert yaml.safe_load(config.read_text())["generation_servers"]["cuda_graph_config"]["batch_sizes"] == [3, 5, 12]
    assert "Wrote" in first.stderr and "as it is" in second.stdout


@pytest.mark.parametrize("args", [("plan", "--worker", "nobody"), ("plan", "--traffic", "missing.log"), ("tune",)])
def test_bad_usage(config, args):
    result = run(args[0], config, *args[1:])
    assert result.exit_code == 2 and result.stderr.startswith("error: ")
