"""The tests bite: with any rule, case, override or sampling_variants clause deleted, one of them fails.

Only tests that take nothing from the deleted record count.
"""

from functools import partial

import pytest

from tests.fuzz import mutants, test_witnesses, test_worked_examples, variant_space, witnesses
from tests.fuzz.budget import DEEP, count


@pytest.fixture(scope="module")
def checks(file):
    """Each with the rule that it is about, if there is one."""
    return [
        *((None, partial(test_worked_examples.test_worked_example, e)) for e in test_worked_examples.EXPECTATIONS),
        *((witness["rule"], partial(test_witnesses.assert_trips, witness, file)) for witness in witnesses.pinned()),
        *(
            (None, partial(variant_space.compare, point))
            for mode in sorted(variant_space.MODES, key=lambda mode: mode != "MTP")
            for point in variant_space.points(mode, full=False)
        ),
    ]


def fails(check):
    try:
        check()
    except Exception:
        return True
    return False


def is_caught(mutant, checks):
    with mutant.in_force():
        return any(fails(check) for _, check in sorted(checks, key=lambda entry: entry[0] != mutant.rule))


@pytest.mark.skipif(not DEEP, reason="tools/fuzz runs it")
def test_nothing_is_caught_when_nothing_is_deleted(checks):
    assert not is_caught(mutants.Mutant("", "nothing", mutants.STEPS), checks)


@pytest.mark.skipif(not DEEP, reason="tools/fuzz runs it")
@pytest.mark.parametrize(
    "kind",
    [mutants.without_a_rule, mutants.without_a_case, mutants.without_an_assignment, mutants.without_a_variant_clause],
    ids=lambda kind: kind.__name__,
)
def test_a_deletion_fails_a_test(kind, checks):
    made = kind()
    survivors = [f"{mutant.rule} without {mutant.deleted}" for mutant in made if not is_caught(mutant, checks)]
    assert not survivors, "\n".join(
        [*survivors, "For a new rule run tools/fuzz --pin. Overrides go in worked_examples.yaml."]
    )
    count(f"caught {kind.__name__.replace('_', ' ')}", len(made))
