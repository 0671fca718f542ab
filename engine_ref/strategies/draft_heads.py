"""MTP and Eagle3. At position i a head pairs the target's state there with token i + 1, and predicts token i + 2."""

from abc import abstractmethod
from collections.abc import Sequence

import torch
from torch import Tensor

from cgconfig.graphs.plan import GraphPlan
from engine_ref.models import DraftHead
from engine_ref.request_table import PADDING_SLOT, RequestTable
from engine_ref.rows import PromptRows, Rows
from engine_ref.strategies.base import PromptPass, Target
from engine_ref.strategies.speculative import Drafts, Speculative
from engine_ref.strategies.suffix import match_suffix


class HeadDrafting(Speculative):
    def __init__(self, plan: GraphPlan, table: RequestTable, target: Target, heads: Sequence[DraftHead]) -> None:
        super().__init__(plan, table, target)
        self.heads, self.caches = heads, [self.new_cache(head) for head in heads]
        self.taps = heads[0].taps
        self._suffix_settings = self.settings.get("sa_config")
        self.reads_history |= self._suffix_settings is not None
        self._window = plan.max_draft_len + 1  # the most tokens that a step can have added
        self._states = self.new_slot_state(2 * self._window, heads[0].config.hidden_size, dtype=target.cache.dtype)
        """A ring of each request's latest states: one window of accepted tokens, and one of drafts."""

    @abstractmethod
    def run_heads(self, rows: Rows, drafts: Drafts) -> None: ...

    def prefill(self, rows: PromptRows, run_prompts: PromptPass) -> Tensor:
        states = self.heads[0].project(super().prefill(rows, run_prompts))
        for head, cache in zip(self.heads, self.caches, strict=True):
            head.forward(rows.prompt_tokens(shift=1), states, rows.prompt_batch, cache)
        back = self.table.offsets[: self._window]
        indices = rows.last_indices[:, None] - back
        slots = torch.where(indices >= rows.first_indices[:, None], rows.slots, PADDING_SLOT)
        self.store(slots, rows.lengths - back, states[indices.clamp(min=0)])
        return states

    def propose(self, rows: Rows, drafts: Drafts) -> None:
        self.run_heads(rows, drafts)
        if self._suffix_settings is not None and rows.step.draft_len:
            lengths, tokens = match_suffix(rows.history(), rows.lengths, rows.step.draft_len)
            matched = lengths >= self._suffix_settings["threshold"]
            rows.write(drafts.positions[:, 1:], torch.where(matched, tokens, drafts.tokens()))

    def remember(self, rows: Rows, positions: Tensor, features: Tensor) -> None:
        self.store(rows.slots, positions, self.heads[0].project(features))

    def store(self, slots: Tensor, positions: Tensor, states: Tensor) -> None:
        self._states[slots, positions % self._states.shape[1]] = states.view(*positions.shape, -1)

    def catch_up(self, rows: Rows, index: int) -> Tensor:
        """Run head `index` over the latest true states, replacing its guesses, and over `index` drafts after them."""
        first = (rows.lengths - self._window).clamp(min=0)
        positions = rows.span(first, self._window + index)
        states = self._states[rows.slots, positions % self._states.shape[1]].flatten(0, 1)
        tokens = rows.read(positions + 1).flatten()
        states = self.heads[index].forward(tokens, states, rows.batch(positions), self.caches[index])
        newest = rows.lengths - first + (index - 1)
        return states.view(*positions.shape, -1).take_along_dim(newest[..., None], dim=1)[:, 0]


class RecurrentHead(HeadDrafting):
    """Eagle3 and MTP-Eagle: one head, fed its own output."""

    def run_heads(self, rows: Rows, drafts: Drafts) -> None:
        head, state = self.heads[0], self.catch_up(rows, 0)
        for index in range(rows.step.draft_len):
            tokens = drafts.pick(index, head, state)
            if index + 1 < rows.step.draft_len:
                state = head.forward(tokens, state, rows.batch(drafts.positions[:, index, None]), self.caches[0])


class ChainedHeads(HeadDrafting):
    """Vanilla MTP: a module for each draft, each with its own KV, each seeing the drafts before its own."""

    def run_heads(self, rows: Rows, drafts: Drafts) -> None:
        for index, head in enumerate(self.heads):
            state = self.catch_up(rows, index)
            if index < rows.step.draft_len:
                drafts.pick(index, head, state)
                self.store(rows.slots, drafts.positions[:, index, None], state)
