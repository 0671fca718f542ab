"""Going through the rules and overrides in their order."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from cgconfig import catalog
from cgconfig.catalog import Record
from cgconfig.findings import UsageError
from cgconfig.hits import Hit
from cgconfig.keypaths import KeyPath, split
from cgconfig.rules.evaluate import Test, edits, render, value_of
from cgconfig.rules.scope import PairScope, Scope
from cgconfig.rules.undecided import Undecided

# A step is one case of one rule. It cannot apply unless the config has one of its guard's tokens.
Step = tuple[Sequence[str], Record, Test]


def select(records: Iterable[Record], table: str, about: str, engine: str) -> list[Step]:
    return [
        (record.get("guard", ()), record, Test(record["when"]))
        for record in records
        if table in record["tables"]
        and record.get("about", "worker") == about
        and record.get("engine", engine) == engine
    ]


@cache
def steps_for(table: str, about: str, engine: str) -> list[Step]:
    return select(catalog.load("rules"), table, about, engine)


class Run:
    """The outcome of judging one scope."""

    def __init__(self, scope: Scope | PairScope) -> None:
        self.scope: Any = scope
        self.hits: list[Hit] = []
        self.undecided: list[tuple[Record, tuple[str, ...]]] = []

    def through(self, steps: Sequence[Step]) -> "Run":
        scope = self.scope
        touched = scope.touched
        for guard, step, test in steps:
            if guard and touched.isdisjoint(guard):
                continue
            try:
                if "each" not in step:
                    if test.holds(scope):
                        self._apply(step, None)
                    continue
                for item in value_of(step["each"], scope) or ():
                    if test.holds(scope, item):
                        self._apply(step, item)
            except Undecided as undecided:
                self._leave_undecided(step, undecided.args)
            except (TypeError, ValueError, AttributeError, KeyError, IndexError) as error:
                if "file" not in step:
                    raise
                raise UsageError(f"{step['file']}: the rule {step['id']} cannot be evaluated: {error}") from None
        return self

    def _apply(self, step: Record, item: Any) -> None:
        scope = self.scope
        if "message" in step:
            at = tuple(self._path(render(template, scope, item)) for template in step["at"])
            message, help = render(step["message"], scope, item), render(step["help"], scope, item)
            fix = edits(step["fix"], at[0], scope, item) if "fix" in step else ()
            self.hits.append(Hit(step["id"], message, help, at, step["severity"], step["stage"], fix))
        for path, expression, copied_from in step.get("set", ()):
            try:
                scope.override(path, value_of(expression, scope, item))
            except Undecided as undecided:
                scope.forget(path, undecided.args)
            if copied_from and scope.written(copied_from) and not scope.written(path):
                scope.spelled[path] = copied_from
        for path in step.get("invalidates", ()):
            scope.forget(path)

    def _path(self, path: str) -> KeyPath:
        return split(getattr(self.scope, "spelled", {}).get(path, path))

    def _leave_undecided(self, step: Record, needs: tuple[str, ...]) -> None:
        for path, _, _ in step.get("set", ()):
            self.scope.forget(path, needs)
        if needs and step.get("severity") == "error":
            self.undecided.append((step, needs))
