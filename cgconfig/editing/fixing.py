"""Apply a file's fixes until none is left that is safe."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cgconfig.editing.draft import Draft
from cgconfig.editing.layout import Refused
from cgconfig.editing.proposals import Proposals, edits_of
from cgconfig.findings import Edit, Finding, Report
from cgconfig.keypaths import KeyPath

_MOST_ROUNDS = 200
_FOLLOW_UPS = 3
_MOST_SINGLES = 16  # each try judges the whole file again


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
    proposals = Proposals(draft)
    for edits, with_twins, explains in _batches(edits_of(draft.outcome.report.findings), set(reasons)):
        try:
            return _without_new_errors(proposals.apply(edits, with_twins), draft)
        except Refused as refusal:
            if explains:
                reasons[edits[0].source] = str(refusal)
    return None


def _batches(edits: list[Edit], refused: set[KeyPath]) -> Iterator[tuple[Sequence[Edit], bool, bool]]:
    """Ever smaller sets to try. A key's edits in all roles and variants go together, since they may need each other."""
    by_key: dict[KeyPath, list[Edit]] = {}
    for edit in sorted(edits, key=lambda edit: edit.source in refused):
        by_key.setdefault(edit.source, []).append(edit)
    if len(by_key.keys() - refused) > 1:
        yield [edit for edit in edits if edit.source not in refused], False, False
    for group in by_key.values():
        yield group, False, True
        yield group, True, False
        if 1 < len(group) <= _MOST_SINGLES:
            yield from (([edit], False, False) for edit in group)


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
