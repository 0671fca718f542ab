"""Every case of every rule trips on its first example, and its second is free of errors."""

import pytest

import cgconfig
from cgconfig import catalog

RULES = [record for record in catalog.load("manual")["records"] if record["severity"]]


def findings(example, folder):
    file = folder / "deploy.yaml"
    file.write_text(example["text"])
    return cgconfig.validate(file, **example["options"]).findings


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("examples")


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule["id"])
def test_example_trips_the_rule(rule, folder):
    found = [finding for finding in findings(rule["trips"], folder) if finding.rule == rule["id"]]
    assert found
    assert {(finding.severity, finding.stage) for finding in found} == {(rule["severity"], rule["stage"])}
    assert all(finding.help and "?" not in finding.message for finding in found)


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule["id"])
def test_example_passes_the_rule(rule, folder):
    found = findings(rule["passes"], folder)
    assert [str(finding) for finding in found if finding.rule == rule["id"] or finding.severity == "error"] == []
