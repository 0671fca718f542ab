"""Apply a file's fixes until none is left that is safe."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from cgconfig.editing.draft import Draft
from cgconfig.editing.layout import Refused
from cgconfig.editing.proposals import Proposals, edits_of
from cgconfig.findings import Edit, Finding, Report
from cgconfig.keypaths import KeyPath

_MOST_ROUNDS = 200
_FOLLOW_UPS = 3
_MOST_PARTS = 16  # each try judges the whole file again


class Fixed(NamedTuple):
    before: Draft
    after: Draft
    reasons: dict[KeyPath, str]
    """Why the fix of each key that still has one was not made."""

    @property
    def data(self) -> bytes:
        return self.after.data

    @property
    def changed(self) -> bool:
        return self.after.data != self.before.data

    @property
    def report(self) -> Report:
        return self.explained(self.after)

    def explained(self, draft: Draft) -> Report:
        """A state's report, in which a fix that was not made is no longer offered, and its help says why."""
        return draft.outcome.report._replace(findings=tuple(map(self._explained, draft.outcome.report.findings)))

    def _explained(self, finding: Finding) -> Finding:
        if not finding.fix or any(edit.source not in self.reasons for edit in finding.fix):
            return finding
        return finding._replace(fix=(), help=f"{finding.help} --fix leaves it: {self.reasons[finding.fix[0].source]}.")


def fix_draft(start: Draft) -> Fixed:
    draft, seen = start, {start.data}
    reasons: dict[KeyPath, str] = {}
    while (better := _improved(draft, reasons)) is not None:
        if better.data in seen or len(seen) == _MOST_ROUNDS:  # only a team's own rules can go round in circles
            return Fixed(start, start, dict.fromkeys(_keys(start), "the rules' fixes never come to an end"))
        draft = better
        seen.add(draft.data)
    return Fixed(start, draft, {key: reasons[key] for key in _keys(draft)})


def _keys(draft: Draft) -> list[KeyPath]:
    return [edit.source for edit in edits_of(draft.outcome.report.findings)]


def _improved(draft: Draft, reasons: dict[KeyPath, str]) -> Draft | None:
    """Ever smaller sets are tried. A key's edits in all roles and variants go together, as they may need each other."""
    proposals, edits = Proposals(draft), edits_of(draft.outcome.report.findings)

    def attempt(chosen: Sequence[Edit], with_twins: bool = False) -> Draft:
        return _without_new_errors(proposals.apply(chosen, with_twins), draft)

    untried = [edit for edit in edits if edit.source not in reasons]
    if len({edit.source for edit in untried}) > 1:
        with suppress(Refused):
            return attempt(untried)
    for group in _grouped(sorted(edits, key=lambda edit: edit.source in reasons), lambda edit: edit.source):
        try:
            return attempt(group)
        except Refused as refusal:
            reasons[group[0].source] = str(refusal)
        if proposals.twins(group):
            with suppress(Refused):
                return attempt(group, with_twins=True)
        for part in _parts(group, proposals):
            with suppress(Refused):
                return attempt(part)
    return None


def _parts(group: list[Edit], proposals: Proposals) -> Iterator[list[Edit]]:
    possible = list(filter(proposals.is_possible, group))
    if 0 < len(possible) < len(group):
        yield possible
    group = possible
    by_value = _grouped(group, lambda edit: repr(proposals.written_value(edit)))
    for parts in (by_value, [[edit] for edit in group]):
        if 1 < len(parts) <= _MOST_PARTS:
            yield from parts


def _grouped(edits: list[Edit], key: Callable[[Edit], Hashable]) -> list[list[Edit]]:
    groups: dict[Hashable, list[Edit]] = {}
    for edit in edits:
        groups.setdefault(key(edit), []).append(edit)
    return list(groups.values())


def _without_new_errors(after: Draft, before: Draft) -> Draft:
    """An invalid key can hide errors. An edit that uncovers some stands only if those can be fixed with it."""
    for _ in range(_FOLLOW_UPS):
        if not (errors := after.errors_beyond(before)):
            return after
        if not all(error.fix for error in errors):
            break
        after = Proposals(after).apply(edits_of(errors))
    if errors := sorted(after.errors_beyond(before), key=lambda error: bool(error.fix)):
        raise Refused(f"the file would then have another error, as {errors[0].message}")
    return after
