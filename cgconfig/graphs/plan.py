"""The decode graphs of one worker, and the route of a batch through them."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from cgconfig.graphs.variants import Variant, classify_batch, serving_variant


class GraphKey(NamedTuple):
    batch_size: int
    variant: Variant


class EagerReason(StrEnum):
    NO_GRAPHS = "no graphs are captured"
    TOO_LARGE = "the batch is above the largest captured size"
    SIZE_NOT_CAPTURED = "the batch size is not captured and padding is off"
    DRAFT_LENGTH = "the next captured size has another draft length"
    VARIANT_NOT_CAPTURED = "no captured variant serves the batch"
    RANKS_DIFFER = "the ranks' batch sizes differ and padding is off"


class Batch(NamedTuple):
    """One rank's decode batch, before padding."""

    rows: int
    needs: Variant = Variant.GREEDY


class Route(NamedTuple):
    """How a step runs: it replays `key`, or it runs eagerly for `reason`."""

    key: GraphKey | None
    reason: EagerReason | None
    needs: Variant
    draft_len: int


@dataclass(frozen=True)
class GraphPlan:
    batch_sizes: tuple[int, ...]
    """Ascending, without repeats, after the runtime cap."""
    variants: tuple[Variant, ...]
    padding: bool
    batch_limit: int
    """The most rows that a decode step can hold."""
    max_draft_len: int = 0
    draft_len_schedule: Mapping[int, int] | None = None
    default_variants: tuple[Variant, ...] = ()
    """What would be captured if `sampling_variants` were left out."""
    possible_variants: tuple[Variant, ...] = ()
    """Also captured if the model and the GPU, which were not given, support them."""
    idle_variants: tuple[Variant, ...] = ()
    """Captured by default, although no batch replays them."""
    copies: int = 1
    """Graphs for each size and variant: LoRA, sparse attention and NGram can each double them."""
    attention_dp_ranks: int = 1
    """How many ranks must agree on each step."""
    prefill_sizes: tuple[int, ...] = ()
    """Token counts, ascending, whose prefill graphs come on top. Empty too if a placeholder hides them."""
    caveats: tuple[str, ...] = ()
    name: str = ""
    release: str = ""
    role: str | None = None
    config: Mapping[str, Any] = field(default_factory=dict, repr=False, compare=False)
    """The resolved config with the start-up overrides applied, such as AUTO becoming SA."""

    @property
    def keys(self) -> tuple[GraphKey, ...]:
        return tuple(GraphKey(size, variant) for variant in self.variants for size in self.batch_sizes)

    @property
    def graphs_per_rank(self) -> int:
        return len(self.batch_sizes) * len(self.variants) * self.copies

    def draft_len(self, rows: int) -> int:
        """Draft tokens for each row of a step with this many rows."""
        if not self.draft_len_schedule:
            return self.max_draft_len
        bound = min((bound for bound in self.draft_len_schedule if bound >= rows), default=None)
        # Vanilla MTP lowers max_draft_len to its layer count after the schedule was checked against it.
        return 0 if bound is None else min(self.draft_len_schedule[bound], self.max_draft_len)

    def serving(self, needs: Variant, by_default: bool = False) -> Variant | None:
        """The variant that a kind of batch replays, or would replay if `sampling_variants` were left out."""
        captured = self.default_variants if by_default else self.variants
        return serving_variant(needs, [variant for variant in captured if variant not in self.idle_variants])

    def route(self, rows: int, needs: Variant = Variant.GREEDY) -> Route:
        """The route of a decode-only batch."""
        draft_len = self.draft_len(rows)
        index = bisect_left(self.batch_sizes, rows)
        if not self.batch_sizes:
            reason = EagerReason.NO_GRAPHS
        elif index == len(self.batch_sizes):
            reason = EagerReason.TOO_LARGE
        elif (size := self.batch_sizes[index]) != rows and not self.padding:
            reason = EagerReason.SIZE_NOT_CAPTURED
        elif self.draft_len(size) != draft_len:
            reason = EagerReason.DRAFT_LENGTH
        elif (variant := self.serving(needs)) is None:
            reason = EagerReason.VARIANT_NOT_CAPTURED
        else:
            return Route(GraphKey(size, variant), None, needs, draft_len)
        return Route(None, reason, needs, draft_len)

    def route_ranks(self, batches: Sequence[Batch]) -> Route:
        """The one route that all attention-DP ranks take. An idle rank runs one greedy dummy row."""
        rows = {max(batch.rows, 1) for batch in batches}
        route = self.route(max(rows), classify_batch(batch.needs for batch in batches))
        if route.key and len(rows) > 1 and not self.padding:
            return route._replace(key=None, reason=EagerReason.RANKS_DIFFER)
        return route
