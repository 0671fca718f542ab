"""The compiled rules, each time with one thing deleted."""

from typing import NamedTuple

from cgconfig import catalog
from tests.fuzz.decisions import judging_by, unguarded
from tests.fuzz.variant_space import TOPIC

STEPS = unguarded(catalog.load("rules"))  # a guard would keep a deleted clause in force
TERMS = catalog.load("general")["terms"]


class Mutant(NamedTuple):
    rule: str
    deleted: str
    steps: list
    terms: dict | None = None

    def in_force(self):
        return judging_by(self.steps, self.terms)()


def _replacing(index, *steps):
    return [*STEPS[:index], *steps, *STEPS[index + 1 :]]


def without_a_rule():
    ids = dict.fromkeys(step["id"] for step in STEPS)
    return [Mutant(rule, "all of it", [step for step in STEPS if step["id"] != rule]) for rule in ids]


def without_a_case():
    return [Mutant(step["id"], f"the case {step['when']}", _replacing(index)) for index, step in enumerate(STEPS)]


def without_an_assignment():
    return [
        Mutant(step["id"], f"setting {entry[0]}", _replacing(index, step | {"set": _except(step["set"], entry)}))
        for index, step in enumerate(STEPS)
        for entry in step.get("set", ())
    ]


def _except(entries, entry):
    return [other for other in entries if other is not entry]


def _without_a_clause(condition):
    """Each smaller condition, with the clause that it lacks. A lone clause leaves a condition that always holds."""
    if isinstance(condition, str):
        yield "True", condition
        return
    for index, part in enumerate(condition[1:], start=1):
        before, after = condition[:index], condition[index + 1 :]
        if condition[0] != "not":
            yield [*before, *after], part
        if not isinstance(part, str):
            yield from (([*before, smaller, *after], clause) for smaller, clause in _without_a_clause(part))


def _terms_in(condition):
    names = [name for name, term in TERMS.items() if "is" in term and f"v[{name!r}]" in str(_clauses(condition))]
    return list(dict.fromkeys([*names, *(inner for name in names for inner in _terms_in(TERMS[name]["is"]))]))


def _clauses(condition):
    return condition if isinstance(condition, str) else " ".join(map(_clauses, condition))


def without_a_variant_clause():
    """The clauses of the sampling_variants rules, and of the terms that they are written in."""
    own = [(index, step) for index, step in enumerate(STEPS) if step["id"] in TOPIC]
    in_rules = [
        Mutant(step["id"], f"the clause {clause}", _replacing(index, step | {"when": smaller}))
        for index, step in own
        for smaller, clause in _without_a_clause(step["when"])
    ]
    in_terms = [
        Mutant(name, f"the clause {clause}", STEPS, {name: TERMS[name] | {"is": smaller}})
        for name in _terms_in(["or", *(step["when"] for _, step in own)])
        for smaller, clause in _without_a_clause(TERMS[name]["is"])
    ]
    return in_rules + in_terms
