import copy
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import MappingProxyType

import pytest

import cgconfig
from tests.cgconfig.helpers import MTP, only, rules, write

TEMPERATURE_ONLY = {"cuda_graph_config": {"sampling_variants": ["temperature_only"]}, **MTP}


def test_errors_raise_with_their_findings():
    with pytest.raises(cgconfig.ConfigError, match="tensor_parallel_size is 1") as caught:
        cgconfig.validate(TEMPERATURE_ONLY).raise_for_errors()
    (finding,) = pickle.loads(pickle.dumps(caught.value)).findings
    assert (finding.severity, finding.stage, finding.path) == (
        "error",
        "arguments",
        "cuda_graph_config.sampling_variants",
    )
    assert (finding.file, finding.line, finding.column) == (None, None, None)


def test_calls_are_silent_and_leave_their_input_alone(capfd):
    config = {
        "kv_cache_config": {"dtype": "auto"},
        "cuda_graph_config": {"batch_sizes": [4, 1]},
        "model_kwargs": {"a": [1]},
    }
    before, args = copy.deepcopy(config), ["--kv_cache_dtype", "fp8", "--set", "cuda_graph_config.enable_padding=true"]
    cgconfig.validate(MappingProxyType(config), args)
    cgconfig.plan(config, args).config["model_kwargs"]["a"].append(2)
    cgconfig.resolve(config, args)["model_kwargs"]["a"].append(3)
    assert config == before
    assert capfd.readouterr() == ("", "")


def test_one_call_leaves_nothing_behind_for_the_next():
    before = cgconfig.resolve({})
    cgconfig.resolve(
        {"disable_mm_encoder": True, "speculative_config": {**MTP["speculative_config"], "max_concurrency": 40}}
    )
    cgconfig.resolve({})["kv_cache_config"]["dtype"] = "changed"
    assert cgconfig.resolve({}) == before


def test_threads_get_their_own_answers():
    def sizes(limit):
        return cgconfig.plan({"max_batch_size": limit, "cuda_graph_config": {"enable_padding": True}}).batch_sizes[-1]

    limits = list(range(1, 129)) * 3
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(sizes, limits)) == limits


def test_validate_imports_nothing_that_it_can_do_without(tmp_path):
    file = write(tmp_path, "max_batch_sise: 8\nkv_cache_dtype: fp8\n")
    code = f"import cgconfig, sys; cgconfig.validate({str(file)!r}); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "cgconfig.api" in loaded
    assert not {"pydantic", "jsonschema", "torch", "cgconfig.compiler", "json", "shlex"} & set(loaded)


@pytest.mark.parametrize(
    "options",
    [
        {"release": "2.0"},
        {"kind": "router"},
        {"engine": "vllm"},
        {"gpu": "abacus"},
        {"args": "--tp_size 2"},
        {"model": "no/such/folder"},
        {"facts": {"launch.cpus": 1}},
        {"engine": "reference", "release": "1.2"},
    ],
)
def test_a_bad_option_is_a_usage_error(options):
    with pytest.raises(cgconfig.UsageError):
        cgconfig.validate({}, **options)


def test_a_missing_file_raises(tmp_path):
    with pytest.raises(FileNotFoundError):
        cgconfig.validate(tmp_path / "absent.yaml")


def test_a_mapping_that_holds_itself_is_refused():
    config = {"model_kwargs": {}}
    config["model_kwargs"]["again"] = config
    assert rules(cgconfig.validate(config)) == ["input-too-large"]


@pytest.mark.parametrize(
    ("model_type", "gpu", "errors", "unchecked"),
    [
        (None, None, [], "--model and --gpu"),
        ("qwen3_5", None, [], "--gpu"),
        ("llama", None, ["temperature-only-needs-fast-paths"], None),
        (None, "NVIDIA H100 80GB HBM3", ["temperature-only-needs-fast-paths"], None),
        ("qwen3_5", "gb300", [], None),
    ],
)
def test_fast_paths_are_decided_as_soon_as_enough_is_known(tmp_path, model_type, gpu, errors, unchecked):
    write(tmp_path, json.dumps({"text_config": {"model_type": model_type}}), "config.json")
    report = cgconfig.validate(TEMPERATURE_ONLY, ["--tp_size", "2"], model=tmp_path if model_type else None, gpu=gpu)
    assert rules(report, "error") == errors
    assert [f.help for f in report.findings if f.rule == "not-checked"] == [f"Supply {unchecked}."] * bool(unchecked)


def test_the_gpu_count_is_one_line_of_the_summary():
    report = cgconfig.validate({"tensor_parallel_size": 8})
    assert report.findings == ()
    assert ("more-ranks-than-gpus", "--gpu-count") in report.unchecked


def test_the_drafter_is_read_beside_the_model(tmp_path):
    write(tmp_path, '{"block_size": 8}', "draft/config.json")
    config = {
        "speculative_config": {"decoding_type": "DSpark", "max_draft_len": 5, "speculative_model": tmp_path / "draft"}
    }
    assert "blocks of 8" in only(cgconfig.validate(config, model={}), "dspark-block-size").message


def test_resolve_stops_after_the_arguments_and_plan_goes_on():
    config = {"max_batch_size": 4, "speculative_config": {"decoding_type": "AUTO"}}
    assert cgconfig.resolve(config)["speculative_config"]["decoding_type"] == "AUTO"
    chosen = cgconfig.plan(config).config["speculative_config"]
    assert (chosen["decoding_type"], chosen["max_draft_len"], chosen["max_matching_ngram_size"]) == ("SA", 5, 3)


def test_resolve_is_ready_for_json_and_keeps_placeholders(tmp_path):
    file = write(tmp_path, "model_kwargs: {day: 2026-01-02}\nmax_seq_len: ${LENGTH}\nhf_revision: main\n")
    resolved = json.loads(json.dumps(cgconfig.resolve(file), allow_nan=False))
    assert (resolved["model_kwargs"], resolved["max_seq_len"]) == ({"day": "2026-01-02"}, "${LENGTH}")
    assert resolved["revision"] == "main" and "hf_revision" not in resolved


def test_resolve_and_plan_refuse_a_config_with_errors():
    for function in (cgconfig.resolve, cgconfig.plan):
        with pytest.raises(cgconfig.ConfigError):
            function({"max_batch_size": "eight"})
