import json
import os
import pty
import signal
import subprocess
import sys

import pytest

from cgconfig.report import FORMATS
from tests.cgconfig.helpers import run, write

GOOD, SLOW, BAD = "max_num_tokens: 4096\n", "max_batch_size: 64\n", "max_num_tokens: many\n"
COMMAND = [sys.executable, "-m", "cgconfig", "validate"]


def report_of(*args):
    return json.loads(run("validate", "--format", "json", *args).stdout)


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("text", "options", "status"),
    [(GOOD, [], 0), (SLOW, [], 0), (SLOW, ["--strict"], 1), (BAD, [], 1), ("apiVersion: v1\nkind: Service", [], 2)],
)
def test_exit_status(tmp_path, format, text, options, status):
    assert run("validate", write(tmp_path, text), "--format", format, *options).exit_code == status


def test_a_bare_double_dash_is_a_known_command_line(tmp_path):
    file = write(tmp_path, GOOD)
    assert [
        run("validate", "--strict", file, *rest).exit_code for rest in ([], ["--"], ["--", "--max_batch_size=8"])
    ] == [0, 1, 0]


def test_standard_input():
    assert "<stdin>:1:1: error[invalid-value]" in run("validate", "-", "--format", "concise", input=BAD).stdout


def test_one_unreadable_path_does_not_stop_the_others(tmp_path):
    (tmp_path / "loop.yaml").symlink_to("loop.yaml")
    result = run("validate", tmp_path / "absent.yaml", tmp_path / "loop.yaml", write(tmp_path, BAD))
    assert result.exit_code == 2
    assert "absent.yaml" in result.stderr and "loop.yaml" in result.stderr and "invalid-value" in result.stdout


def test_a_directory_is_searched_for_configs_only(tmp_path):
    found = {"a/good.yml": GOOD, "a/old.yaml": "pytorch_backend_config: {}", "broken.yaml": "cuda_graph_config: [\n"}
    found |= {"slip.yaml": "max_batch_size: 64\nmax_num_token: 8192", "lone-slip.yaml": "cuda_graph_confg: {}"}
    skipped = {
        "vllm-cache.yaml": "model: m\ntensor_parallel_size: 2\nkv_cache_dtype: fp8",
        "vllm-draft.yaml": "speculative_config: {method: eagle}",
        "vllm.yaml": "tensor_parallel_size: 2\nmax_model_len: 4096",
        "training.yaml": "model: gpt2\ndtype: float16",
        "stack.yaml": "Resources: {Bucket: !Ref name}",
        "chart.yaml": "{{- if .Values.on }}\nkv_cache_config: {}\n{{- end }}",
        "empty.yaml": "",
    }
    for name, text in (found | skipped | {"ignored/bad.yaml": BAD, "bad.txt": BAD, ".gitignore": "ignored/"}).items():
        write(tmp_path, text, name)
    (tmp_path / "a/loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.yaml")
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    report = report_of(tmp_path)
    assert {os.path.relpath(entry["file"], tmp_path) for entry in report["checked"]} == set(found)
    assert {os.path.relpath(entry["file"], tmp_path) for entry in report["skipped"]} == set(skipped)


def test_a_named_file_of_a_form_that_is_not_read_is_skipped(tmp_path):
    result = run("validate", write(tmp_path, "model_name: m\ntrt_llm: {runtime: {}}"))
    assert (result.exit_code, "a Truss config" in result.stdout, "unknown-key" in result.stdout) == (2, True, False)


def test_finding_nothing_succeeds_only_for_the_hook(tmp_path):
    file = write(tmp_path, "name: ci\non: push")
    statuses = [run("validate", *args).exit_code for args in ([tmp_path], [file], [file, "--only-configs"])]
    assert statuses == [2, 1, 0]


def test_text_shows_both_keys_the_stage_and_the_help(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "enable_lm_head_tp_in_adp: true\nenable_attention_dp: false")
    assert run("validate", "deploy.yaml").stdout.splitlines()[1:8] == [
        " --> deploy.yaml:1:1",
        "  |",
        "1 | enable_lm_head_tp_in_adp: true",
        "  | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^",
        "2 | enable_attention_dp: false",
        "  | -------------------------- together with this",
        "  = the engine would fail at start-up on the GPU machine, before the weights load",
    ]


def test_text_groups_what_many_files_share_and_ends_with_the_errors(tmp_path):
    for number in range(20):
        write(tmp_path, "cache_transceiver_config: {backend: UCX}\nsampler_type: auto", f"{number}.yaml")
    write(tmp_path, BAD, "0-bad.yaml")
    text = run("validate", tmp_path).stdout
    assert (text.count("warning["), text.count("note["), text.count("also in 19 files")) == (1, 1, 2)
    assert text.index("note[") < text.index("warning[") < text.index("error[")


def test_json_has_the_promised_keys(tmp_path):
    report = report_of(write(tmp_path, BAD))
    assert (report["version"], report["skipped"], report["checked"][0].keys()) == (1, [], {"file", "name", "release"})
    assert report["findings"][0].keys() >= {
        "rule",
        "severity",
        "stage",
        "message",
        "help",
        "path",
        "file",
        "line",
        "column",
    }


def test_sarif_and_annotations_place_the_finding(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, "dtype: auto\n" + BAD, "a b,c.yaml")
    (result,) = json.loads(run("validate", ".", "--format", "sarif").stdout)["runs"][0]["results"]
    assert (result["ruleId"], result["level"]) == ("invalid-value", "error")
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b%2Cc.yaml"},
        "region": {"startLine": 2, "startColumn": 1},
    }
    annotation = run("validate", ".", "--format", "github").stdout
    assert annotation.startswith("::error title=cgconfig invalid-value,file=a b%2Cc.yaml,line=2,col=1::max_num_tokens")


@pytest.mark.parametrize("format", FORMATS)
def test_users_text_stays_text(tmp_path, monkeypatch, format):
    monkeypatch.chdir(tmp_path)
    text = '"\\e[2J\\n::error::key": 1\nmax_num_tokens: "\\e]0;x\\a\\r::stop-commands::x ##[error]"'
    text += "  # \u202e\nmoe_config: {}"
    write(tmp_path, text, "::warning::\x1b[31m\n::error::\udcff.yaml")
    output = run("validate", ".", "--format", format, color=False).stdout
    assert "invalid-value" in output
    assert all(line.isprintable() for line in output.split("\n")) and "##[" not in output
    commands = [line for line in output.split("\n") if line.lstrip().startswith("::")]
    assert len(commands) == (2 if format == "github" else 0)
    assert all(line.startswith("::error title=cgconfig ") for line in commands)


def test_colour_only_on_a_terminal(tmp_path):
    command = [*COMMAND, write(tmp_path, BAD)]
    environment = {key: value for key, value in os.environ.items() if key != "NO_COLOR"}
    assert b"\x1b[" not in subprocess.run(command, capture_output=True, env=environment).stdout
    reader, terminal = pty.openpty()
    subprocess.run(command, stdout=terminal, env=environment)
    assert b"\x1b[" in os.read(reader, 4096)


def test_a_closed_pipe_ends_quietly(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    assert subprocess.run([*COMMAND, write(tmp_path, BAD)], stdout=writer, stderr=subprocess.PIPE).stderr == b""


def test_ctrl_c_ends_quietly(tmp_path):
    os.mkfifo(tmp_path / "slow.yaml")
    process = subprocess.Popen(
        [*COMMAND, tmp_path / "slow.yaml"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with open(tmp_path / "slow.yaml", "w"):  # returns once the command is reading
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1], process.returncode) == (b"", 130)


def test_explain():
    assert "tensor_parallel_size <= 1" in run("explain", "temperature-only-needs-tensor-parallelism").stdout
    assert "graphs-stop-short" in run("explain").stdout
    result = run("explain", "graphs-stop-shrt")
    assert (result.exit_code, "did you mean graphs-stop-short" in result.stderr) == (2, True)


def test_the_gpu_count_can_be_stated(tmp_path):
    file = write(tmp_path, "tensor_parallel_size: 8")
    assert [run("validate", file, "--gpu-count", count).exit_code for count in (4, 8)] == [1, 0]


def test_a_flag_before_the_double_dash_gets_a_hint(tmp_path):
    assert "put it after --" in run("validate", write(tmp_path, GOOD), "--tp_size", "8").stderr
