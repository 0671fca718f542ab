"""A graph plan for people."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from click import style

from cgconfig.graphs.plan import GraphPlan
from cgconfig.graphs.variants import BATCH_KINDS, Variant
from cgconfig.report.plan_spans import Span, spans
from cgconfig.report.tables import bullets, labelled, paragraphs, size_list, table
from cgconfig.wording import count, names, printable, span

KINDS = {
    Variant.GREEDY: "only greedy requests",
    Variant.TEMPERATURE_ONLY: "a sampled request, as an HTTP one is by default",
    Variant.ADVANCED: "a sampled one with top_k, top_p, min_p or a seed",
}
_MARKS = {"replay": ("|", "green"), "pad": ("-", "yellow"), "eager": ("x", "red")}
_MARKS_IN_A_ROW = 64


def render_plans(file: str, plans: Sequence[GraphPlan]) -> str:
    """Workers with the same plan, as a recipe's variants often are, share one description."""
    alike: dict[tuple[str, str], list[str]] = {}
    for plan in plans:
        body = paragraphs(_overview(plan), _routes(plan), _strip(plan), bullets(_caveats(plan)))
        alike.setdefault((plan.release, body), []).append(plan.name)
    return "\n\n".join(f"{title(file, workers, release)}\n{body}" for (release, body), workers in alike.items())


def title(file: str, workers: Sequence[str], release: str) -> str:
    named = ", ".join(filter(None, workers))
    return style(printable(f"{file}{f': {named}' * bool(named)} (TensorRT-LLM {release})"), bold=True)


def default_graphs(plan: GraphPlan) -> int:
    return len(plan.batch_sizes) * len(plan.default_variants) * plan.copies


def variant_list(plan: GraphPlan) -> str:
    return "one for all sampling" if Variant.ANY in plan.variants else ", ".join(plan.variants)


def _overview(plan: GraphPlan) -> Iterator[str]:
    if not plan.batch_sizes:
        yield from labelled("graphs", "none: every decode step runs eagerly")
        return
    factors = [count(len(plan.batch_sizes), "batch size"), count(len(plan.variants), "variant")]
    factors += [f"{plan.copies} copies"] * (plan.copies > 1)
    yield from labelled("graphs", f"{plan.graphs_per_rank} per rank: {' x '.join(factors)}")
    if (saved := default_graphs(plan) - plan.graphs_per_rank) > 0:
        default = default_graphs(plan)
        yield from labelled(
            "saving", f"{saved} of the {default} captured without sampling_variants ({saved / default:.0%})"
        )
    yield from labelled("variants", variant_list(plan))
    yield from labelled("batch sizes", size_list(plan.batch_sizes))
    yield from labelled("padding", "on" if plan.padding else "off")
    yield from labelled("batch limit", count(plan.batch_limit, "request"))
    if schedule := sorted(plan.draft_len_schedule or ()):
        lengths = [f"{plan.draft_len(bound)} up to {count(bound, 'row')}" for bound in schedule]
        yield from labelled("draft length", ", ".join(lengths + ["then 0"] * (schedule[-1] < plan.batch_limit)))


def _routes(plan: GraphPlan) -> Iterator[str]:
    if plan.batch_sizes and Variant.ANY not in plan.variants:
        served = [(KINDS[kind], plan.serving(kind)) for kind in BATCH_KINDS]
        rows = [(kind, f"replays {variant}" if variant else "runs eagerly") for kind, variant in served]
        yield style("A batch with" if plan.attention_dp_ranks == 1 else "A step whose ranks hold", bold=True)
        yield from table(rows, "<<")


def _strip(plan: GraphPlan) -> Iterator[str]:
    if not plan.batch_sizes:
        return
    stretches = spans(plan, plan.batch_limit)
    sizes = {runs: sum(part.last - part.first + 1 for part in stretches if part.runs == runs) for runs in _MARKS}
    verbs = {"replay": "replay", "pad": "pad", "eager": "run eagerly"}
    legend = "   ".join(f"{_mark(runs)} {verbs[runs]} ({sizes[runs]:,})" for runs in _MARKS)
    yield f"{style('Batch sizes', bold=True)}   {legend}"
    lasts = [part.last for part in stretches]
    below = 0
    while below < plan.batch_limit:  # each row reaches twice as far as the one above
        step = max(below // _MARKS_IN_A_ROW, 1)
        last = min(below + step * _MARKS_IN_A_ROW, plan.batch_limit)
        cells = (
            stretches[bisect_left(lasts, first) : bisect_left(lasts, first + step - 1) + 1]
            for first in range(below + 1, last + 1, step)
        )
        marks = "".join(_mark(_dominant(cell)) for cell in cells)
        yield f"  {span(below + 1, last):<14} {marks}{f'  {step} to a mark' * (step > 1)}"
        below = last
    for reason in dict.fromkeys(part.reason for part in stretches if part.reason):
        listed = names(span(part.first, part.last) for part in stretches if part.reason is reason)
        yield from labelled("eager", f"{listed}: {reason}")


def _dominant(cell: Sequence[Span]) -> str:
    return next(runs for runs in ("replay", "eager", "pad") if any(part.runs == runs for part in cell))


def _mark(runs: str) -> str:
    return style(_MARKS[runs][0], fg=_MARKS[runs][1])


def _caveats(plan: GraphPlan) -> Iterator[str]:
    if plan.role == "prefill" and plan.batch_sizes:
        yield "A prefill worker runs hardly any decode step, so it seldom replays these graphs."
    if plan.possible_variants and plan.batch_sizes:
        more = len(plan.batch_sizes) * len(plan.possible_variants) * plan.copies
        yield f"{names(plan.possible_variants)} adds {count(more, 'graph')} if --model and --gpu show support for it."
    if plan.attention_dp_ranks > 1 and plan.batch_sizes:
        effect = "all pad to the largest batch" if plan.padding else "all run eagerly unless their batches are equal"
        yield f"Under attention DP the {plan.attention_dp_ranks} ranks step together: {effect}."
    yield from plan.caveats
