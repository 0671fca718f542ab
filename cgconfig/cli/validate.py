import gc
from typing import Any

import click

from cgconfig.api import with_config
from cgconfig.cli.options import config_command
from cgconfig.findings import Severity, combine
from cgconfig.judging.files import check_bytes
from cgconfig.judging.options import make_options
from cgconfig.judging.paths import inputs
from cgconfig.report import FORMATS, render
from cgconfig.report.terminal import echo, echo_problem


@config_command
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--format", type=click.Choice(FORMATS), default="text", help="How to print the findings.")
@click.option("--only-configs", is_flag=True, help="Skip named files that hold no config, and succeed if none does.")
def validate(paths: tuple[str, ...], strict: bool, format: str, only_configs: bool, **config_options: Any) -> None:
    """Check files, directories, or standard input (-).

    Exits with 1 on errors, and with 2 on bad usage, an unreadable path, or no config at all.
    """
    options = make_options(**config_options)
    gc.set_threshold(100_000)  # the default collects after nearly every file, for nothing
    reports, unreadable = [], False
    for item in inputs(paths, options.isolated, only_configs):
        try:
            reports.append(check_bytes(item.read(), item.file, options, item.settings, item.named).report)
        except OSError as error:
            echo_problem(error)
            unreadable = True
    report = combine(reports)
    if not only_configs and not unreadable:
        report = with_config(report)
    if reports or not unreadable or format != "text":
        echo(render(report, format))
    failing = (Severity.ERROR, Severity.WARNING) if strict else (Severity.ERROR,)
    if unreadable or not (report.checked or only_configs):
        raise SystemExit(2)
    raise SystemExit(int(any(finding.severity in failing for finding in report.findings)))
