"""The report for programs. Keys may be added within a version."""

import json
from typing import Any

from cgconfig.findings import Finding, Report

_ATTRIBUTES = ("rule", "severity", "stage", "message", "help", "path", "file", "line", "column")


def render(report: Report) -> str:
    return json.dumps(
        {
            "version": 1,
            "checked": [checked._asdict() for checked in report.checked],
            "skipped": [skipped._asdict() for skipped in report.skipped],
            "unchecked": [{"rule": rule, "needs": need} for rule, need in report.unchecked],
            "findings": [_finding(finding) for finding in report.findings],
        }
    )


def _finding(finding: Finding) -> dict[str, Any]:
    return {name: getattr(finding, name) for name in _ATTRIBUTES} | {"fixable": bool(finding.fix)}
