"""Findings with their source lines. Notes come first and errors last, where the eye is when the command ends."""

from collections.abc import Iterator
from unicodedata import east_asian_width

from click import style

from cgconfig.findings import Finding, Label, Report, Severity, Stage
from cgconfig.report.summary import summary
from cgconfig.wording import count, names, printable

_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTE: "cyan"}
_FILES_BEFORE_GROUPING = 3

NOT_THE_ENGINES = ("no-config", "not-checked", "input-too-large", "invalid-recipe", "size-beyond-limit")
WHEN_IT_FAILS = {
    Stage.ARGUMENTS: "as it reads its arguments",
    Stage.STARTUP: "at start-up on the GPU machine, before the weights load",
    Stage.CAPTURE: "only once the weights are loading or loaded",
    Stage.SERVING: "on its first requests, after starting normally",
}


def render(report: Report) -> str:
    return "\n\n".join(filter(None, [render_findings(report), "\n".join(summary(report))]))


def render_findings(report: Report) -> str:
    blocks = []
    for severity in reversed(Severity):
        groups = _grouped([finding for finding in report.findings if finding.severity is severity])
        if severity is Severity.NOTE:
            blocks.append("\n".join(line for group in groups for line in _brief(group)))
        else:
            blocks += ["\n".join(_full(group)) for group in groups]
    return "\n\n".join(filter(None, blocks))


def _grouped(findings: list[Finding]) -> list[list[Finding]]:
    """A finding that many files share is one group. Notes are grouped by rule, whatever their numbers."""
    causes: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        causes.setdefault((finding.rule, "" if finding.severity is Severity.NOTE else finding.message), []).append(
            finding
        )
    shared = [group for group in causes.values() if len({finding.file for finding in group}) > _FILES_BEFORE_GROUPING]
    grouped = {id(finding) for group in shared for finding in group}
    return shared + [[finding] for finding in findings if id(finding) not in grouped]


def _heading(finding: Finding) -> str:
    return style(f"{finding.severity}[{finding.rule}]", fg=_COLOURS[finding.severity], bold=True)


def _elsewhere(group: list[Finding]) -> str:
    others = list(dict.fromkeys(finding.file for finding in group))[1:]
    return printable(f"also in {count(len(others), 'file')}, such as {names(others[:1])}; --format concise lists them")


def _brief(group: list[Finding]) -> Iterator[str]:
    finding = group[0]
    yield f"{printable(finding.location)}: {_heading(finding)} {printable(finding.message)}"
    if len(group) > 1:
        yield f"  {_elsewhere(group)}"


def _full(group: list[Finding]) -> Iterator[str]:
    finding = group[0]
    margin = " " * max((len(str(label.line or "")) for label in finding.labels), default=1) or " "
    bar = style("|", fg="blue")
    yield f"{_heading(finding)}: {style(printable(finding.message), bold=True)}"
    yield f"{margin}{style('-->', fg='blue')} {printable(finding.location)}"
    if finding.labels:
        yield f"{margin} {bar}"
    for label in sorted(finding.labels, key=lambda label: (label.line is None, label.line or 0)):
        primary = label is finding.labels[0]
        yield f"{style(str(label.line or '$').rjust(len(margin)), fg='blue')} {bar} {printable(label.text)}"
        underline = _underline(label, "^" if primary else "-")
        yield f"{margin} {bar} {style(underline, fg=_COLOURS[finding.severity] if primary else 'blue')}"
    if finding.severity is Severity.ERROR and finding.rule not in NOT_THE_ENGINES:
        yield f"{margin} = the engine would fail {WHEN_IT_FAILS[finding.stage]}"
    if finding.help:
        yield f"{margin} = {style('help', bold=True)}: {printable(finding.help)}"
    if len(group) > 1:
        yield f"{margin} = {_elsewhere(group)}"


def _underline(label: Label, mark: str) -> str:
    start = label.column - 1
    marks = mark * max(_width(label.text[start : start + label.length]), 1)
    return f"{' ' * _width(label.text[:start])}{marks} {printable(label.remark)}".rstrip()


def _width(text: str) -> int:
    return sum(2 if east_asian_width(char) in "WF" else 1 for char in printable(text))
