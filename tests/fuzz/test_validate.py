"""Properties of `validate` on one config."""

import json
from contextlib import suppress
from copy import deepcopy

import cgconfig
from cgconfig import catalog
from tests.fuzz import forms
from tests.fuzz.budget import count, count_config, fuzzed
from tests.fuzz.cases import ANYTHING, AS_JSON, holder_of, key_paths, maybe_unpinned
from tests.fuzz.choices import made_by
from tests.fuzz.decisions import judging_by, unguarded

RULE_IDS = set(catalog.load("general")["rule_ids"])


@fuzzed(made_by(maybe_unpinned, ANYTHING), quick=2500, chunk=39_000)
def test_validate_never_raises(case):
    written = repr(case)
    report = case.validate()
    assert repr(case) == written
    assert report.checked
    assert all(finding.rule in RULE_IDS and finding.message and finding.help for finding in report.findings)
    count_config(case)
    count("without an error", report.ok)


def in_a_damaged_wrapper(choose):
    case = maybe_unpinned(choose, ANYTHING).without("kind")
    content = deepcopy(choose.of(forms.wrapped(case.config)))
    for _ in range(1 + choose.below(2)):
        path = choose.of(key_paths(content))
        holder_of(content, path)[path[-1]] = deepcopy(choose.of(ANYTHING))
    return case._replace(config=content)


@fuzzed(made_by(in_a_damaged_wrapper), quick=300, chunk=1_000)
def test_validate_never_raises_on_a_damaged_recipe_or_manifest(file, case):
    file.write_text(forms.as_yaml(case.config), encoding="utf-8")
    report = case.validate(file)
    assert report.checked or not report.ok
    count_config(case)


@fuzzed(made_by(maybe_unpinned, ANYTHING), quick=500, chunk=2_000)
def test_resolve_and_plan_raise_only_config_errors(case):
    before = deepcopy(case)
    refused = any(error.stage == "arguments" for error in case.validate().errors)
    try:
        json.dumps(cgconfig.resolve(case.config, isolated=True, **case.options), allow_nan=False)
    except cgconfig.ConfigError:
        assert refused
    else:
        assert not refused
    with suppress(cgconfig.ConfigError):
        for plan in cgconfig.api.plans(case.config, isolated=True, **case.options):
            assert list(plan.batch_sizes) == sorted(set(plan.batch_sizes))
            assert all(0 < size <= plan.batch_limit for size in plan.batch_sizes)
            count("plans")
    assert repr(case) == repr(before)
    count_config(case)


UNGUARDED = judging_by(unguarded(catalog.load("rules")))


@fuzzed(made_by(maybe_unpinned, AS_JSON), quick=500, chunk=2_000)
def test_guards_only_save_time(case):
    guarded = case.validate()
    with UNGUARDED():
        assert case.validate() == guarded
    count_config(case)
