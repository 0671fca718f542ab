"""The target's pass over prompts, padded to a bucket of tokens on static buffers, so that a graph can hold it."""

import torch
from torch import Tensor

from engine_ref.kernels import TokenBatch
from engine_ref.strategies import Strategy

MOST_PROMPTS = 32
"""Attention launches programs for each of a graph's rows, used or not."""


class PaddedPrefill:
    def __init__(self, strategy: Strategy) -> None:
        self._strategy, (model, cache) = strategy, strategy.target
        # Under attention DP the ranks would have to agree on a bucket, and torch's attention pays for all the padding.
        eager = model.place.attention_dp or model.place.kernels.reads_whole_page_table
        self.buckets = () if eager else strategy.plan.prefill_sizes
        most, width = max(self.buckets, default=0), model.config.hidden_size
        rows = min(MOST_PROMPTS, strategy.table.layout.slots) + 1  # the last owns the padding, and has no KV
        self._tokens, self._positions, self._slots = (cache.new_zeros(most, dtype=torch.int64) for _ in range(3))
        self._kv_lens, self._starts = (cache.new_zeros(size, dtype=torch.int64) for size in (rows, rows + 1))
        self._page_table = cache.new_zeros(rows, strategy.table.layout.max_pages, dtype=torch.int32)
        self._hidden = cache.new_empty(most, width)
        self._features = cache.new_empty(most, width * len(strategy.taps)) if strategy.taps else self._hidden

    def bucket_for(self, batch: TokenBatch) -> int | None:
        fits = batch.rows < len(self._kv_lens)
        return next((size for size in self.buckets if fits and size >= len(batch.positions)), None)

    def clear(self, bucket: int, used: int = 0) -> None:
        """Make all but the first `used` tokens padding."""
        self._slots.fill_(-1)
        self._kv_lens.zero_()
        self._starts[:-1].fill_(used)
        self._starts[-1:].fill_(bucket)

    def load(self, bucket: int, tokens: Tensor, batch: TokenBatch) -> None:
        assert batch.query_starts is not None
        count, (rows, pages) = len(tokens), batch.page_table.shape
        self.clear(bucket, count)
        self._tokens[:count], self._positions[:count], self._slots[:count] = tokens, batch.positions, batch.slots
        self._kv_lens[:rows], self._starts[: rows + 1] = batch.kv_lens, batch.query_starts
        self._page_table[:rows, :pages] = batch.page_table

    def run(self, bucket: int) -> None:
        positions, slots = self._positions[:bucket], self._slots[:bucket]
        batch = TokenBatch(positions, slots, self._page_table, self._kv_lens, self._starts, max_query_len=bucket)
        self._hidden[:bucket], self._features[:bucket] = self._strategy.run_prompts(self._tokens[:bucket], batch)

    def results(self, count: int) -> tuple[Tensor, Tensor]:
        """Valid until the next prefill."""
        return self._hidden[:count], self._features[:count]
