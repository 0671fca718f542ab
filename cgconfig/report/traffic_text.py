"""What traffic does to a plan, for people."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from click import style

from cgconfig.graphs.variants import BATCH_KINDS, Variant
from cgconfig.report.plan_spans import Span, spans
from cgconfig.report.tables import bullets, labelled, paragraphs, share, size_list, table
from cgconfig.traffic.usage import Usage
from cgconfig.wording import count, names, printable, span

_BAR = 40


def render_usage(usage: Usage) -> str:
    return paragraphs(sources(usage), requests(usage), _steps(usage), _histogram(usage), assumptions(usage))


def basis(usage: Usage) -> str:
    return "counted" if usage.is_counted else "estimated"


def sources(usage: Usage) -> Iterator[str]:
    yield style("Traffic", bold=True)
    for file in usage.traffic.files:
        found = {"iteration line": file.iteration_lines, "request": file.requests}
        yield printable(f"  {file.file}: {names(count(number, noun) for noun, number in found.items() if number)}")
        yield from (f"    not used, {cause}" for cause in file.unused_causes())
    if (log := usage.traffic.log).ranks:
        decode_steps = count(log.decode_steps.total(), "decode step")
        yield f"  {decode_steps}, {log.prompt_steps} with prompts, {log.idle_steps} idle"
    if beyond := sum(steps for rows, steps in usage.histogram.items() if rows > usage.plan.batch_limit):
        yield f"  {count(beyond, 'step')} above the batch limit of {usage.plan.batch_limit}: is this that worker's log?"


def requests(usage: Usage) -> Iterator[str]:
    mix, plan = usage.mix, usage.plan
    if not (total := mix.admitted.total() + mix.refused):
        return
    yield style("Requests (counted)", bold=True)
    rows = [(str(kind), mix.admitted[kind], "") for kind in BATCH_KINDS if mix.admitted[kind]]
    if mix.refused:
        causes = ", ".join(f"{cause} ({times:,})" for cause, times in mix.refused_for.most_common())
        rows.append(("refused", mix.refused, f"by TensorRT-LLM under this speculation, for {causes}"))
    yield from table([(name, f"{times:,}", share(times, total), remark) for name, times, remark in rows], "<>><")
    if Variant.GREEDY in plan.variants and Variant.GREEDY in mix.admitted and len(mix.admitted) > 1:
        sizes = [size for size in (1, 8, 64) if size < plan.batch_limit] + [plan.batch_limit]
        greedy = {size: mix.chances(size * plan.attention_dp_ranks)[Variant.GREEDY] for size in sizes}
        yield "  One sampled request takes its whole step off the greedy graphs. The estimated chance of that:"
        yield "  " + ", ".join(f"{share(1 - chance, 1)} at {count(size, 'row')}" for size, chance in greedy.items())


def _steps(usage: Usage) -> Iterator[str]:
    yield style(f"Decode steps ({basis(usage)})", bold=True)
    if usage.has_log:
        padding = f"{usage.padding_rows:,.0f} padded rows, {usage.padding_rows / usage.steps:.2f} for each decode step"
        rows = [("replay", usage.exact, "at their own size"), ("pad", usage.padded, f"and then replay: {padding}")]
    else:
        rows = [("replay", usage.replayed, "")]
    rows += [("eager", steps, str(why)) for why, steps in usage.eager_by_reason.items()] or [("eager", 0, "")]
    cells = [(how, f"{steps:,.0f}" * usage.has_log, share(steps, usage.steps), why) for how, steps, why in rows]
    yield from table(cells, "<>><")
    if usage.mix.admitted and usage.plan.batch_sizes and Variant.ANY not in usage.plan.variants:
        shares = (
            f"{variant} {share(usage.replays_by_variant.get(variant, 0), usage.steps)}"
            for variant in usage.plan.variants
        )
        yield from labelled("by variant", f"{', '.join(shares)} (estimated)")
    if unused := len(usage.unused_graphs) * usage.plan.copies:
        which = [f"all of {variant}" for variant in usage.unused_variants]
        which += [f"batch sizes {size_list(usage.unused_sizes)}"] * bool(usage.unused_sizes)
        yield from labelled("never used", f"{unused} of {usage.plan.graphs_per_rank} graphs: {'; '.join(which)}")


def _histogram(usage: Usage) -> Iterator[str]:
    if not (logged := usage.histogram):
        return
    stretches = spans(usage.plan, max(logged))
    bins = [[*parts] for _, parts in groupby(stretches, lambda part: part.graph or part.reason)]
    counts = [_steps_within(logged, parts) for parts in bins]
    yield style("Logged batch sizes (counted)", bold=True)
    rows = [("rows", "graph", "steps", "")]
    for parts, steps in zip(bins, counts, strict=True):
        if steps:
            bar = "#" * max(round(_BAR * steps / max(counts)), 1)
            rows.append((span(parts[0].first, parts[-1].last), str(parts[0].graph or "eager"), f"{steps:,}", bar))
    yield from table(rows, "<>><")


def _steps_within(logged: Counter[int], parts: list[Span]) -> int:
    return sum(logged[rows] for rows in range(parts[0].first, parts[-1].last + 1))


def assumptions(usage: Usage) -> list[str]:
    return [style("Estimates assume", bold=True), *bullets(usage.assumptions)] if usage.assumptions else []
