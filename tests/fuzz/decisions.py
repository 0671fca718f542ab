"""What each compiled step made of each worker. A report shows only the steps that tripped."""

from contextlib import contextmanager
from functools import cache, partial
from unittest.mock import patch

from cgconfig import catalog
from cgconfig.judging import worker
from cgconfig.rules import run

TRIPPED, UNDECIDED = "tripped", "undecided"


def decisions(case):
    """The report, and a table by (pass over the steps, step's index). A step that is not in it was decided false."""
    index = _indices()
    table, passes = {}, []

    def noting(method, outcome):
        def noted(self, step, detail):
            table[len(passes), index[id(step)]] = outcome
            return method(self, step, detail)

        return noted

    def through(self, steps, method=run.Run.through):
        passes.append(self)
        return method(self, steps)

    apply, leave = noting(run.Run._apply, TRIPPED), noting(run.Run._leave_undecided, UNDECIDED)
    with patch.multiple(run.Run, through=through, _apply=apply, _leave_undecided=leave):
        return case.validate(), table


@cache
def _indices():
    return {id(step): index for index, step in enumerate(catalog.load("rules"))}


def unguarded(steps):
    return [{key: value for key, value in step.items() if key != "guard"} for step in steps]


def judging_by(steps, terms=None):
    """A reusable context in which other compiled steps judge, with other definitions of some terms."""
    steps_for = cache(partial(run.select, steps))

    @contextmanager
    def context():
        with patch.object(worker, "steps_for", steps_for), patch.dict(worker._names(), terms or {}):
            yield

    return context
