import json
from typing import Any

import click

from cgconfig.cli.options import config_command
from cgconfig.cli.traffic_options import traffic_files, traffic_options
from cgconfig.findings import UsageError
from cgconfig.report.plan_json import plan_record, usage_record
from cgconfig.report.terminal import echo
from cgconfig.report.tuning_text import render_tuning
from cgconfig.traffic import Tuning, read_traffic
from cgconfig.traffic import tune as tune_config
from cgconfig.wording import printable


@config_command
@traffic_options
@click.option("--max-graphs", type=click.IntRange(1), metavar="N", help="Graphs per rank. As many as now by default.")
@click.option("--write", is_flag=True, help="Change the file, rather than only show the change.")
def tune(
    file: str, more_traffic: tuple[str, ...], traffic: tuple[str, ...], format: str, write: bool, **options: Any
) -> None:
    """Choose the sampling variants and batch sizes that suit real traffic."""
    if not (files := traffic_files(file, traffic, more_traffic)):
        raise UsageError("give --traffic an iteration log, requests as JSON Lines, or both")
    tuning = tune_config(file, read_traffic(*files), **options)
    try:
        if write:
            tuning.write()  # first, so that a closed pipe cannot keep it from happening
    finally:
        echo(render_tuning(tuning) if format == "text" else _json(tuning))
    if tuning.changed and tuning.edited:
        echo(printable(f"Wrote {file}." if write else "Add --write to apply this."), to_stderr=True)


def _json(tuning: Tuning) -> str:
    states = {"before": tuning.before, "after": tuning.after}
    record = {
        "version": 1,
        "file": tuning.original.file,
        "cuda_graph_config": tuning.section,
        "changed": tuning.changed,
        "obstacle": tuning.obstacle or None,
        "notes": tuning.notes,
    }
    usages = {name: plan_record(usage.plan) | {"traffic": usage_record(usage)} for name, usage in states.items()}
    return json.dumps(record | usages, indent=2, default=str)
