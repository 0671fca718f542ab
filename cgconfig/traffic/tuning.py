"""The graph settings that suit the traffic, checked by the rules and written into the file's text."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from cgconfig.api import with_config
from cgconfig.editing.draft import Draft
from cgconfig.editing.layout import Refused
from cgconfig.editing.saving import save
from cgconfig.editing.section import with_section
from cgconfig.findings import Report, UsageError
from cgconfig.graphs.plan import GraphPlan
from cgconfig.graphs.variants import BATCH_KINDS, Variant, serving_variant
from cgconfig.judging.files import Outcome
from cgconfig.judging.options import Options
from cgconfig.judging.paths import STDIN, Input
from cgconfig.judging.planned import plans_of
from cgconfig.judging.settings import SettingsFinder
from cgconfig.judging.worker import Judged, judge_worker
from cgconfig.keypaths import lookup
from cgconfig.releases import Release, parse_release
from cgconfig.traffic.reading import Traffic
from cgconfig.traffic.sizes import best_sizes, doubling_gaps, with_spares
from cgconfig.traffic.subject import Subject, choose_subject
from cgconfig.traffic.usage import Usage, usage_of
from cgconfig.wording import count

LEAST_SHARE = 0.01
_SECTION = "cuda_graph_config"


@dataclass
class Tuning:
    before: Usage
    after: Usage
    section: dict[str, Any]
    """The whole new cuda_graph_config."""
    notes: list[str]
    original: Draft
    edited: Draft | None
    obstacle: str = ""
    """Why the section cannot be written into the file, if `edited` is None."""

    @property
    def changed(self) -> bool:
        return self.edited is None or self.edited.data != self.original.data

    def write(self) -> None:
        if self.edited is None or self.original.file == STDIN:
            raise UsageError(f"{self.original.file} was not changed: {self.obstacle or 'it is no file'}")
        if self.changed:
            save(self.original.file, self.original.data, self.edited.data)


def tune_file(file: str, traffic: Traffic, options: Options, max_graphs: int | None, worker: str | None) -> Tuning:
    file = STDIN if file == "-" else file
    settings = SettingsFinder(options.isolated).for_file(file)
    draft = Draft(Input(file, True, settings).read(), file, options, settings, named=True)
    with_config(draft.outcome.report).raise_for_errors()  # or the result would not pass either
    return _Tuner(draft, choose_subject(draft.outcome, worker), traffic).tune(max_graphs)


def best_variants(usage: Usage) -> list[Variant]:
    """Those of the supported ones that earn their graphs, and advanced for any seen request that they leave out."""
    steps: dict[Variant | None, float] = defaultdict(float)
    for _, kind, expected in usage.kinds_of_step():
        steps[usage.plan.serving(kind, by_default=True)] += expected
    chosen = {kind for kind in BATCH_KINDS if round(steps[kind] / usage.steps, 12) >= LEAST_SHARE}
    if any(serving_variant(kind, chosen) is None for kind in usage.mix.admitted):
        chosen.add(Variant.ADVANCED)
    return [kind for kind in BATCH_KINDS if kind in chosen]


class _Tuner:
    def __init__(self, draft: Draft, subject: Subject, traffic: Traffic) -> None:
        self.draft, self.subject, self.plan = draft, subject, subject.plan
        self.usage = usage_of(subject, traffic)
        self.notes: list[str] = []

    def tune(self, max_graphs: int | None) -> Tuning:
        if not self.plan.variants or self.plan.batch_limit < 1:
            raise UsageError("this worker has no decode graphs to tune: see cgconfig plan")
        section = dict(self.subject.judged.worker.values.get(_SECTION) or {})
        variants = self._choose_variants(section)
        sizes = self._choose_sizes(section, len(variants) * self.plan.copies, max_graphs)
        tuned = self._tuned(section)
        if list(tuned.plan.batch_sizes) != sizes or set(tuned.plan.variants) != set(variants):
            raise UsageError(f"a flag overrules the file's {_SECTION}: move that setting into the file")
        result = Tuning(self.usage, usage_of(tuned, self.usage.traffic), section, self.notes, self.draft, None)
        try:
            result.edited = with_section(self.draft, self.subject.number, _SECTION, section)
        except Refused as refusal:
            result.obstacle = str(refusal)
        return result

    def _choose_variants(self, section: dict[str, Any]) -> list[Variant]:
        current = list(self.plan.variants)
        if Variant.ANY in current:
            return current
        if not self.usage.mix.admitted:
            self.notes.append("The variants stay as they are, since no request that this worker admits was given.")
            return current
        chosen = best_variants(self.usage)
        listed = {"sampling_variants": [variant.value for variant in chosen]}
        # A candidate lets the keys of the next release pass, so its own release line is asked.
        release = parse_release(self.subject.verdict.release.name)
        if errors := self._new_errors(self._judged(section | listed, release), self._judged(section, release)):
            self.notes.append(f"The variants stay as they are, since {release.name} would refuse a list: {errors[0]}.")
            return current
        if set(section.get("sampling_variants") or ()) != set(chosen):
            section |= listed
        third = Variant.TEMPERATURE_ONLY
        unconfirmed = third in (*current, *self.plan.possible_variants) and third not in self.plan.default_variants
        if unconfirmed and self.usage.mix.admitted[third]:
            self.notes.append(f"{third} is listed only when --model and --gpu show that it is supported.")
        return chosen

    def _choose_sizes(self, section: dict[str, Any], graphs_per_size: int, max_graphs: int | None) -> list[int]:
        if not self.usage.has_log:
            if max_graphs is not None and len(self.plan.batch_sizes) * graphs_per_size > max_graphs:
                raise UsageError(f"staying within {count(max_graphs, 'graph')} takes fewer sizes: add an iteration log")
            self.notes.append("The batch sizes stay as they are, since no log with decode steps was given.")
            return list(self.plan.batch_sizes)
        required = _required_sizes(self.plan)
        budget = self.plan.graphs_per_rank if max_graphs is None else max_graphs
        if (most_sizes := budget // graphs_per_size) < len(required):
            least = len(required) * graphs_per_size
            raise UsageError(
                f"this worker needs at least {count(least, 'graph')} to cover its batches: raise --max-graphs"
            )
        sizes = with_spares(best_sizes(self.usage.histogram, most_sizes, required), most_sizes)
        section |= {"enable_padding": True, "batch_sizes": sizes}
        if "max_batch_size" in section and (section["max_batch_size"] != sizes[-1] or self._errors_with(section)):
            del section["max_batch_size"]
        if gaps := doubling_gaps(sizes):
            rows, size = max(gaps, key=lambda gap: gap[1] - gap[0])
            self.notes.append(
                f"If the traffic shifts, a batch of {rows} pads to {size}. More --max-graphs narrow that."
            )
        return sizes

    def _tuned(self, section: dict[str, Any]) -> Subject:
        if errors := self._errors_with(section):
            raise UsageError(f"the tuned config would be refused: {errors[0]}")
        judged = self._judged(section, self.subject.verdict.release)
        report = Report(checked=self.draft.outcome.report.checked)
        plan = plans_of(Outcome(report, (self.subject.verdict._replace(workers=[judged]),)))[0]
        return self.subject._replace(plan=plan, judged=judged)

    def _judged(self, section: dict[str, Any], release: Release) -> Judged:
        worker = self.subject.judged.worker
        worker = worker._replace(values=worker.values | {_SECTION: section})
        return judge_worker(worker, release, self.draft.options, self.draft.settings)

    def _errors_with(self, section: dict[str, Any]) -> list[str]:
        return self._new_errors(self._judged(section, self.subject.verdict.release), self.subject.judged)

    @staticmethod
    def _new_errors(after: Judged, before: Judged) -> list[str]:
        known = {(hit.rule, hit.at) for hit in before.hits}
        return [hit.message for hit in after.hits if hit.severity == "error" and (hit.rule, hit.at) not in known]


def _required_sizes(plan: GraphPlan) -> set[int]:
    """The batch limit, and the bounds of a draft-length schedule, which the engine would add."""
    schedule = lookup(plan.config, ("speculative_config", "draft_len_schedule")) or ()
    return {plan.batch_limit, *(bound for bound in schedule if 0 < bound < plan.batch_limit)}
