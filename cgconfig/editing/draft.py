"""One state of a file that is being edited: its bytes, their verdict, and the way to the next state."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from yaml.events import AliasEvent

from cgconfig.editing.intent import intended, same
from cgconfig.editing.layout import Address, Refused, written_keys
from cgconfig.editing.rewrite import rewrite
from cgconfig.findings import Edit, Finding
from cgconfig.judging.files import check_bytes
from cgconfig.judging.options import Options
from cgconfig.judging.settings import Settings
from cgconfig.keypaths import KeyPath
from cgconfig.sources.deployment import Worker
from cgconfig.sources.located import LocatedDict, LocatedList, Source, place_of

Position = tuple[int, int]
"""A key's line and column, counted from 1."""


def position_of(container: Any, key: Any) -> Position | None:
    place = place_of(container, key)
    return (place.line + 1, place.column + 1) if place else None


class Draft:
    def __init__(self, data: bytes, file: str, options: Options, settings: Settings, named: bool) -> None:
        self.data, self.file, self.options, self.settings, self.named = data, file, options, settings, named
        self.outcome = check_bytes(data, file, options, settings, named, keep_source=True)

    @cached_property
    def workers(self) -> list[Worker]:
        """The engines, in the order of their plans, and then the routers."""
        deployments = [verdict.deployment for verdict in self.outcome.verdicts]
        routers = [deployment.router for deployment in deployments if deployment.router]
        return [worker for deployment in deployments for worker in deployment.workers] + routers

    @property
    def source(self) -> Source:
        if self.outcome.source is None:
            raise Refused("the file holds no config")
        return self.outcome.source

    @cached_property
    def addresses(self) -> dict[Position, Address]:
        """Every key and list item, where it is really written and not where an alias repeats it."""
        inner = {
            id(part.holder): part.documents[0] for part in self.source.inner if part.documents and part.is_verbatim
        }
        found: dict[Position, Address] = {}

        def visit(values: Any, address: Address) -> None:
            for key in written_keys(values) if isinstance(values, LocatedDict | LocatedList) else ():
                _, first, last = values.marks[key]
                if position := position_of(values, key):
                    found[position] = (*address, key)  # the first key of a list item takes that item's position
                if not isinstance(last, AliasEvent):
                    visit(inner.get(id(first), values[key]), (*address, key))

        for number, document in enumerate(self.source.documents):
            visit(document, (number,))
        return found

    def edited(self, waves: Iterable[Sequence[Edit]], meant: Mapping[int, Sequence[Edit]]) -> "Draft":
        """The next state, if each worker has exactly the edits that are `meant` for it and nothing else has changed."""
        expected = [intended(worker.values, meant.get(index, ())) for index, worker in enumerate(self.workers)]
        after = Draft(rewrite(self.data, waves), self.file, self.options, self.settings, self.named)
        if len(after.workers) != len(expected):
            raise Refused("the edited file would no longer hold the same configs")
        if not all(same(worker.values, values) for worker, values in zip(after.workers, expected, strict=True)):
            raise Refused("other roles, variants or keys share these lines, and would change their meaning")
        if not same(after._surroundings(), self._surroundings()):
            raise Refused("an alias repeats these lines outside the config")
        return after

    def errors_beyond(self, earlier: "Draft") -> list[Finding]:
        known = Counter((error.rule, error.path) for error in earlier.outcome.report.errors)
        errors = self.outcome.report.errors
        extra = Counter((error.rule, error.path) for error in errors) - known
        return [error for error in errors if (error.rule, error.path) in extra]

    def _surroundings(self) -> Any:
        """The file's data without its configs, and without the anchored mappings that configs may draw on."""
        prefixes = {worker.prefix for worker in self.workers}
        if () in prefixes and not self.source.inner:
            return None
        holders = {id(part.holder) for part in self.source.inner}

        def outside(values: Any, path: KeyPath) -> Any:
            if any(prefix and path[-len(prefix) :] == prefix for prefix in prefixes):
                return None
            return dict(kept(values, path)) if isinstance(values, LocatedDict | LocatedList) else values

        def kept(values: Any, path: KeyPath) -> Iterator[tuple[Any, Any]]:
            for key, (_, first, last) in values.marks.items():
                anchored = first.anchor and not isinstance(last, AliasEvent) and isinstance(values[key], dict)
                if not anchored and id(first) not in holders:
                    yield key, outside(values[key], (*path, key))

        return [outside(document, ()) for document in self.source.documents]
