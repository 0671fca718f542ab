import pytest

import cgconfig
from tests.cgconfig.helpers import only, rules


@pytest.mark.parametrize(
    ("release", "size", "winner"),
    [("1.2", 2, "file"), ("1.3.0rc17", 2, "file"), ("1.3.0rc18", 8, "flag"), ("1.3", 8, "flag"), ("1.4", 8, "flag")],
)
def test_each_release_has_its_own_precedence(release, size, winner):
    config, args = {"tensor_parallel_size": 2}, ["--tp_size=8"]
    assert cgconfig.resolve(config, args, release)["tensor_parallel_size"] == size
    assert f"the {winner} wins" in only(cgconfig.validate(config, args, release), "flag-and-file-disagree").message


def test_a_whole_command_line_may_be_given():
    args = ["trtllm-serve", "serve", "org/model", "--config", "a.yaml", "--trust_remote_code", "--port", "80"]
    resolved = cgconfig.resolve({"model": "other", "port": 90}, args)
    assert (resolved["model"], resolved["trust_remote_code"]) == ("org/model", True)


def test_a_flag_repairs_the_key_that_it_replaces():
    assert cgconfig.validate({"max_batch_size": "eight"}, ["--max_batch_size", "8"], "1.4").ok
    assert not cgconfig.validate({"max_batch_size": "eight"}, ["--max_batch_size", "8"], "1.2").ok


def test_set_beats_both_and_makes_its_sections():
    args = ["--set", "max_batch_size=4", "--max_batch_size", "8", "--set", "cuda_graph_config.batch_sizes=[4, 1]"]
    resolved = cgconfig.resolve({"max_batch_size": 16, "cuda_graph_config": None}, args)
    assert (resolved["max_batch_size"], resolved["cuda_graph_config"]["batch_sizes"]) == (4, [1, 4])


@pytest.mark.parametrize(
    "args",
    [
        ["--max-batch-size", "8"],
        ["--max_batch_size"],
        ["--max_batch_size", "8.5"],
        ["--trust_remote_code=true"],
        ["--kv_cache_dtype", "int4"],
        ["one", "two"],
        ["--set", "max_batch_size"],
        ["--set", "max_batch_size="],
        ["--set", "batch=1"],
        ["--set", "env_overrides.A=1"],
        ["--set", "checkpoint_loader=null"],
        ["--set", "model_kwargs={1: a}"],
        ["--set", "model_kwargs=" + "[" * 100],
        ["--set", "dtype=2026-01-02"],
        ["--set", "moe_config={}", "--set", "moe_config.backend=TRTLLM"],
        ["--tp_size", "2", "--set", "tensor_parallel_size.x=1"],
    ],
)
def test_a_bad_flag_is_a_finding(args):
    assert rules(cgconfig.validate({}, args, "1.4"), "error") == ["invalid-flag"]


def test_older_releases_lack_set():
    assert rules(cgconfig.validate({}, ["--set", "max_batch_size=8"], "1.3"), "error") == ["invalid-flag"]


def test_a_placeholder_in_a_flag_is_unknown():
    report = cgconfig.validate({"moe_expert_parallel_size": 8}, ["--tp_size", "$TP", "--max_batch_size", "8"])
    assert rules(report) == []
    assert "moe-split" in only(report, "not-checked").message


def test_advice_waits_for_the_batch_size():
    assert rules(cgconfig.validate({})) == []
    assert sorted(rules(cgconfig.validate({}, []))) == ["graphs-leave-holes", "graphs-stop-short"]


def test_dynamo_ranks_flags_below_the_file_below_its_overrides():
    args = [
        "dynamo.trtllm",
        "--max-batch-size",
        "4",
        "--max-seq-len",
        "99",
        "--publish-events",
        "--kv-block-size",
        "64",
    ]
    args += ["--override-engine-args", '{"kv_cache_config": {"dtype": "fp8"}}', "--trtllm.stream_interval", "5"]
    resolved = cgconfig.resolve({"max_batch_size": 8, "stream_interval": 2, "kv_cache_config": {"max_tokens": 7}}, args)
    assert (resolved["max_batch_size"], resolved["max_seq_len"], resolved["stream_interval"]) == (8, 99, 5)
    assert [resolved["kv_cache_config"][key] for key in ("dtype", "tokens_per_block", "max_tokens")] == ["fp8", 64, 7]
