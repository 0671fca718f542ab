"""The projection to logits: sharded by token id, and perhaps over only part of the vocabulary."""

import math
from pathlib import Path

import torch
from torch import Tensor

from engine_ref.models.checkpoint import open_tensors
from engine_ref.models.config import CheckpointError
from engine_ref.models.placement import Placement, Share


def read_vocabulary(path: str | Path) -> Tensor:
    """The token ids of a reduced vocabulary, from a file like Edge-LLM's vocab_map.safetensors."""
    tables: list[Tensor] = [tensor[...] for tensor in open_tensors(Path(path)).values()]
    if len(tables) != 1:
        raise CheckpointError(f"{path} must hold one tensor of token ids, and holds {len(tables)}")
    return tables[0]


def token_range(place: Placement, vocab_size: int) -> slice:
    """The token ids that this rank scores: all of them, unless they divide evenly among the ranks."""
    share = place.attention_share
    return (Share() if vocab_size % share.parts else share).of(vocab_size)


def select_tokens(token_ids: Tensor, place: Placement, vocab_size: int) -> Tensor:
    """The indices of those `token_ids` that this rank scores."""
    if token_ids.ndim != 1 or token_ids.is_floating_point() or not 0 < len(token_ids) == len(set(token_ids.tolist())):
        raise CheckpointError("a vocabulary map must be a list of distinct integers")
    if token_ids.min() < 0 or token_ids.max() >= vocab_size:
        raise CheckpointError(f"a vocabulary map has token ids outside the model's {vocab_size}")
    mine = token_range(place, vocab_size)
    return torch.nonzero((token_ids >= mine.start) & (token_ids < mine.stop))[:, 0]


class LmHead:
    """Row i of `weight` scores `token_ids[i]`; without them, the rows are this rank's whole `token_range`.

    Logits are always laid out by the target's token ids, with -inf for tokens that have no row.
    """

    def __init__(self, weight: Tensor, place: Placement, vocab_size: int, token_ids: Tensor | None = None) -> None:
        mine = token_range(place, vocab_size)
        self.weight, self.place = weight, place
        self.first_id: int = mine.start
        self.width: int = mine.stop - mine.start
        self.sharded = self.width < vocab_size
        self.columns = None if token_ids is None else (token_ids - self.first_id).to(place.device, torch.int64)

    def shard_logits(self, hidden: Tensor) -> Tensor:
        logits = self.place.kernels.linear(hidden, self.weight)
        if self.columns is None:
            return logits
        return logits.new_full((hidden.shape[0], self.width), -math.inf).index_copy_(1, self.columns, logits)

    def gather(self, shard: Tensor) -> Tensor:
        group = self.place.group
        if group is None or not self.sharded:
            return shard
        return group.all_gather(shard).view(group.size, *shard.shape).transpose(0, 1).flatten(1)
