"""How a worker's graphs serve the traffic."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from cgconfig.graphs.plan import Batch, EagerReason, GraphKey, GraphPlan
from cgconfig.graphs.variants import BATCH_KINDS, Variant
from cgconfig.traffic.iterations import StepShape
from cgconfig.traffic.mix import Mix, mix_of
from cgconfig.traffic.reading import Traffic
from cgconfig.traffic.subject import Subject


@dataclass
class Usage:
    """Steps are decode-only steps, and rows are those of the busiest rank. An estimate makes them fractional."""

    plan: GraphPlan
    traffic: Traffic
    mix: Mix
    exact: float = 0
    padded: float = 0
    padding_rows: float = 0
    eager_by_reason: dict[EagerReason, float] = field(default_factory=lambda: defaultdict(int))
    replays_by_variant: dict[Variant, float] = field(default_factory=lambda: defaultdict(int))

    @property
    def replayed(self) -> float:
        return self.exact + self.padded

    @property
    def eager(self) -> float:
        return sum(self.eager_by_reason.values())

    @property
    def has_log(self) -> bool:
        return bool(self.traffic.log.decode_steps)

    @property
    def shapes(self) -> Mapping[StepShape, int]:
        """Without a log, one step of each captured size stands in."""
        sizes = self.plan.batch_sizes or (1,)
        return self.traffic.log.decode_steps or {StepShape(size, size): 1 for size in sizes}

    @property
    def steps(self) -> int:
        return sum(self.shapes.values())

    @property
    def histogram(self) -> Counter[int]:
        """The logged steps, by their rows."""
        steps: Counter[int] = Counter()
        for shape, times in self.traffic.log.decode_steps.items():
            steps[shape.most] += times
        return steps

    @property
    def is_counted(self) -> bool:
        """Whether the replayed, padded and eager steps follow from the log alone."""
        serves_all = not self.plan.batch_sizes or self.plan.serving(BATCH_KINDS[-1]) is not None
        return self.has_log and serves_all and not self._lacks_ranks

    @property
    def unused_sizes(self) -> list[int]:
        used = {route.key.batch_size for rows in self.histogram if (route := self.plan.route(rows)).key}
        return [size for size in self.plan.batch_sizes if size not in used] if self.has_log else []

    @property
    def unused_variants(self) -> list[Variant]:
        """Those that no seen request leads to."""
        used = {self.plan.serving(kind) for kind in self.mix.admitted}
        return [variant for variant in self.plan.variants if variant not in used] if used else []

    @property
    def unused_graphs(self) -> list[GraphKey]:
        sizes, variants = set(self.unused_sizes), self.unused_variants
        return [key for key in self.plan.keys if key.batch_size in sizes or key.variant in variants]

    @property
    def assumptions(self) -> list[str]:
        return list(self._assumptions())

    def kinds_of_step(self) -> Iterator[tuple[StepShape, Variant, float]]:
        """The expected number of steps of each shape that need each variant."""
        for shape, steps in self.shapes.items():
            requests = (shape.fewest + shape.most) / 2 * self.plan.attention_dp_ranks
            for kind, chance in self.mix.chances(max(requests, 1)).items():
                yield shape, kind, steps * chance

    @property
    def _lacks_ranks(self) -> bool:
        return self.traffic.log.ranks < self.plan.attention_dp_ranks

    def _assumptions(self) -> Iterator[str]:
        ranks, by_sampling = self.plan.attention_dp_ranks, Variant.ANY not in self.plan.variants
        if not self.has_log:
            yield "Every captured batch size is equally common, since no log with decode steps was given."
        elif self._lacks_ranks:
            yield f"The other ranks' batches are like the logged ones: the log has {self.traffic.log.ranks} of {ranks}."
        if by_sampling and self.mix.admitted:
            whose = f"of all {ranks} ranks " * (ranks > 1)
            yield f"The requests {whose}in a step are independent draws from the mix, and run equally long."
            if self.mix.defaults_from_model:
                yield "Under generation_config: auto the model's defaults sample, and may add top_p or top_k."
        elif self.plan.batch_sizes and self.plan.serving(BATCH_KINDS[-1]) is None:
            yield "Every request is greedy. The log does not say: add the requests with another --traffic."


def usage_of(subject: Subject, traffic: Traffic) -> Usage:
    usage = Usage(subject.plan, traffic, mix_of(traffic.requests, subject.judged.scope))
    for shape, kind, steps in usage.kinds_of_step():
        ranks = shape if usage.plan.attention_dp_ranks > 1 else (shape.most,)
        key, reason, _, _ = usage.plan.route_ranks([Batch(rows, kind) for rows in ranks])
        if reason:
            usage.eager_by_reason[reason] += steps
        elif key:
            usage.replays_by_variant[key.variant] += steps
            usage.padding_rows += steps * (key.batch_size - shape.most)
            if key.batch_size == shape.most:
                usage.exact += steps
            else:
                usage.padded += steps
    return usage
