"""One token a step."""

import torch
from torch import Tensor

from cgconfig.graphs.plan import GraphPlan
from cgconfig.graphs.variants import Variant
from engine_ref.request import SamplingParams
from engine_ref.request_table import RequestTable
from engine_ref.rows import Rows, Step
from engine_ref.strategies.base import Strategy, Target


class Vanilla(Strategy):
    name = "vanilla"

    def __init__(self, plan: GraphPlan, table: RequestTable, target: Target) -> None:
        super().__init__(plan, table, target)
        rows = max(plan.batch_sizes, default=0) if Variant.ANY in plan.variants else 0
        self._logits = torch.empty((rows, target.model.head.width), dtype=target.cache.dtype, device=table.device)

    def unsupported_reason(self, params: SamplingParams) -> str | None:
        if params.has_penalties and self.plan.keys and Variant.ANY not in self.plan.variants:
            return "the graphs of enable_in_graph_sampling apply no penalties"
        return None

    def decode(self, step: Step) -> None:
        rows = Rows(self.table, step)
        logits, _ = self.run_target(rows, rows.lengths)
        if step.variant is Variant.ANY:
            self._logits[: step.rows] = logits
        else:
            self._sample(logits, rows)

    def finish(self, step: Step) -> None:
        self._sample(self._logits[: step.rows], Rows(self.table, step))

    def _sample(self, logits: Tensor, rows: Rows) -> None:
        rows.commit(self.target_sampler(logits, rows, rows.lengths).pick(rows.step.variant))
