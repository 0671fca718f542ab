import pytest

import cgconfig
from tests.cgconfig.helpers import check, only, rules, write

SCHEMA_1 = """
    model: {container: "nvcr.io#nvidia/tensorrt-llm/release:1.2.1"}
    resources: {gpus_per_node: 8, prefill_nodes: 1, prefill_workers: 2, decode_workers: 2, gpus_per_decode: 8}
    backend:
      type: trtllm
      trtllm_config:
        prefill:
          tensor_parallel_size: 4
          max_num_tokens: 8192
          max_seq_len: 9000
          cache_transceiver_config: {backend: UCX}
        decode:
          tensor_parallel_size: 8
          max_batch_size: 512
          max_num_tokens: 512
          max_seq_len: 9000
          cuda_graph_config: {enable_padding: true}
          cache_transceiver_config: {backend: UCX}
    benchmark: {isl: 8192, concurrencies: "64x256"}
"""
VARIANTS = """
    base:
      schema: 2
      engine: {type: trtllm}
      roles:
        agg:
          gpus: 4
          args:
            cuda_graph_config: null
            max_batch_size: 4
    override_graphs:
      roles: {agg: {args: {cuda_graph_config: null}}}
    zip_override_sizes:
      roles:
        agg:
          args:
            tensor_parallel_size: [2, 4]
            max_seq_len: [512]
"""


def test_a_recipe_that_fits_its_workload_is_quiet(tmp_path):
    report = check(tmp_path, SCHEMA_1)
    assert report.findings == ()
    assert [(checked.name, checked.release) for checked in report.checked] == [("prefill", "1.2"), ("decode", "1.2")]


@pytest.mark.parametrize(
    ("old", "new", "rule", "line", "words"),
    [
        ("tensor_parallel_size: 4", "tensor_parallel_size: 8", "more-ranks-than-gpus", 7, "8 ranks and 4 GPUs"),
        ("isl: 8192", "isl: 8193", "prompt-above-token-budget", 8, "8193 tokens"),
        ("64x256", "64x300", "graphs-stop-short", 16, "129 to 150"),
        ("max_num_tokens: 8192", "kv_cache_config: {tokens_per_block: 64}", "roles-differ-in-block-size", 8, "64"),
    ],
)
def test_what_a_recipe_states_is_used(tmp_path, old, new, rule, line, words):
    (finding,) = check(tmp_path, SCHEMA_1.replace(old, new)).findings
    assert (finding.rule, finding.line) == (rule, line)
    assert words in finding.message and finding.path.startswith("backend.trtllm_config.")


def test_variants_are_expanded_and_null_deletes(tmp_path):
    file = write(tmp_path, VARIANTS)
    resolved = cgconfig.resolve(file)
    assert {name: config["tensor_parallel_size"] for name, config in resolved.items()} == {
        "override_graphs/agg": 1,
        "zip_override_sizes[0]/agg": 2,
        "zip_override_sizes[1]/agg": 4,
    }
    assert resolved["zip_override_sizes[1]/agg"]["max_seq_len"] == 512
    assert [plan.graphs_per_rank for plan in cgconfig.plans(file)] == [4, 0, 0]
    with pytest.raises(cgconfig.UsageError, match="override_graphs/agg"):
        cgconfig.plan(file)


def test_a_shared_cause_is_reported_once_and_a_zipped_one_at_its_item(tmp_path):
    report = check(tmp_path, VARIANTS.replace("max_batch_size: 4", "max_batch: 4").replace("[2, 4]", "[2, 8]"))
    assert [(f.rule, f.line, f.column) for f in report.errors] == [
        ("unknown-key", 9, 9),
        ("more-ranks-than-gpus", 16, 35),
    ]


def test_other_engines_are_skipped(tmp_path):
    for text in (VARIANTS.replace("trtllm", "sglang"), SCHEMA_1.replace("type: trtllm", "type: vllm")):
        report = check(tmp_path, text)
        assert (rules(report), len(report.skipped)) == (["no-config"], 1)


def test_too_many_variants_are_refused(tmp_path):
    assert "1,000" in only(check(tmp_path, VARIANTS.replace("[2, 4]", str([1] * 1001))), "input-too-large").message


@pytest.mark.parametrize(
    "text",
    [
        SCHEMA_1.replace("prefill:", "prefil:"),
        SCHEMA_1.replace("_config:", "_confg:", 1),
        VARIANTS.replace("args:", "arg:"),
    ],
)
def test_a_slip_on_the_way_to_a_config_does_not_hide_it(tmp_path, text):
    assert "Did you mean" in only(check(tmp_path, text), "invalid-recipe").help
