"""What the kernels are told about a forward pass."""

from dataclasses import dataclass
from typing import NamedTuple

from torch import Tensor

GREEDY_TEMPERATURE = 1e-4
"""A row with a lower temperature takes its best token."""


class Norm(NamedTuple):
    """An RMS norm."""

    weight: Tensor
    eps: float


@dataclass(frozen=True)
class TokenBatch:
    """Where the tokens of a forward pass sit in their requests and in the paged KV cache."""

    positions: Tensor
    """[tokens]"""
    slots: Tensor
    """[tokens]: page * page size + offset, or -1 to write nothing."""
    page_table: Tensor
    """[rows, pages]"""
    kv_lens: Tensor
    """[rows]: cached tokens, these included. A row's queries are its last tokens; a padding row has 0."""
    query_starts: Tensor | None = None
    """[rows + 1]: where each row's tokens start, if the rows differ in length."""
    max_query_len: int = 0
    """Needed with `query_starts`."""
    padded_tokens: int = 0
    """Under attention DP, the most tokens that any rank has, if the ranks differ."""

    @property
    def rows(self) -> int:
        return self.kv_lens.shape[0]

    @property
    def longest_query(self) -> int:
        return self.positions.shape[0] // self.rows if self.query_starts is None else self.max_query_len
