"""How a config is written, and in which kind of file, changes no finding."""

from cgconfig.sources.forms.disaggregated import ROLES
from tests.fuzz import forms
from tests.fuzz.budget import count, count_config, fuzzed
from tests.fuzz.cases import AS_JSON, maybe_unpinned
from tests.fuzz.choices import made_by


def verdict(report, prefix=""):
    findings = [
        (finding.rule, finding.severity, finding.stage, finding.path.removeprefix(prefix).lstrip("."), finding.message)
        for finding in report.findings
    ]
    return sorted(findings), {checked.release for checked in report.checked}


def of_text(case, file, text, prefix=""):
    file.write_text(text, encoding="utf-8")
    return verdict(case.validate(file), prefix)


@fuzzed(made_by(maybe_unpinned, AS_JSON), quick=400, chunk=1_200)
def test_a_mapping_its_yaml_and_its_json_agree(file, case):
    expected = verdict(case.validate())
    assert of_text(case, file, forms.as_yaml(case.config)) == expected
    assert of_text(case, file, forms.as_yaml(case.config, flow=True)) == expected
    if text := forms.as_json(case.config):
        assert of_text(case, file, text) == expected
        count("as JSON")
    count_config(case)


def in_two_orders(choose):
    case = maybe_unpinned(choose, AS_JSON)
    return case, forms.reordered(choose, case.config)


@fuzzed(made_by(in_two_orders), quick=600, chunk=2_000)
def test_key_order_changes_nothing(case):
    case, reordered = case
    assert verdict(case.validate(reordered)) == verdict(case.validate())
    count_config(case)


@fuzzed(made_by(maybe_unpinned, AS_JSON), quick=200, chunk=600)
def test_a_config_map_and_a_recipe_agree_with_the_config_alone(file, case):
    disaggregated = not ROLES.keys().isdisjoint(case.config)
    case = case.without("kind", "args")
    expected = verdict(case.validate(args=[]))
    for manifest in forms.in_manifests(case.config):
        assert of_text(case, file, forms.as_yaml(manifest)) == expected
    if not disaggregated:
        stated = {"launch.role": "aggregated"} | case.options.get("facts", {})
        expected = verdict(case.validate(args=[], facts=stated))
        for prefix, recipe in forms.in_recipes(case.config):
            assert of_text(case, file, forms.as_yaml(recipe), prefix) == expected
        count("in recipes")
    count_config(case)
