import textwrap

from click.testing import CliRunner

import cgconfig
from cgconfig.cli import main

MTP = {"speculative_config": {"decoding_type": "MTP", "max_draft_len": 3}}


def write(folder, text, name="deploy.yaml"):
    file = folder / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode())
    return file


def check(folder, text, **options):
    return cgconfig.validate(write(folder, text), **options)


def rules(report, *severities):
    """The rule of each finding, notes left out unless they are asked for."""
    return [finding.rule for finding in report.findings if finding.severity in (severities or ("error", "warning"))]


def only(report, rule):
    (finding,) = [finding for finding in report.findings if finding.rule == rule]
    return finding


def run(*args, **options):
    return CliRunner().invoke(main, [str(arg) for arg in args], catch_exceptions=False, **options)
