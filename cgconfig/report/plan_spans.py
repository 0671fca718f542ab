"""A plan's batch sizes, in stretches that run alike."""

from itertools import pairwise
from typing import NamedTuple

from cgconfig.graphs.plan import EagerReason, GraphPlan


class Span(NamedTuple):
    first: int
    last: int
    graph: int | None
    """The size that these batches replay."""
    reason: EagerReason | None

    @property
    def runs(self) -> str:
        return "eager" if self.graph is None else "replay" if self.graph == self.last else "pad"


def spans(plan: GraphPlan, largest: int) -> list[Span]:
    """For a batch whose sampling variant is captured. A captured size is always a stretch of its own."""
    bounds = {*plan.batch_sizes, *(size - 1 for size in plan.batch_sizes), *(plan.draft_len_schedule or ()), largest}
    found: list[Span] = []
    for below, last in pairwise([0, *sorted(bound for bound in bounds if 0 < bound <= largest)]):
        key, reason, _, _ = plan.route(last)
        first = found.pop().first if reason and found and found[-1].reason is reason else below + 1
        found.append(Span(first, last, key.batch_size if key else None, reason))
    return found
