"""The tensor operations of a step: plain torch everywhere, Triton on a GPU."""

from collections.abc import Sequence
from importlib.util import find_spec

import torch

from engine_ref.kernels.plain import Kernels
from engine_ref.kernels.types import GREEDY_TEMPERATURE, Norm, TokenBatch

__all__ = ["GREEDY_TEMPERATURE", "Kernels", "Norm", "TokenBatch", "select_kernels"]


def select_kernels(device: torch.device | str, name: str | None = None, capture_sizes: Sequence[int] = ()) -> Kernels:
    """The kernels called `name`: by default Triton's on a GPU and torch's elsewhere."""
    if name not in (None, "torch", "triton"):
        raise ValueError(f"unknown kernels {name!r}: choose torch or triton")
    device = torch.device(device)
    if name == "torch" or (name is None and (device.type != "cuda" or not find_spec("triton"))):
        return Kernels(device)
    if device.type != "cuda":
        raise ValueError(f"the triton kernels need a CUDA device, not {device}")
    from engine_ref.kernels.fused import TritonKernels  # Triton is not available on every platform

    return TritonKernels(device, capture_sizes)
