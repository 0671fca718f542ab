"""A step's view of the request table. Nothing in a decode step reads a tensor on the host."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor

from cgconfig.graphs.variants import Variant
from engine_ref.kernels import TokenBatch
from engine_ref.request_table import PADDING_SLOT, RequestTable


class Step(NamedTuple):
    """All that the host decides about a step, and so all that a graph freezes."""

    rows: int
    variant: Variant
    draft_len: int
    pages: int
    penalties: bool = False
    busiest_rank: int = 0
    """In an eager step under attention DP, the most rows of any rank; in a prefill, the most tokens."""


class Rows:
    def __init__(self, table: RequestTable, step: Step) -> None:
        self.table, self.step = table, step
        self.slots = table.row_slots[: step.rows, None]
        self.lengths = table.lengths[self.slots]
        """[rows, 1], like `slots`, so that it broadcasts over a row's positions."""
        self.live = self.slots != PADDING_SLOT
        self._page_table: Tensor | None = None

    @property
    def page_table(self) -> Tensor:
        if self._page_table is None:
            self._page_table = self.table.page_table[self.slots[:, 0], : self.step.pages]
        return self._page_table

    def span(self, first: Tensor, width: int) -> Tensor:
        """[rows, width] consecutive positions."""
        return first + self.table.offsets[:width] if width > 1 else first

    def read(self, positions: Tensor) -> Tensor:
        return self.table.tokens[self.slots, positions]

    def write(self, positions: Tensor, tokens: Tensor) -> None:
        self.table.tokens[self.slots, positions] = tokens.int()

    def history(self) -> Tensor:
        """Each row's tokens, followed by leftovers."""
        return self.table.tokens[self.slots[:, 0], : self.step.pages * self.table.layout.page_size]

    def batch(self, positions: Tensor) -> TokenBatch:
        """A forward pass over a span of each row."""
        return TokenBatch(
            positions.flatten(),
            self._cache_slots(self.slots, positions, self.live).flatten(),
            self.page_table,
            ((positions[:, -1:] + 1) * self.live).flatten(),
            padded_tokens=self.step.busiest_rank * positions.shape[1],
        )

    def commit(self, tokens: Tensor, counts: Tensor | None = None) -> None:
        """Append the first `counts` of each row's tokens (by default, one) and leave them for the host."""
        counts = self.live if counts is None else counts * self.live
        self.write(self.span(self.lengths + 1, tokens.shape[1]), tokens)
        self.table.lengths[self.slots] = self.lengths + counts
        self.table.results[: self.step.rows, : 1 + tokens.shape[1]] = torch.cat([counts, tokens], dim=1)

    def _cache_slots(self, slots: Tensor, positions: Tensor, live: Tensor) -> Tensor:
        size = self.table.layout.page_size
        pages = self.table.page_table[slots, positions // size]
        return torch.where(live, (positions % size).add(pages, alpha=size), -1)


class PromptRows(Rows):
    """Rows that each prefill a chunk of their prompt. `lengths` is the position of the chunk's last token."""

    def __init__(self, table: RequestTable, step: Step, bounds: Sequence[tuple[int, int]]) -> None:
        super().__init__(table, step)
        query_starts = list(accumulate((end - start for start, end in bounds), initial=0))
        uploaded = table.upload([*query_starts, *(end for _, end in bounds)])
        starts, ends = uploaded[: step.rows + 1], uploaded[step.rows + 1 :]
        self.lengths = torch.where(self.live, ends[:, None] - 1, self.lengths)
        self.first_indices, self.last_indices = starts[:-1], starts[1:] - 1
        """Where each row's chunk lies among all the step's tokens."""
        row = torch.repeat_interleave(starts.diff(), output_size=query_starts[-1])
        positions = torch.arange(len(row), device=table.device) + (ends - starts[1:])[row]
        self._token_slots = self.slots[row, 0]
        self.prompt_batch = TokenBatch(
            positions,
            self._cache_slots(self._token_slots, positions, self.live[row, 0]),
            self.page_table,
            ends * self.live[:, 0],
            query_starts=starts,
            max_query_len=max(end - start for start, end in bounds),
            padded_tokens=step.busiest_rank,
        )

    def prompt_tokens(self, shift: int = 0) -> Tensor:
        return self.table.tokens[self._token_slots, self.prompt_batch.positions + shift]
