"""A config that trips each rule case, kept apart from specs/.

A rule's own examples are deleted with it, so they cannot show that it is gone. These stay until somebody removes them.
"""

import json
from pathlib import Path

import cgconfig
from cgconfig import catalog

FILE = Path(__file__).with_name("witnesses.jsonl")


def pinned():
    return [json.loads(line) for line in FILE.read_text().splitlines()]


def findings(witness, file):
    """The severity and path of each finding of the witness's rule."""
    file.write_text(witness["text"])
    report = cgconfig.validate(file, **witness["options"])
    return sorted([finding.severity, finding.path] for finding in report.findings if finding.rule == witness["rule"])


def pin_new(file):
    """Add the examples that are not pinned yet, and return their number."""
    known = [{key: witness[key] for key in ("rule", "text", "options")} for witness in pinned()]
    examples = [{"rule": r["id"], **r["trips"]} for r in catalog.load("manual")["records"] if r["severity"]]
    new = [example for index, example in enumerate(examples) if example not in known + examples[:index]]
    with FILE.open("a") as lines:
        lines.writelines(json.dumps(example | {"findings": findings(example, file)}) + "\n" for example in new)
    return len(new)
