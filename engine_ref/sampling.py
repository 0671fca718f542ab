"""From a rank's logits to tokens, with the work that each sampling variant needs and no more.

Noise is a function of the request's seed, the position and the token id. So a draw is the same in any batch, on any
number of ranks, replayed or eager, and there is no random state for a capture to disturb.
"""

from enum import IntEnum
from functools import cached_property

import torch
from torch import Tensor

from cgconfig.graphs.variants import Variant
from engine_ref.models import Model
from engine_ref.request_table import Settings
from engine_ref.rows import Rows


class Purpose(IntEnum):
    """The independent draws at one position."""

    TARGET = 0
    DRAFT = 1
    ACCEPTANCE = 2


class Sampler:
    """Samples the tokens that follow `positions`, [rows, width], from a model's `shard_logits` at them."""

    def __init__(self, model: Model, logits: Tensor, rows: Rows, positions: Tensor) -> None:
        self._head, self._kernels, self._group = model.head, model.place.kernels, model.place.group
        self._shard, self._rows, self._positions = logits, rows, positions

    @cached_property
    def settings(self) -> Settings:
        return self._rows.table.settings(self._rows.slots.expand_as(self._positions).flatten())

    @cached_property
    def logits(self) -> Tensor:
        """Over the whole vocabulary, which under tensor parallelism means gathering them."""
        return self._head.gather(self._shard)

    @cached_property
    def _cutoffs(self) -> Tensor:
        settings = self.settings
        return self._kernels.cutoffs(self.logits, settings.temperature, settings.top_k, settings.top_p, settings.min_p)

    def counters(self, purpose: Purpose) -> Tensor:
        return self._positions.flatten() * len(Purpose) + int(purpose)

    def pick(self, variant: Variant, purpose: Purpose = Purpose.TARGET) -> Tensor:
        """[rows, width] tokens. Greedy rows get their best token in every variant."""
        if variant is Variant.GREEDY:
            ids = self._kernels.argmax(self._shard)
            if self._head.sharded:
                ids = self._best_of_ranks(self._shard.gather(1, ids[:, None])[:, 0], ids + self._head.first_id)
            return ids.view_as(self._positions)
        noise = self.settings.temperature, self.settings.seed, self.counters(purpose)
        if variant is Variant.ADVANCED:
            ids = self._kernels.draw(self.logits, *noise, self._cutoffs)[1]
        else:
            ids = self._best_of_ranks(*self._kernels.draw(self._shard, *noise, first_id=self._head.first_id))
        return ids.view_as(self._positions)

    def probabilities(self) -> Tensor:
        """[rows, width, vocabulary]: what `pick` draws from."""
        flat = self._kernels.probabilities(self.logits, self.settings.temperature, self._cutoffs)
        return flat.view(*self._positions.shape, -1)

    def penalize(self) -> None:
        """Apply each request's penalties, counting at each position the tokens up to it."""
        rows, settings, logits = self._rows, self.settings, self._shard.float()
        columns = rows.history().long() - self._head.first_id
        columns = columns[:, None].expand(-1, self._positions.shape[1], -1).flatten(0, 1)
        places = rows.table.offsets[: columns.shape[1]]
        seen = (places <= self._positions.reshape(-1, 1)) & (columns >= 0) & (columns < logits.shape[1])
        columns = columns * seen

        def count(chosen: Tensor) -> Tensor:
            return torch.zeros_like(logits).scatter_add_(1, columns, chosen.float())

        emitted = count(seen & (places >= settings.prompt_length[:, None]))
        repetition = settings.repetition_penalty[:, None]
        logits = torch.where(count(seen) > 0, torch.where(logits > 0, logits / repetition, logits * repetition), logits)
        self._shard = (
            logits - emitted * settings.frequency_penalty[:, None] - (emitted > 0) * settings.presence_penalty[:, None]
        )

    def _best_of_ranks(self, scores: Tensor, ids: Tensor) -> Tensor:
        """A maximum splits over shards, so one score and id for each row is all that the ranks exchange."""
        if self._group is None or not self._head.sharded:
            return ids
        offers = self._group.all_gather(torch.stack([scores.double(), ids.double()])[None])
        return offers[:, 1].gather(0, offers[:, 0].argmax(dim=0, keepdim=True))[0].long()
