"""The closing lines of a report for people."""

from collections import Counter

from cgconfig.findings import Report, Severity
from cgconfig.wording import count, names, printable


def summary(report: Report) -> list[str]:
    tally = Counter(finding.severity for finding in report.findings)
    found = ", ".join(count(tally[severity], severity) for severity in Severity if tally[severity]) or "no problems"
    files = len({checked.file for checked in report.checked})
    configs = count(len(report.checked), "config") + " in " if len(report.checked) > files else ""
    releases = names(sorted({checked.release for checked in report.checked if checked.release}))
    lines = [f"Checked {configs}{count(files, 'file')}{f' for TensorRT-LLM {releases}' if releases else ''}: {found}."]
    if fixable := sum(bool(finding.fix) for finding in report.findings):
        lines[0] += f" --fix mends {fixable}."
    if report.skipped:
        reasons = Counter(skipped.reason for skipped in report.skipped).most_common()
        listed = reasons[0][0] if len(reasons) == 1 else "; ".join(f"{reason} ({times})" for reason, times in reasons)
        files_named = f" ({', '.join(str(entry.file) for entry in report.skipped)})" * (len(report.skipped) <= 3)
        lines.append(f"Skipped {count(len(report.skipped), 'file')}{files_named}: {listed}.")
    if report.unchecked:
        needs: dict[str, list[str]] = {}
        for rule, need in report.unchecked:
            needs.setdefault(rule, []).append(need)
        lines.append("Not checked: " + ", ".join(f"{rule} (needs {names(needs[rule])})" for rule in needs) + ".")
    return [printable(line) for line in lines]
