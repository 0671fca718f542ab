"""Draft_Target: a smaller model with the same vocabulary drafts."""

from torch import Tensor

from cgconfig.graphs.plan import GraphPlan
from engine_ref.models import Decoder
from engine_ref.request_table import RequestTable
from engine_ref.rows import PromptRows, Rows
from engine_ref.strategies.base import PromptPass, Target
from engine_ref.strategies.speculative import Drafts, Speculative


class DraftTarget(Speculative):
    def __init__(self, plan: GraphPlan, table: RequestTable, target: Target, draft: Decoder) -> None:
        super().__init__(plan, table, target)
        self._draft, self._cache = draft, self.new_cache(draft)

    def prefill(self, rows: PromptRows, run_prompts: PromptPass) -> Tensor:
        self._draft.forward(rows.prompt_tokens(), rows.prompt_batch, self._cache)
        return super().prefill(rows, run_prompts)

    def propose(self, rows: Rows, drafts: Drafts) -> None:
        # Two tokens, because the draft model has not seen its own last draft, which may have been accepted.
        hidden = self._run(rows, rows.span(rows.lengths - 1, 2))[1::2].contiguous()
        for index in range(rows.step.draft_len):
            if index:
                hidden = self._run(rows, drafts.positions[:, index, None])
            drafts.pick(index, self._draft, hidden)

    def _run(self, rows: Rows, positions: Tensor) -> Tensor:
        return self._draft.forward(rows.read(positions).flatten(), rows.batch(positions), self._cache)[0]
