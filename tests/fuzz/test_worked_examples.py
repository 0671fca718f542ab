from pathlib import Path

import pytest
import yaml

import cgconfig
from cgconfig.keypaths import ABSENT, lookup, split

EXPECTATIONS = yaml.safe_load(Path(__file__).with_name("worked_examples.yaml").read_text())


def values_at(config, paths):
    return {path: lookup(config, split(path), ABSENT) for path in paths}


@pytest.mark.parametrize("expected", EXPECTATIONS, ids=lambda expected: ",".join(expected["config"]))
def test_worked_example(expected):
    config, options = expected["config"], {"release": "1.4"} | expected.get("with", {})
    plan = cgconfig.plan(config, **options)
    for key, found in (("gives", plan.config), ("resolves", cgconfig.resolve(config, **options))):
        assert values_at(found, expected.get(key, ())) == expected.get(key, {})
    assert all(plan.config[key] is not None for key in expected.get("has", ()))
    if "variants" in expected:
        assert list(plan.variants) == expected["variants"]
    tripped = {finding.rule for finding in cgconfig.validate(config, **options).findings}
    assert "finds" not in expected or expected["finds"] in tripped
    assert expected.get("lacks") not in tripped
