"""A tuning's before and after, for people."""

from collections.abc import Iterator

import yaml
from click import style

from cgconfig.report.diff import render_diff
from cgconfig.report.plan_text import title, variant_list
from cgconfig.report.tables import bullets, labelled, paragraphs, share, size_list, table
from cgconfig.report.traffic_text import assumptions, basis, requests, sources
from cgconfig.sources.plain import plain_copy
from cgconfig.traffic.tuning import Tuning
from cgconfig.traffic.usage import Usage
from cgconfig.wording import printable


def render_tuning(tuning: Tuning) -> str:
    before, after = tuning.before, tuning.after
    return paragraphs(
        [title(tuning.original.file, [before.plan.name], before.plan.release)],
        sources(before),
        requests(before),
        _comparison(before, after),
        bullets([*tuning.notes, *after.plan.caveats]),
        assumptions(after),
        _change(tuning),
    )


def _comparison(before: Usage, after: Usage) -> Iterator[str]:
    yield style("On this traffic", bold=True)
    old, new = _figures(before), _figures(after)
    yield from table([("", "before", "after"), *((name, old[name], new[name]) for name in old)], "<>>")
    for label, usage in (("sizes before", before), ("sizes after", after)):
        yield from labelled(label, size_list(usage.plan.batch_sizes))


def _figures(usage: Usage) -> dict[str, str]:
    figures = {
        "graphs per rank": str(usage.plan.graphs_per_rank),
        "variants": variant_list(usage.plan),
        "eager steps": share(usage.eager, usage.steps),
    }
    if usage.has_log:
        figures["padded steps"] = share(usage.padded, usage.steps)
        figures["padded rows"] = f"{usage.padding_rows:,.0f}"
        figures["  for each step"] = f"{usage.padding_rows / usage.steps:.2f}"
    return figures | {"steps and rows are": basis(usage)}


def _change(tuning: Tuning) -> Iterator[str]:
    if tuning.edited is None:
        yield printable(f"The file cannot be edited safely: {tuning.obstacle}. Give this worker:")
        section = plain_copy({"cuda_graph_config": tuning.section})
        yield from map(printable, yaml.safe_dump(section, default_flow_style=None, sort_keys=False).splitlines())
    elif tuning.changed:
        yield render_diff(tuning.original.file, tuning.original.source, tuning.edited.source)
    else:
        yield "The file suits this traffic as it is."
