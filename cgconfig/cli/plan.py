import json
from contextlib import suppress
from typing import Any

from cgconfig import api
from cgconfig.cli.options import config_command
from cgconfig.cli.traffic_options import traffic_files, traffic_options
from cgconfig.findings import UsageError
from cgconfig.graphs.plan import GraphPlan
from cgconfig.judging.options import make_options
from cgconfig.judging.paths import STDIN
from cgconfig.report.plan_json import plan_record, usage_record
from cgconfig.report.plan_text import render_plans
from cgconfig.report.terminal import echo


@config_command
@traffic_options
def plan(
    file: str,
    more_traffic: tuple[str, ...],
    traffic: tuple[str, ...],
    worker: str | None,
    format: str,
    **config_options: Any,
) -> None:
    """Show the CUDA graphs that a config captures, and which batches replay them."""
    name = STDIN if file == "-" else file
    if not (files := traffic_files(file, traffic, more_traffic)):
        plans = api.plans(file, **config_options)
        plans = plans if worker is None else [api.choose_plan(plans, worker)]
        return echo(render_plans(name, plans) if format == "text" else _json(name, plans))

    from cgconfig.report.traffic_text import render_usage
    from cgconfig.traffic.reading import read_traffic
    from cgconfig.traffic.subject import choose_subject
    from cgconfig.traffic.usage import usage_of

    subject = choose_subject(api.one_outcome(file, make_options(**config_options)), worker)  # before a long read
    usage = usage_of(subject, read_traffic(*files))
    if format == "json":
        return echo(_json(name, [usage.plan], traffic=usage_record(usage)))
    return echo(f"{render_plans(name, [usage.plan])}\n\n{render_usage(usage)}")


def _json(file: str, plans: list[GraphPlan], **more: Any) -> str:
    """The plan of the worker that decodes stands at the top as well, if there is just one."""
    record: dict[str, Any] = {"version": 1, "file": file}
    with suppress(UsageError):
        record |= plan_record(api.choose_plan(plans, None))
    return json.dumps(record | more | {"workers": [plan_record(plan) for plan in plans]}, indent=2)
