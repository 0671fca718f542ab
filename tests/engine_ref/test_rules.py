import pytest

import cgconfig
from engine_ref import LLM, CheckpointError
from tests.engine_ref import checkpoints


def refusal(start):
    with pytest.raises(cgconfig.ConfigError) as raised:
        start()
    return raised.value.findings


@pytest.mark.parametrize(
    ("config", "model", "rule"),
    [
        ({"cuda_graph_config": {"sampling_variants": ["greedy"]}}, {}, "sampling-variants-need-one-engine"),
        ({"speculative_config": {"decoding_type": "NGram", "max_draft_len": 2}}, {}, "reference-decoding-type"),
        ({"speculative_config": {"decoding_type": "MTP"}}, {}, "reference-model"),
        ({"kv_cache_config": {"dtype": "fp8"}}, {}, "reference-setting"),
        ({"kv_cache_config": {"tokens_per_block": 0}}, {}, "reference-size"),
        ({"max_batch_size": 0}, {}, "reference-size"),
        ({"kv_cache_config": {"max_tokens": 31}}, {}, "reference-size"),
        ({"max_seq_len": 0}, {}, "reference-size"),
        ({}, {"model_type": "gemma"}, "reference-model"),
    ],
)
def test_the_engine_refuses_what_validate_refuses_before_it_reads_weights(tmp_path, config, model, rule):
    (checkpoints.write_target(tmp_path, **model) / "model.safetensors").unlink()
    report = cgconfig.validate(config, args=[], engine="reference", model=tmp_path)
    expected = [finding.rule for finding in report.findings if finding.severity == "error"]
    assert [finding.rule for finding in refusal(lambda: LLM(tmp_path, config))] == expected == [rule]


@pytest.mark.parametrize(
    "config",
    [
        {"max_seq_len": "${LENGTH}"},
        {"print_iter_log": "$LOG"},
        {"dtype": "{{ dtype }}"},
        {"kv_cache_config": {"tokens_per_block": "{block}"}},
        {"prefill_cuda_graph_backend": "${BACKEND}"},
    ],
)
def test_an_unfilled_placeholder_passes_validate_and_stops_the_engine(setups, config):
    model = setups["vanilla"].model
    assert cgconfig.validate(config, args=[], engine="reference", model=model).ok
    assert [finding.rule for finding in refusal(lambda: LLM(model, config))] == ["not-checked"]


def test_text_that_the_engine_does_not_read_may_look_like_a_placeholder(setups):
    assert setups["vanilla"].start(env_overrides={"CACHE": "$HOME/cache"}).generate([1])[0].token_ids


def test_the_world_size_must_be_the_configs(setups):
    (finding,) = refusal(lambda: setups["vanilla"].start(tensor_parallel_size=2))
    assert finding.rule == "reference-world-size" and "torchrun --nproc-per-node 2" in finding.help


def test_a_cap_that_cannot_hold_the_plan_is_refused_with_both_numbers(setups):
    stats = setups["sa"].start({"max_graph_nodes": 10**6}).stats
    assert stats.graphs_held == stats.graphs_captured == 6
    assert setups["sa"].start({"max_graph_nodes": stats.graph_nodes}).stats.graphs_evicted == 0
    for option, needed in ("max_graph_nodes", stats.graph_nodes), ("max_graphs", 6):
        (finding,) = refusal(lambda: setups["sa"].start({option: needed - 1}))  # noqa: B023
        assert (finding.rule, finding.stage) == ("reference-graph-cap", "capture")
        assert str(needed) in finding.message and f"{option} is {needed - 1}" in finding.message


def test_a_missing_or_mismatched_checkpoint_is_named(setups, tmp_path):
    with pytest.raises(CheckpointError, match="is not a folder"):
        LLM(tmp_path / "absent", {})
    with pytest.raises(CheckpointError, match=r"config\.json"):
        LLM(tmp_path, {})
    draft = checkpoints.write_target(tmp_path, vocab_size=32)
    with pytest.raises(CheckpointError, match="32 tokens, and the target has 64"):
        setups["draft_target"].speculating(speculative_model=str(draft)).start()
