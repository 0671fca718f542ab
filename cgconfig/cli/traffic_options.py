"""The arguments that plan and tune share."""

from collections.abc import Callable
from typing import Any

import click

from cgconfig.findings import UsageError

_PARAMETERS = (
    click.argument("file"),
    click.argument("more_traffic", nargs=-1, metavar=""),  # so that --traffic *.log works
    click.option(
        "--traffic",
        multiple=True,
        metavar="FILE...",
        help="An iteration log, or requests as JSON Lines. Plain or gzipped; - is standard input.",
    ),
    click.option("--worker", metavar="NAME", help="One worker of a file that has several."),
    click.option("--format", type=click.Choice(["text", "json"]), default="text", help="How to print the result."),
)


def traffic_options(function: Callable[..., Any]) -> Callable[..., Any]:
    for parameter in reversed(_PARAMETERS):
        function = parameter(function)
    return function


def traffic_files(file: str, traffic: tuple[str, ...], more_traffic: tuple[str, ...]) -> tuple[str, ...]:
    if more_traffic and not traffic:
        raise UsageError("name one config, and any traffic after --traffic")
    if file == "-" and "-" in traffic + more_traffic:
        raise UsageError("standard input can hold the config or the traffic, but not both")
    return traffic + more_traffic
