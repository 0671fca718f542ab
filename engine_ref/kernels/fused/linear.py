"""A matrix product for a few tokens, with the gate or the residual after it.

It only has to stream the weights. The warps of a program split the inner dimension, so there are enough programs
to fill the GPU without a second pass or atomics.
"""

from typing import NamedTuple

import triton
import triton.language as tl
from torch import Tensor

from engine_ref.kernels.fused.launch import await_inputs, ceil_div, launch, power_of_two
from engine_ref.kernels.fused.pointwise import silu_times

MAX_TOKENS = 32
CHIPS = (9, 10)
"""The major compute capabilities that have the 192 KiB of shared memory that the largest tile needs."""


class Tile(NamedTuple):
    outputs: int
    warps: int
    depth: int
    """Inputs that a warp takes at a time."""
    stages: int


def choose_tile(tokens: int, outputs: int, inputs: int) -> Tile:
    """Tuned on an H100: many programs want to be small enough to share a multiprocessor, and few want deep buffers."""
    if inputs <= 1024 or (tokens > 8 and outputs > 4096):
        return Tile(16 if tokens <= 8 else 32, 2, 128, 3)
    if tokens > 8 and outputs == 4096:
        return Tile(32, 4, 64, 5)
    return Tile(16, 4, 128, 3 if inputs <= 4096 <= outputs <= 8192 else 5)


def streaming_linear(x: Tensor, weight: Tensor, bias: Tensor | None, gated: bool, residual: Tensor | None) -> Tensor:
    tokens, (outputs, inputs) = x.shape[0], weight.shape
    out = x.new_empty(tokens, outputs // 2 if gated else outputs)
    tile = choose_tile(tokens, outputs, inputs)
    launch(
        _linear, (ceil_div(outputs, tile.outputs),),
        x.contiguous(), weight, bias, None if residual is None else residual.contiguous(), out,
        tokens, out.shape[1], inputs, gated, max(power_of_two(tokens), 8), *tile, num_warps=tile.warps,
    )  # fmt: skip
    return out


@triton.jit(do_not_specialize=["tokens"])
def _linear(
    x: tl.tensor, weight: tl.tensor, bias: tl.tensor, residual: tl.tensor, out: tl.tensor,
    tokens: tl.tensor, width: tl.tensor, inputs: tl.tensor,
    GATE: tl.constexpr, TOKENS: tl.constexpr, ROWS: tl.constexpr, WARPS: tl.constexpr, DEPTH: tl.constexpr,
    STAGES: tl.constexpr, OVERLAP: tl.constexpr,
) -> None:  # fmt: skip
    # With a gate, the tile interleaves the rows of the gate's and the up projection's weights.
    PARTS: tl.constexpr = 2 if GATE else 1
    row = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    row = tl.minimum(row // PARTS, width - 1) + row % PARTS * width
    rows = weight + row.to(tl.int64) * inputs
    if OVERLAP:  # no kernel writes the weights, so they can be on their way before the inputs are ready
        lines = rows[:, None] + tl.minimum(64 * tl.arange(0, 8), inputs - 1)[None, :]
        tl.inline_asm_elementwise("prefetch.global.L2 [$1]; mov.u32 $0, 0;", "=r,l", [lines], tl.int32, False, 1)
    await_inputs(OVERLAP)

    token = tl.arange(0, TOKENS)
    lane = tl.arange(0, WARPS)[:, None, None] * DEPTH + tl.arange(0, DEPTH)[None, None, :]
    sums = tl.zeros((WARPS, ROWS, TOKENS), tl.float32)
    for start in tl.range(0, inputs, WARPS * DEPTH, num_stages=STAGES):
        k = start + lane
        w = tl.load(rows[None, :, None] + k, k < inputs, 0.0, eviction_policy="evict_first")
        xs = tl.load(x + token[None, :, None] * inputs + k, (token[None, :, None] < tokens) & (k < inputs), 0.0)
        sums = tl.dot(w, tl.permute(xs, (0, 2, 1)), sums, input_precision="ieee")

    y = tl.trans(tl.sum(sums, 0))
    if bias is not None:
        y += tl.load(bias + row)[None, :]
    if GATE:
        gate, up = tl.split(tl.reshape(y, (TOKENS, ROWS // 2, 2)))
        y = silu_times(gate, up)
    column = tl.program_id(0) * (ROWS // PARTS) + tl.arange(0, ROWS // PARTS)[None, :]
    at, inside = token[:, None] * width + column, (token[:, None] < tokens) & (column < width)
    if residual is not None:
        y += tl.load(residual + at, inside, 0.0)
    tl.store(out + at, y, inside)
