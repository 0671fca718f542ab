"""SARIF 2.1.0, for code scanning."""

import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from cgconfig.findings import Finding, Report


def render(report: Report) -> str:
    rules = {rule: index for index, rule in enumerate(sorted({finding.rule for finding in report.findings}))}
    described = [
        {"id": rule, "shortDescription": {"text": rule.replace("-", " ")}, "help": {"text": f"cgconfig explain {rule}"}}
        for rule in rules
    ]
    run = {
        "tool": {"driver": {"name": "cgconfig", "rules": described}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(finding, rules[finding.rule]) for finding in report.findings],
    }
    return json.dumps({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def _result(finding: Finding, rule_index: int) -> dict[str, Any]:
    result: dict[str, Any] = {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": {"text": _plain(f"{finding.message}. {finding.help}".strip())},
        "properties": {"stage": finding.stage, "path": finding.path},
    }
    if finding.file:
        result["locations"] = [_location(finding.file, finding.line or 1, finding.column or 1)]
        others = [label for label in finding.labels if label.line and label.line != finding.line]
        if others:
            result["relatedLocations"] = [
                {"id": index, "message": {"text": _plain(label.remark or "here")}}
                | _location(finding.file, label.line or 1, 1)
                for index, label in enumerate(others)
            ]
    return result


def _plain(text: str) -> str:
    """In a SARIF message, brackets make links and braces make placeholders."""
    return text.translate({ord("\\"): "\\\\", ord("["): "\\[", ord("]"): "\\]", ord("{"): "{{", ord("}"): "}}"})


def _location(file: str, line: int, column: int) -> dict[str, Any]:
    uri = Path(file).as_uri() if os.path.isabs(file) else quote(os.fsencode(Path(file).as_posix()))
    return {
        "physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line, "startColumn": column}}
    }
