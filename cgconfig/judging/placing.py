"""Hits become findings: key paths turn into lines, columns and labels."""

from collections.abc import Sequence
from typing import Any

from cgconfig.findings import Edit, Finding, Label, Severity, Stage
from cgconfig.hits import Hit
from cgconfig.judging.worker import Judged
from cgconfig.keypaths import dotted, lookup
from cgconfig.sources.deployment import Worker
from cgconfig.sources.located import Place, Source, find, place_of
from cgconfig.sources.secrets import MASK, is_secret_value, mask_text, masked_line

_SEVERITIES = {severity.value: severity for severity in Severity}
_STAGES = {stage.value: stage for stage in Stage}
_SNIPPET_WIDTH = 160


class Placer:
    def __init__(self, file: str | None, source: Source | None) -> None:
        self.file, self.source = file, source

    def at(self, hit: Hit, places: Sequence[tuple[Place, str]] = ()) -> Finding:
        """A finding whose places are known already, each with a remark."""
        labels = tuple(self._label(place, remark) for place, remark in places) if self.source else ()
        return self._finding(hit, dotted(hit.at[0]), places[0][0] if places else None, labels, ())

    def within(self, hit: Hit, owners: Sequence[Judged]) -> Finding:
        """`owners` holds, for each of the hit's paths, the worker that it is a path of."""
        worker, blamed = owners[0].worker, hit.at[0]
        cause = next((key_path[0] for key_path in hit.at if key_path and key_path[0] in worker.values), None)
        path = dotted(blamed if cause in worker.inherited else (*worker.prefix, *blamed))
        labels: dict[Any, Label] = {}
        first: Place | None = None
        for index, (owner, key_path) in enumerate(zip(owners, hit.at, strict=False)):
            place, depth = find(owner.worker.values, key_path)
            written = depth == len(key_path)
            if place and (written or index == 0) and place not in labels:
                remark = "" if index == 0 or first is None else "together with this"
                if key_path in owner.merged.origins and lookup(owner.merged.values, key_path) != lookup(
                    owner.worker.values, key_path
                ):
                    remark = "overruled"
                first = first or place
                labels[place] = self._label(place, remark if written else f"{key_path[-1]} is not set here")
            for origin_path, flag in owner.merged.origins.items():
                if key_path[: len(origin_path)] == origin_path:
                    labels[flag] = Label(None, 1, len(flag), mask_text(flag), "on the command line")
        if hit.rule == "invalid-flag":
            first = worker.args_place or first
        first = first or worker.place or place_of(worker.values, next(iter(worker.values), None))
        value = lookup(worker.values, blamed)
        if type(value) is str and f'"{value}"' in hit.message and is_secret_value(worker.values, value):
            hit = hit._replace(message=hit.message.replace(f'"{value}"', MASK))  # an alias shares it with a secret key
        fix = self._placed(hit.fix, worker) if hit.fix else ()
        return self._finding(hit, path, first, tuple(labels.values()), fix)

    def _finding(
        self, hit: Hit, path: str, place: Place | None, labels: tuple[Label, ...], fix: tuple[Edit, ...]
    ) -> Finding:
        line, column = (place.line + 1, place.column + 1) if place else (1, 1) if self.file else (None, None)
        severity, stage = _SEVERITIES[hit.severity], _STAGES[hit.stage]
        return Finding(
            hit.rule, severity, stage, mask_text(hit.message), hit.help, path, self.file, line, column, labels, fix
        )

    def _label(self, place: Place, remark: str) -> Label:
        assert self.source is not None
        text = masked_line(self.source, place.line).rstrip()
        end = min(place.end_column, len(text)) if place.end_line == place.line else len(text)
        column = place.column
        if len(text) > _SNIPPET_WIDTH:  # such as JSON on one line
            start = max(0, column - 40)
            before, after = "..." * (start > 0), "..." * (start + _SNIPPET_WIDTH < len(text))
            text = before + text[start : start + _SNIPPET_WIDTH] + after
            column, end = column - start + len(before), min(end - start, _SNIPPET_WIDTH) + len(before)
        return Label(place.line + 1, column + 1, max(end - column, 1), text, remark)

    def _placed(self, edits: tuple[Edit, ...], worker: Worker) -> tuple[Edit, ...]:
        """Only a key that stands in the file as it is read can be edited."""
        placed = []
        for edit in edits:
            section: Any = lookup(worker.values, edit.source[:-1])
            if (place := place_of(section, edit.source[-1])) and section.source.is_verbatim:
                placed.append(edit._replace(line=place.line + 1, column=place.column + 1))
        return tuple(placed)
