"""The fixes that a file's findings offer, as edits of its text and of each worker's data."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import Any

from cgconfig.editing.draft import Draft, Position, position_of
from cgconfig.editing.intent import intended, same
from cgconfig.editing.layout import Address, Refused, key_address
from cgconfig.findings import Edit, Finding
from cgconfig.keypaths import KeyPath, lookup


def edits_of(findings: Iterable[Finding]) -> list[Edit]:
    """One for each key. A section is made before keys move into it, so that a null is never lost to them."""
    first: dict[Position, Edit] = {}
    for finding in findings:
        for edit in finding.fix:
            first.setdefault((edit.line, edit.column), edit)
    return sorted(first.values(), key=lambda edit: (not edit.value, edit.line, edit.column))


class Proposals:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft

    def apply(self, edits: Sequence[Edit], with_twins: bool = False) -> Draft:
        meant: dict[int, list[Edit]] = defaultdict(list)
        for edit in edits:
            for index, own in self._as_each_reader_sees(edit):
                meant[index].append(own)
        twins = self.twins(edits) if with_twins else []
        return self.draft.edited(_waves(self._placed(edits) + twins), meant)

    def is_possible(self, edit: Edit) -> bool:
        """As far as the data tells, which costs no second judging of the file."""
        try:
            for index, own in self._as_each_reader_sees(edit):
                intended(self.draft.workers[index].values, [own])
        except Refused:
            return False
        return True

    def twins(self, edits: Sequence[Edit]) -> list[tuple[Address, Edit]]:
        """The same keys in a recipe's other layers, which an override hides or deletes."""
        keys = {key_address(address): edit for address, edit in self._placed(edits)}
        by_tail = {address[2:]: edit for address, edit in keys.items() if len(address) > 2 and not edit.value}
        addresses = self.draft.addresses.values()
        return [(other, by_tail[other[2:]]) for other in addresses if other[2:] in by_tail and other not in keys]

    def written_value(self, edit: Edit) -> Any:
        readers = self._readers.get((edit.line, edit.column), ())
        return next((lookup(self.draft.workers[index].values, path) for index, path in readers), None)

    def _placed(self, edits: Sequence[Edit]) -> list[tuple[Address, Edit]]:
        """An edit without an address is not made, which the check of the result then shows."""
        return [(address, edit) for edit in edits if (address := self.draft.addresses.get((edit.line, edit.column)))]

    @cached_property
    def _readers(self) -> dict[Position | None, list[tuple[int, KeyPath]]]:
        """The workers that see each written key, and under which path."""
        readers = defaultdict(list)

        def visit(index: int, values: Any, path: KeyPath) -> None:
            for key in values if isinstance(values, dict) else ():
                readers[position_of(values, key)].append((index, (*path, key)))
                visit(index, values[key], (*path, key))

        for index, worker in enumerate(self.draft.workers):
            visit(index, worker.values, ())
        return readers

    @cached_property
    def _wishes(self) -> list[list[Edit]]:
        judged = (judged for verdict in self.draft.outcome.verdicts for judged in verdict.workers)
        return [[edit for hit in worker.hits for edit in hit.fix] for worker in judged]

    def _as_each_reader_sees(self, edit: Edit) -> Iterator[tuple[int, Edit]]:
        for index, path in self._readers.get((edit.line, edit.column), ()):
            own = _rebased(edit, path)
            is_engine = index < len(self._wishes)
            if is_engine and not any(w[:2] == own[:2] and same([*w.value], [*own.value]) for w in self._wishes[index]):
                raise Refused("another role or variant shares this line, and needs it as it is")
            yield index, own


def _rebased(edit: Edit, source: KeyPath) -> Edit:
    """The same step, for the key under another path."""
    if edit.target is None:
        return edit._replace(source=source)
    sections = range(min(len(edit.source), len(edit.target)))
    shared = max(depth for depth in sections if edit.source[:depth] == edit.target[:depth])
    return edit._replace(source=source, target=(*source[: shared - len(edit.source)], *edit.target[shared:]))


def _waves(placed: list[tuple[Address, Edit]]) -> list[list[Edit]]:
    """New values first. Then one key of each config at a time, so that the parses do not grow with the configs."""
    values = [Edit(address, address, edit.value) for address, edit in placed if edit.value]
    configs: dict[Address, dict[Address, Edit]] = defaultdict(dict)
    for address, edit in placed:
        if edit.target != edit.source:
            key = key_address(address)
            configs[key[: -len(edit.source)]][key] = _rebased(edit, key)._replace(value=())
    moves = zip_longest(*(config.values() for config in configs.values()))
    return [wave for wave in (values, *([edit for edit in wave if edit] for wave in moves)) if wave]
