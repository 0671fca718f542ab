from pathlib import Path

import pytest
import yaml

import cgconfig
from cgconfig.keypaths import ABSENT, lookup, split

EXPECTATIONS = yaml.safe_load(Path(__file__).with_name("overrides.yaml").read_text())


def values_at(config, paths):
    return {path: lookup(config, split(path), ABSENT) for path in paths}


@pytest.mark.parametrize("expected", EXPECTATIONS, ids=lambda expected: ",".join(expected["config"]))
def test_the_engine_ends_up_with_these_values(expected):
    config, options = expected["config"], {"release": "1.4"} | expected.get("with", {})
    plan = cgconfig.plan(config, **options)
    for key, found in (("gives", plan.config), ("resolves", cgconfig.resolve(config, **options))):
        assert values_at(found, expected.get(key, ())) == expected.get(key, {})
    assert all(plan.config[key] is not None for key in expected.get("has", ()))
    if "variants" in expected:
        assert list(plan.variants) == expected["variants"]
    if "finds" in expected:
        assert expected["finds"] in {finding.rule for finding in cgconfig.validate(config, **options).findings}
