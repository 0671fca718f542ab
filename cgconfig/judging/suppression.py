"""`# cgconfig: ignore[rule-id] reason`: on the line of a finding, or alone on the line above it."""

import re
from collections.abc import Iterator

from cgconfig.findings import Finding
from cgconfig.hits import Hit
from cgconfig.sources.located import Place, Source

_COMMENT = r"(?:^|(?<=\s))#[ \t]*cgconfig:[ \t]*ignore\b(?:\[([^\]]*)\])?"


class Suppressions:
    def __init__(self, source: Source | None, ignored: frozenset[str]) -> None:
        self.ignored = ignored
        self.comments: dict[tuple[int, str], Place] = {}
        self.used: set[tuple[int, str]] = set()
        if source is None or "cgconfig:" not in source.text:
            return
        target = len(source.lines)
        for number in reversed(range(len(source.lines))):
            line = source.lines[number]
            if line.strip() and not line.lstrip().startswith("#"):
                target = number
            if comment := re.search(_COMMENT, line):
                for rule in (comment[1] or "").split(","):
                    self.comments[target + 1, rule.strip()] = Place(number, comment.start(), number, comment.end())

    def silence(self, finding: Finding) -> bool:
        if finding.line and (key := (finding.line, finding.rule)) in self.comments:
            self.used.add(key)
            return True
        return finding.rule in self.ignored

    def unused(self) -> Iterator[tuple[Hit, Place]]:
        for (line, rule), place in reversed(self.comments.items()):
            if (line, rule) not in self.used and "unused-suppression" not in self.ignored:
                message = f"there is no {rule} finding to ignore here" if rule else "this comment names no rule"
                help = "Remove the comment, or write the finding's id in its brackets."
                yield Hit("unused-suppression", message, help, severity="warning"), place
