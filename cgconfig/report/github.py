"""GitHub Actions annotations."""

from cgconfig.findings import Finding, Report, Severity
from cgconfig.report.summary import summary
from cgconfig.wording import printable

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}


def render(report: Report) -> str:
    return "\n".join([*map(_annotation, report.findings), *summary(report)])


def _annotation(finding: Finding) -> str:
    properties = {
        "title": f"cgconfig {finding.rule}",
        "file": finding.file,
        "line": finding.line,
        "col": finding.column,
    }
    listed = ",".join(f"{key}={_property(str(value))}" for key, value in properties.items() if value)
    return f"::{_COMMANDS[finding.severity]} {listed}::{_data(finding.message)}%0A{_data(finding.help)}"


def _data(text: str) -> str:
    return printable(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
