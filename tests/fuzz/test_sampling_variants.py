"""Every list, mode, parallel layout and switch, against the oracle."""

import pytest

from cgconfig.surface.table import table
from tests.fuzz.budget import DEEP, count
from tests.fuzz.variant_space import MODES, compare, points


def test_the_space_has_every_mode():
    fields = table("1.4")
    assert set(MODES) == {None, *fields.arms(fields.fields("ServeConfig")["speculative_config"])}


@pytest.mark.parametrize("mode", MODES)
def test_the_rules_agree_with_the_oracle(mode):
    for point in points(mode, full=DEEP):
        count("captures compared", compare(point))
        count("points")
