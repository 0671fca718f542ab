"""Where a model runs, and how it is split among ranks."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import torch
from torch import Tensor

from engine_ref.kernels import Kernels


class Collectives(Protocol):
    @property
    def rank(self) -> int: ...

    @property
    def size(self) -> int: ...

    def all_reduce(self, x: Tensor, /) -> Tensor:
        """The sum over the ranks. It may overwrite `x`."""

    def all_gather(self, x: Tensor, /) -> Tensor:
        """Every rank's rows, in rank order."""

    def reduce_scatter(self, x: Tensor, /) -> Tensor:
        """This rank's share of the rows of the sum."""


class Share(NamedTuple):
    """One of several equal parts."""

    part: int = 0
    parts: int = 1

    def of(self, length: int) -> slice:
        return slice(length * self.part // self.parts, length * (self.part + 1) // self.parts)


@dataclass(frozen=True)
class Placement:
    device: torch.device
    dtype: torch.dtype
    kernels: Kernels
    group: Collectives | None = None
    attention_dp: bool = False
    """Each rank has its own tokens, and whole attention and LM head. Only the MLP is split."""

    @property
    def mlp_share(self) -> Share:
        return Share(self.group.rank, self.group.size) if self.group else Share()

    @property
    def attention_share(self) -> Share:
        return Share() if self.attention_dp else self.mlp_share
