"""On a pinned release, knowing more decides open rules and never reverses a decided one."""

from copy import deepcopy

from cgconfig import catalog
from tests.fuzz.budget import count, count_config, fuzzed
from tests.fuzz.cases import PLAIN, Mutator, any_case, any_gpu, holder_of, key_paths
from tests.fuzz.choices import made_by
from tests.fuzz.decisions import TRIPPED, UNDECIDED, decisions
from tests.fuzz.values import PLACEHOLDERS

STEPS = catalog.load("rules")


def assert_no_reversal(less, more):
    (_, before), (_, after) = decisions(less), decisions(more)
    for key in before.keys() | after.keys():
        step, was, now = STEPS[key[1]], before.get(key), after.get(key)
        # An undecided error is announced, so a silent one has been ruled out. Undecided advice is silent too.
        decided = was == TRIPPED or (was is None and step.get("severity") == "error")
        if decided and "severity" in step and now != UNDECIDED:  # as it is after a value that proves invalid
            assert now == was, step["id"]
    count("rules newly decided", sum(was == UNDECIDED and after.get(key) != UNDECIDED for key, was in before.items()))
    count_config(more)


def with_a_new_fact(choose):
    case = any_case(choose, PLAIN)
    model = Mutator(choose, case.options["release"], (None,)).checkpoint() | case.options.get("model", {})
    facts = {"model": model, "gpu": case.options.get("gpu") or any_gpu(choose)}
    return case._replace(options=case.options | facts), choose.of((("model",), ("gpu",), ("model", "gpu")))


@fuzzed(made_by(with_a_new_fact), quick=600, chunk=1_500)
def test_a_model_or_a_gpu_reverses_no_rule(case):
    case, new = case
    assert_no_reversal(case.without(*new), case)


def with_placeholders(choose):
    case = any_case(choose, PLAIN)
    config, placeholders = deepcopy(case.config), choose.shuffled(PLACEHOLDERS)
    for _ in range(choose.of((1, 1, 2)) if config else 0):
        path = choose.of(key_paths(config))
        holder_of(config, path)[path[-1]] = placeholders.pop()  # a name of its own, since it has a value of its own
    return case._replace(config=config), case


@fuzzed(made_by(with_placeholders), quick=600, chunk=1_500)
def test_a_placeholders_value_reverses_no_rule(case):
    assert_no_reversal(*case)
