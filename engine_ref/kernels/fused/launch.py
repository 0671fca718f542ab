"""Launching kernels so that each starts while the one before it ends (programmatic dependent launch)."""

from functools import cache
from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor
from triton.language.extra.cuda import gdc_launch_dependents, gdc_wait


# Triton's own cdiv and next_power_of_2 take microseconds each, which an eager prefill pays in every layer.
def ceil_div(size: int, block: int) -> int:
    return -(-size // block)


def power_of_two(size: int) -> int:
    """The smallest that is at least `size`."""
    return 1 << max(size - 1, 0).bit_length()


@cache
def _can_overlap(device: torch.device) -> bool:
    return device.type == "cuda" and torch.version.hip is None and torch.cuda.get_device_capability(device) >= (9, 0)


def launch(kernel: Any, grid: tuple[int, ...], first: Tensor, *arguments: object, **options: object) -> None:
    overlap = _can_overlap(first.device)
    kernel[grid](first, *arguments, OVERLAP=overlap, launch_pdl=overlap, **options)


@triton.jit
def await_inputs(OVERLAP: tl.constexpr) -> None:
    """Every kernel calls this before it touches memory that another kernel writes or reads."""
    if OVERLAP:
        gdc_wait()
        gdc_launch_dependents()
