"""One line for each finding."""

from cgconfig.findings import Report
from cgconfig.report.summary import summary


def render(report: Report) -> str:
    return "\n".join([*map(str, report.findings), *summary(report)])
