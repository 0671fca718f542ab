import json
from functools import cache
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

import cgconfig
from cgconfig import catalog
from cgconfig.generate.schemas import FILE_NAMES, build_schema, inexpressible_rules
from cgconfig.releases import parse_release

SCHEMAS = Path(__file__).parents[3] / "schemas"
ERROR_RULES = [
    record
    for record in catalog.load("manual")["records"]
    if record["severity"] == "error" and not record["builtin"] and record["engine"] != "reference"
]
FILE_ALONE = [rule for rule in ERROR_RULES if rule["trips"]["options"].keys() <= {"release", "kind"}]


@cache
def validator(release, kind):
    if release == "1.4":
        return Draft202012Validator(json.loads((SCHEMAS / FILE_NAMES[kind]).read_text()))
    return Draft202012Validator(build_schema(parse_release(release), kind))


@cache
def inexpressible(release, kind):
    return inexpressible_rules(parse_release(release), kind)


def schema_errors(config, release="1.4", kind="serve"):
    """The id of each compiled rule that refuses a config, and "fields" if the field table does."""
    schema = validator(release, kind)
    paths = [error.absolute_schema_path for error in schema.iter_errors(config)]
    return {schema.schema["allOf"][path[1]]["$comment"] if path[0] == "allOf" else "fields" for path in paths}


def read(example):
    config = yaml.safe_load(example["text"])
    roles = config and config.keys() & {"context_servers", "generation_servers"}
    return config, example["options"]["release"], example["options"].get("kind", "disagg" if roles else "serve")


@pytest.mark.parametrize("rule", FILE_ALONE, ids=lambda rule: rule["id"])
def test_schema_judges_the_examples_as_validate_does(rule):
    config, release, kind = read(rule["trips"])
    refused_by = schema_errors(config, release, kind)
    assert rule["id"] in refused_by or rule["id"] in inexpressible(release, kind) or config is None
    if rule["passes"]["options"].keys() <= {"release", "kind"}:
        assert schema_errors(*read(rule["passes"])) <= {"fields"}


def test_every_argument_check_on_sampling_variants_is_compiled():
    wanted = {r["id"] for r in ERROR_RULES if r["topic"] == "sampling_variants" and r["stage"] == "arguments"}
    assert len(wanted) == 12
    for kind in FILE_NAMES:
        assert wanted <= {entry["$comment"] for entry in validator("1.4", kind).schema["allOf"]}
        assert not wanted & inexpressible("1.4", kind)


@pytest.mark.parametrize(
    "speculation",
    [
        {"decoding_type": "SaveState", "output_directory": "out"},
        {"decoding_type": "DSpark", "max_draft_len": 1, "enable_confidence_scheduling": True},
    ],
)
def test_overrides_come_before_the_variant_rules(speculation):
    config = {"cuda_graph_config": {"sampling_variants": ["greedy"]}, "speculative_config": speculation}
    assert schema_errors(config) == set()
    assert cgconfig.validate(config, release="1.4").ok


def test_a_role_is_judged_with_what_it_inherits():
    config = {
        "cuda_graph_config": {"sampling_variants": ["greedy"]},
        "cache_transceiver_config": {"backend": "NIXL"},
        "generation_servers": {"speculative_config": {"decoding_type": "MTP"}},
    }
    assert schema_errors(config, kind="disagg") == {"sampling-variants-need-one-engine"}
    config["context_servers"] = config["generation_servers"]
    assert schema_errors(config, kind="disagg") == set()


def test_a_misspelt_key_is_blamed_on_the_arm_that_was_meant():
    config = {"speculative_config": {"decoding_type": "MTP", "max_draft_length": 3}}
    (error,) = validator("1.4", "serve").iter_errors(config)
    assert "max_draft_length" in error.message


def test_a_rule_shows_at_the_key_that_it_blames():
    (error,) = validator("1.4", "serve").iter_errors({"cuda_graph_config": {"sampling_variants": ["greedy"]}})
    assert list(error.absolute_path) == ["cuda_graph_config", "sampling_variants"]
    assert "one-engine" in error.schema["errorMessage"]
