"""Faults that fuzzing found."""

import pytest
import yaml

import cgconfig
from tests.cgconfig.generate.test_schemas import schema_errors

MTP = {"decoding_type": "MTP"}


def rules(config, severity=None, **options):
    findings = cgconfig.validate(config, **{"release": "1.4"} | options).findings
    return [finding.rule for finding in findings if severity in (None, finding.severity)]


def test_a_number_in_place_of_a_section_is_one_error():
    assert rules({"speculative_config": 1}) == ["invalid-value"]


@pytest.mark.parametrize("key", ["one_engine", "variants_listed", "cuda_graph_config.sampling_variants"])
def test_an_unknown_key_does_not_stand_in_for_a_name_of_the_rules(key):
    config = {"cuda_graph_config": {"sampling_variants": ["greedy", "advanced"]}, key: None}
    assert rules(config | {"speculative_config": MTP}, "error") == ["unknown-key"]
    assert rules(config, "error") == ["unknown-key", "sampling-variants-need-one-engine"]


def test_the_order_of_keys_does_not_choose_the_error():
    for order in (("audio", "vision"), ("vision", "audio")):
        config = {"multimodal_config": {"encoder_cuda_graph": {name: {"buckets": []} for name in order}}}
        (error,) = cgconfig.validate(config, release="1.4").errors
        assert error.path == "multimodal_config.encoder_cuda_graph.audio.buckets"


def test_discarded_settings_are_named_in_one_order():
    config = {"speculative_config": {"decoding_type": "AUTO", "max_draft_len": 8, "load_format": "dummy"}}
    (finding,) = cgconfig.validate(config, release="1.4").findings
    assert finding.message.endswith("discards load_format and max_draft_len")


HELIX = {"context_parallel_size": 2, "cp_config": {"cp_type": "HELIX"}}
EXTRA_INPUT = {"name": "${NAME}", "shape": ["num_tokens"], "dtype": "int32"}


@pytest.mark.parametrize(
    ("config", "open_rule"),
    [
        ({"moe_config": {"load_balancer": "${BALANCER}"}}, "expert-slots"),
        ({"cuda_graph_config": {"mode": "encode", "extra_model_inputs": [EXTRA_INPUT]}}, "extra-input-name"),
        (HELIX | {"env_overrides": {"TRTLLM_HELIX_AGG_EXPERIMENTAL": "${ON}"}}, "helix-needs-disaggregation"),
    ],
)
def test_a_placeholder_above_or_inside_a_value_leaves_its_rule_open(config, open_rule):
    (note,) = cgconfig.validate(config, release="1.4").findings
    assert note.rule == "not-checked" and open_rule in note.message


def test_a_placeholder_is_not_taken_for_a_changed_setting():
    assert rules({"gms_config": {"socket_path": "${SOCKET}"}}) == []


def test_a_placeholder_inside_a_section_is_no_conflict_between_the_top_level_and_a_role():
    def config(tokens, dtype):
        role = {"kv_cache_config": {"max_tokens": 64, "dtype": "fp8"}, "num_instances": 0}
        return {"kv_cache_config": {"max_tokens": tokens, "dtype": dtype}, "context_servers": role}

    assert rules(config("${TOKENS}", "fp8"), "error") == []
    assert rules(config("${TOKENS}", "auto"), "error") == rules(config(32, "fp8"), "error") != []


def test_a_role_that_is_a_placeholder_is_not_judged_as_an_empty_one():
    config = {"context_parallel_size": 2, "context_servers": "${PREFILL}", "generation_servers": "${DECODE}"}
    assert set(rules(config)) == {"not-checked"}


def test_a_checkpoint_takes_no_finding_back():
    config = {"max_batch_size": 32, "max_num_tokens": 96, "speculative_config": MTP | {"max_draft_len": 3}}
    model = {"num_nextn_predict_layers": 2}
    assert rules(config) == ["batch-above-token-budget"]
    assert rules(config, model=model) == ["batch-above-token-budget", "mtp-draft-length-lowered"]
    assert cgconfig.plan(config, model=model).batch_limit == 32


def test_the_reference_engine_needs_room_for_the_drafts_of_every_mtp_layer():
    config, options = {"max_num_tokens": 3, "speculative_config": MTP}, {"engine": "reference"}
    for layers, errors in ((2, []), (3, ["reference-size"])):
        model = {"model_type": "mimo", "num_nextn_predict_layers": layers}
        assert rules(config, "error", model=model, **options) == errors


@pytest.mark.parametrize(
    ("setting", "errors"),
    [
        ({"max_total_draft_tokens": -5}, ["reference-size"]),
        ({"max_total_draft_tokens": 3}, []),
        ({"eagle3_layers_to_capture": [-9, 2, 7]}, ["reference-model"]),
        ({"eagle3_layers_to_capture": [-8, 2, 7]}, []),
    ],
)
def test_the_reference_engine_refuses_eagle3_settings_that_it_would_misread(setting, errors):
    speculation = {"decoding_type": "Eagle3", "max_draft_len": 3, "speculative_model": "draft"} | setting
    model = {"model_type": "llama", "num_hidden_layers": 8}
    assert rules({"speculative_config": speculation}, "error", model=model, engine="reference") == errors


@pytest.mark.parametrize("switch", ["enable_penalty", "use_rejection_sampling"])
def test_temperature_only_graphs_count_where_nothing_replays_them(switch):
    config = {"tensor_parallel_size": 2, "speculative_config": MTP | {switch: True}}
    plan = cgconfig.plan(config, model={"model_type": "qwen3_5"}, gpu="B200")
    assert plan.graphs_per_rank == 3 * 34
    assert plan.route(1, "temperature_only").key == (1, "advanced")
    model = {"model_type": "mimo", "vocab_size": 64, "num_nextn_predict_layers": 1}
    assert cgconfig.plan(config, model=model, engine="reference").graphs_per_rank == 2 * 34


def test_the_schema_judges_a_role_by_its_own_value():
    config = {
        "cache_transceiver_config": {"backend": "NIXL"},
        "speculative_config": {"decoding_type": "SA", "max_draft_len": 3},
        "generation_servers": {"speculative_config": {"decoding_type": "SA"}},
    }
    assert schema_errors(config, kind="disagg") == {"draft-length-required"}


def test_a_secret_that_an_alias_repeats_is_masked_in_a_loaded_mapping_too():
    config = yaml.safe_load("env_overrides: {HF_TOKEN: &token hush}\nmax_seq_len: *token\n")
    assert [error.message for error in cgconfig.validate(config).errors] == ["max_seq_len cannot be ********"]
