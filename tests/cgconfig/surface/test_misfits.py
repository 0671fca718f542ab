import pytest

import cgconfig
from tests.cgconfig.helpers import MTP, check, rules


@pytest.mark.parametrize(
    ("text", "release", "path", "help"),
    [
        ("max_batch_sise: 8", "1.4", "max_batch_sise", "Did you mean max_batch_size?"),
        ("Max-Batch-Size: 8", "1.4", "Max-Batch-Size", "Did you mean max_batch_size?"),
        ("enable_block_reuse: false", "1.4", "enable_block_reuse", "under kv_cache_config"),
        ("kv_cache_config: {print_iter_log: true}", "1.4", "kv_cache_config.print_iter_log", "at the top level"),
        (
            "cuda_graph_config: {sampling_variants: [greedy]}",
            "1.3",
            "cuda_graph_config.sampling_variants",
            "release 1.4",
        ),
        (
            "speculative_config: {decoding_type: MTP, is_keep_all: true}",
            "1.4",
            "speculative_config.is_keep_all",
            "NGram",
        ),
        ("port: 8000", "1.4", "port", "--port"),
        (
            "free_gpu_memory_fraction: 0.5",
            "1.4",
            "free_gpu_memory_fraction",
            "kv_cache_config.free_gpu_memory_fraction",
        ),
        ("moe_config.backend: CUTLASS", "1.4", "moe_config.backend", "nested"),
        ("4: 8", "1.4", "[4]", "Remove it"),
        ("backend: UCX", "1.4", "backend", "cache_transceiver_config.backend"),
        ("kv_cache_config: {dtype: fp8_e4m3}", "1.4", "kv_cache_config.dtype", "Did you mean fp8?"),
        ("modeling_v2: off", "1.4", "modeling_v2", '"off" in quotes'),
        ("max_seq_len: None", "1.4", "max_seq_len", "Write null"),
        ("max_seq_len: 1e3", "1.4", "max_seq_len", "an integer"),
        ("stream_interval: 0", "1.4", "stream_interval", "an integer above 0"),
        ("moe_config: {backend: AUTO}", "1.2", "moe_config.backend", "release 1.3 and 1.4"),
        ("cache_transceiver_config: {backend: nixl}", "1.4", "cache_transceiver_config.backend", "Write NIXL."),
        ("cuda_graph_config: {batch_sizes: [1, two]}", "1.4", "cuda_graph_config.batch_sizes[1]", "a list"),
        ("speculative_config: {decodng_type: MTP}", "1.4", "speculative_config.decoding_type", "Rename decodng_type"),
        ("speculative_config: {decoding_type: mtp}", "1.4", "speculative_config.decoding_type", "Write MTP."),
        (
            "context_servers: {moe_backend: TRTLLM, num_instances: 0}",
            "1.4",
            "context_servers.moe_backend",
            "moe_config",
        ),
    ],
)
def test_a_misfit_says_what_to_write(tmp_path, text, release, path, help):
    (finding,) = check(tmp_path, text, release=release).errors
    assert finding.path == path
    assert help in finding.help


def test_values_are_coerced_as_the_engine_does():
    given = {
        "max_batch_size": "8",
        "max_seq_len": 512.0,
        "print_iter_log": "yes",
        "trust_remote_code": 1,
        "load_format": "dummy",
    }
    resolved = cgconfig.resolve(given, release="1.4")
    assert [resolved[key] for key in given] == [8, 512, True, True, "DUMMY"]


def test_every_problem_comes_in_one_run():
    config = {"max_seq_len": "long", "autotuner_enabled": False, "enable_attention_dp": True, **MTP}
    config["cuda_graph_config"] = {"sampling_variants": ["temperature_only"], "padding": True}
    assert sorted(rules(cgconfig.validate(config))) == [
        "invalid-value",
        "retired-key",
        "temperature-only-needs-tensor-parallelism",
        "temperature-only-with-attention-dp",
        "unknown-key",
    ]


@pytest.mark.parametrize(
    ("slip", "rule"),
    [
        ({"tensor_paralel_size": 2}, "unknown-key"),
        ({"tensor_parallel_size": "two"}, "invalid-value"),
        ({"tensor_parallel_size": 2, "speculative_config": {"decoding_type": "Mtp"}}, "invalid-value"),
    ],
)
def test_a_slip_causes_no_follow_on_findings(slip, rule):
    report = cgconfig.validate({"cuda_graph_config": {"sampling_variants": ["temperature_only"]}, **MTP, **slip})
    assert rules(report) == [rule]


def test_a_retired_key_stands_in_for_its_successor():
    speculation = {"decoding_type": "Eagle3", "max_draft_len": 3, "pytorch_weights_path": "draft"}
    assert rules(cgconfig.validate({"speculative_config": speculation}, release="1.4")) == ["retired-key"]


def test_a_flood_of_bad_keys_is_cut_short():
    assert len(cgconfig.validate({f"key_{n}": n for n in range(5000)}).findings) == 101
