from typing import Any

import click

from cgconfig.api import with_config
from cgconfig.cli.options import config_command
from cgconfig.findings import Severity, UsageError, combine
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
@click.option("--fix", is_flag=True, help="Apply the fixes that keep the meaning, and report what is left.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, and write nothing.")
def validate(
    paths: tuple[str, ...], strict: bool, format: str, only_configs: bool, fix: bool, diff: bool, **config_options: Any
) -> None:
    """Check files, directories, or standard input (-).

    Exits with 1 on errors, and with 2 on bad usage, a path that cannot be read or fixed, or no config at all.
    """
    options = make_options(**config_options)
    fixer = None
    if fix and diff:
        raise UsageError("choose --fix or --diff")
    if fix or diff:
        from cgconfig.cli.fixer import Fixer

        fixer = Fixer(options, diff, format)
    reports, unreadable = [], False
    for item in inputs(paths, options.isolated, only_configs):
        try:
            if fixer:
                reports.append(fixer.check(item))
            else:
                reports.append(check_bytes(item.read(), item.file, options, item.settings, item.named).report)
        except BrokenPipeError:
            raise
        except OSError as error:
            echo_problem(error)
            unreadable = True
    report = combine(reports)
    if not only_configs and not unreadable:
        report = with_config(report)
    if reports or not unreadable or format != "text":
        echo(render(report, format), to_stderr=bool(fixer and fixer.takes_stdout))
    if fixer:
        echo(fixer.summary(), to_stderr=True)
    failing = (Severity.ERROR, Severity.WARNING) if strict else (Severity.ERROR,)
    if unreadable or (fixer and fixer.failed) or not (report.checked or only_configs):
        raise SystemExit(2)
    raise SystemExit(int(any(finding.severity in failing for finding in report.findings)))
