"""The graph plan of a judged worker."""

from collections.abc import Iterator

from cgconfig.findings import ConfigError, Finding, Severity, Stage
from cgconfig.graphs.plan import GraphPlan
from cgconfig.graphs.variants import Variant
from cgconfig.judging.files import Outcome, worker_name
from cgconfig.judging.resolved import config_of
from cgconfig.releases import newest_first
from cgconfig.rules.scope import Scope
from cgconfig.rules.undecided import Undecided

_DOUBLINGS = {
    "lora_doubles_graphs": "Each graph exists with and without LoRA.",
    "sparse_doubles_graphs": "Sparse attention keeps graphs for short and for long sequences, if its threshold is "
    "below max_seq_len.",
    "concurrency_doubles_graphs": "A second set of graphs serves the steps that draft nothing.",
}


def plans_of(outcome: Outcome) -> list[GraphPlan]:
    """An error that leaves the graphs alone, such as a wrong transfer backend, does not stop a plan."""
    errors = [e for e in outcome.report.errors if e.stage is Stage.ARGUMENTS or "cuda_graph_config" in e.path]
    if errors:
        raise ConfigError(errors)
    plans = []
    for verdict in outcome.verdicts:
        for judged in verdict.workers:
            name = worker_name(verdict.deployment, judged.worker.name)
            try:
                plans.append(_plan(judged.scope, name, verdict.release.label))
            except Undecided:
                message = f"the graphs of {name or 'this config'} depend on a placeholder or an invalid value"
                help = "Fill in the placeholders, and correct what cgconfig validate reports."
                file = outcome.report.checked[0].file
                raise ConfigError(
                    [Finding("not-checked", Severity.ERROR, Stage.CAPTURE, message, help, file=file)]
                ) from None
    return plans


def _plan(scope: Scope, name: str, release: str) -> GraphPlan:
    default, possible = _default_variants(scope)
    listed = tuple(map(Variant, scope["cuda_graph_config.sampling_variants"] or ()))
    graphs = scope["decode_graphs"]
    return GraphPlan(
        batch_sizes=tuple(scope["graph_sizes"]),
        variants=(listed or default) if graphs else (),
        padding=bool(scope["cuda_graph_config.enable_padding"]),
        batch_limit=scope["batch_limit"],
        max_draft_len=scope["speculative_config.max_draft_len"] or 0,
        draft_len_schedule=scope["speculative_config.draft_len_schedule"] if scope["follows_schedule"] else None,
        default_variants=default if graphs else (),
        possible_variants=possible if graphs and not listed else (),
        idle_variants=tuple(v for v in default if v is Variant.TEMPERATURE_ONLY and scope["temperature_only_idle"]),
        copies=2 ** sum(scope[term] for term in _DOUBLINGS),
        attention_dp_ranks=scope["attention_dp_ranks"],
        prefill_sizes=_prefill_sizes(scope),
        caveats=tuple(_caveats(scope)),
        name=name,
        release=release,
        role=scope["launch.role"],
        config=config_of(scope),
    )


def _default_variants(scope: Scope) -> tuple[tuple[Variant, ...], tuple[Variant, ...]]:
    """Those that are captured when none are listed, and those that may be as well."""
    if not scope["one_engine"] and not scope["enable_in_graph_sampling"]:
        return (Variant.ANY,), ()
    usual, third = (Variant.GREEDY, Variant.ADVANCED), (Variant.TEMPERATURE_ONLY,)
    try:
        return (usual + third if scope["temperature_only_captured"] else usual), ()
    except Undecided:
        return usual, third


def _prefill_sizes(scope: Scope) -> tuple[int, ...]:
    try:
        return tuple(scope["prefill_sizes"])
    except Undecided:
        return ()


def _caveats(scope: Scope) -> Iterator[str]:
    yield from (text for term, text in _DOUBLINGS.items() if scope[term])
    if scope["confidence_scheduling"]:
        yield "Confidence scheduling captures more graphs, and only its cost table says how many."
    if scope["cuda_graph_config.mode"] == "encode":
        yield "cuda_graph_config describes encoder graphs, which are not counted here."
    if _prefill_sizes(scope):
        yield "Prefill graphs come on top, and are not counted here."
    if not scope["batch_size_known"]:
        yield f"max_batch_size is taken as {scope['max_batch_size']}. If a flag sets it, show the flags after --."
    if scope["release"] != newest_first()[0].name:
        yield f"The cap and the variants are assumed to work as they do in {newest_first()[0].name}."
