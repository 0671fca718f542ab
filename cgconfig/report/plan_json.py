"""Graph plans, and what traffic does to them, for programs."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from cgconfig.graphs.plan import GraphPlan
from cgconfig.graphs.variants import BATCH_KINDS
from cgconfig.report.plan_spans import spans
from cgconfig.report.plan_text import default_graphs

if TYPE_CHECKING:
    from cgconfig.traffic.usage import Usage

_ATTRIBUTES = (
    *("name", "role", "release", "batch_sizes", "variants", "graphs_per_rank", "padding", "batch_limit", "copies"),
    *("default_variants", "possible_variants", "attention_dp_ranks", "prefill_sizes", "caveats"),
)


def plan_record(plan: GraphPlan) -> dict[str, Any]:
    return {name: getattr(plan, name) for name in _ATTRIBUTES} | {
        "default_graphs_per_rank": default_graphs(plan),
        "routes": {kind: plan.serving(kind) for kind in BATCH_KINDS},
        "spans": [part._asdict() | {"runs": part.runs} for part in spans(plan, plan.batch_limit)],
    }


def usage_record(usage: "Usage") -> dict[str, Any]:
    """Without a log there are shares, but no numbers of steps."""
    steps = {name: getattr(usage, name) for name in ("replayed", "exact", "padded", "eager")}
    log, mix = usage.traffic.log, usage.mix

    def logged(number: float) -> float | None:
        rounded = round(number, 3)
        return None if not usage.has_log else int(rounded) if rounded == int(rounded) else rounded

    return {
        "basis": "counted" if usage.is_counted else "estimated",
        "assumptions": usage.assumptions,
        "decode_steps": log.decode_steps.total(),
        "prompt_steps": log.prompt_steps,
        "idle_steps": log.idle_steps,
        **{f"steps_{name}": logged(number) for name, number in steps.items()},
        "padding_rows": logged(usage.padding_rows),
        "shares": {name: number / usage.steps for name, number in steps.items()},
        "eager_shares": {reason: number / usage.steps for reason, number in usage.eager_by_reason.items()},
        "variant_shares": (
            {variant: number / usage.steps for variant, number in usage.replays_by_variant.items()}
            if mix.admitted
            else None
        ),
        "unused_graphs": [key._asdict() for key in usage.unused_graphs],
        "histogram": dict(sorted(usage.histogram.items())),
        "requests": {"admitted": mix.admitted, "refused": mix.refused, "refused_for": mix.refused_for},
        "files": [asdict(file) for file in usage.traffic.files],
    }
