"""A matrix product for a few tokens, with the norm before it and the gate or residual after it.

It only has to stream the weights. The warps of a program split the inner dimension, so there are enough programs
to fill the GPU without a second pass or atomics.
"""

from typing import NamedTuple

import triton
import triton.language as tl
from torch import Tensor

from engine_ref.kernels.fused.launch import await_inputs, launch
from engine_ref.kernels.fused.pointwise import silu_times
from engine_ref.kernels.types import Norm

MAX_TOKENS = 8


class Tile(NamedTuple):
    outputs: int
    warps: int
    depth: int
    """Inputs that a warp takes at a time."""
    stages: int
    prefetch: int
    """Inputs whose weights are fetched into L2 while the previous kernel still runs."""


def choose_tile(tokens: int, outputs: int, inputs: int) -> Tile:
    return Tile(16 if outputs < 4096 else 32, 4, 64, 4, 1024)


def streaming_linear(
    x: Tensor, weight: Tensor, bias: Tensor | None, norm: Norm | None, gated: bool, residual: Tensor | None
) -> Tensor:
    tokens, (outputs, inputs) = x.shape[0], weight.shape
    out = x.new_empty(tokens, outputs // 2 if gated else outputs)
    tile = choose_tile(tokens, outputs, inputs)
    gain, eps = norm or (None, 0.0)
    launch(
        _linear, (triton.cdiv(outputs, tile.outputs),),
        x.contiguous(), weight, bias, gain, None if residual is None else residual.contiguous(), out,
        eps, tokens, out.shape[1], inputs, min(tile.prefetch, inputs),
        gated, max(triton.next_power_of_2(tokens), 8), tile.outputs, tile.warps, tile.depth, tile.stages,
        num_warps=tile.warps,
    )  # fmt: skip
    return out


@triton.jit(do_not_specialize=["tokens", "prefetch"])
def _linear(
    x: tl.tensor, weight: tl.tensor, bias: tl.tensor, gain: tl.tensor, residual: tl.tensor, out: tl.tensor,
    eps: tl.tensor, tokens: tl.tensor, width: tl.tensor, inputs: tl.tensor, prefetch: tl.tensor,
    GATE: tl.constexpr, TOKENS: tl.constexpr, ROWS: tl.constexpr, WARPS: tl.constexpr, DEPTH: tl.constexpr,
    STAGES: tl.constexpr, OVERLAP: tl.constexpr,
) -> None:  # fmt: skip
    # With a gate, the tile interleaves the rows of the gate's and the up projection's weights.
    PARTS: tl.constexpr = 2 if GATE else 1
    row = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    row = tl.minimum(row // PARTS, width - 1) + row % PARTS * width
    rows = weight + row.to(tl.int64) * inputs
    if OVERLAP:
        for start in range(0, prefetch, 512):
            lines = rows[:, None] + tl.minimum(start + 64 * tl.arange(0, 8), inputs - 1)[None, :]
            tl.inline_asm_elementwise("prefetch.global.L2 [$1]; mov.u32 $0, 0;", "=r,l", [lines], tl.int32, False, 1)
    await_inputs(OVERLAP)

    token = tl.arange(0, TOKENS)
    lane = tl.arange(0, WARPS)[:, None, None] * DEPTH + tl.arange(0, DEPTH)[None, None, :]
    sums = tl.zeros((WARPS, ROWS, TOKENS), tl.float32)
    squares = tl.zeros((WARPS, TOKENS, DEPTH), tl.float32)
    for start in tl.range(0, inputs, WARPS * DEPTH, num_stages=STAGES):
        k = start + lane
        w = tl.load(rows[None, :, None] + k, k < inputs, 0.0, eviction_policy="evict_first")
        xs = tl.load(x + token[None, :, None] * inputs + k, (token[None, :, None] < tokens) & (k < inputs), 0.0)
        if gain is not None:
            squares += xs.to(tl.float32) * xs.to(tl.float32)
            xs *= tl.load(gain + k, k < inputs, 0.0)
        sums = tl.dot(w, tl.permute(xs, (0, 2, 1)), sums, input_precision="ieee")

    y = tl.trans(tl.sum(sums, 0))
    if gain is not None:
        y *= tl.rsqrt(tl.sum(tl.sum(squares, 2), 0) / inputs + eps)[:, None]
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
