"""The passes between the matrix products: norm, gated activation, and RoPE with the KV write."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from engine_ref.kernels.fused.launch import await_inputs, ceil_div, launch, power_of_two
from engine_ref.kernels.types import Norm, TokenBatch

GATE_BLOCK = 1024
HEADS_PER_PROGRAM = 8


def rms_norm(x: Tensor, norm: Norm) -> Tensor:
    x, size = x.contiguous(), x.shape[-1]
    out, block = torch.empty_like(x), power_of_two(size)
    warps = min(max(block // 256, 1), 8)
    launch(_rms_norm, (x.numel() // size,), x, norm.weight, out, norm.eps, size, block, num_warps=warps)
    return out


@triton.jit
def _rms_norm(
    x: tl.tensor, weight: tl.tensor, out: tl.tensor, eps: tl.tensor,
    SIZE: tl.constexpr, BLOCK: tl.constexpr, OVERLAP: tl.constexpr,
) -> None:  # fmt: skip
    column = tl.arange(0, BLOCK)
    at = tl.program_id(0).to(tl.int64) * SIZE + column
    gain = tl.load(weight + column, column < SIZE).to(tl.float32)
    await_inputs(OVERLAP)
    row = tl.load(x + at, column < SIZE, 0.0).to(tl.float32)
    tl.store(out + at, row * tl.rsqrt(tl.sum(row * row) / SIZE + eps) * gain, column < SIZE)


def silu_gate(x: Tensor) -> Tensor:
    out = x.new_empty(x.shape[0], x.shape[1] // 2)
    launch(_silu_gate, (x.shape[0], ceil_div(out.shape[1], GATE_BLOCK)), x.contiguous(), out, out.shape[1], GATE_BLOCK)
    return out


@triton.jit
def silu_times(gate: tl.tensor, up: tl.tensor) -> tl.tensor:
    return gate * tl.sigmoid(gate) * up


@triton.jit
def _silu_gate(x: tl.tensor, out: tl.tensor, size: tl.tensor, BLOCK: tl.constexpr, OVERLAP: tl.constexpr) -> None:
    await_inputs(OVERLAP)
    row, column = tl.program_id(0).to(tl.int64), tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)
    gate = tl.load(x + 2 * row * size + column, column < size, 0.0).to(tl.float32)
    up = tl.load(x + (2 * row + 1) * size + column, column < size, 0.0).to(tl.float32)
    tl.store(out + row * size + column, silu_times(gate, up), column < size)


def rotate_and_store(
    qkv: Tensor, batch: TokenBatch, cache: Tensor, frequencies: Tensor, qk_norms: tuple[Norm, Norm] | None
) -> Tensor:
    kv_heads, head_dim = cache.shape[-2:]
    tokens, all_heads = qkv.shape[0], qkv.shape[1] // head_dim
    q = qkv.new_empty(tokens, all_heads - 2 * kv_heads, head_dim)
    q_gain, k_gain, eps = (qk_norms[0].weight, qk_norms[1].weight, qk_norms[0].eps) if qk_norms else (None, None, 0.0)
    launch(
        _rotate_and_store, (tokens, ceil_div(all_heads, HEADS_PER_PROGRAM)),
        qkv.contiguous(), q, cache[0], cache[1], frequencies, q_gain, k_gain, eps,
        batch.positions, batch.positions.stride(0), batch.slots, batch.slots.stride(0),
        q.shape[1], kv_heads, head_dim // 2, power_of_two(head_dim // 2), HEADS_PER_PROGRAM,
    )  # fmt: skip
    return q


@triton.jit(do_not_specialize=["positions", "position_stride", "slots", "slot_stride"])
def _rotate_and_store(
    qkv: tl.tensor, q: tl.tensor, keys: tl.tensor, values: tl.tensor, frequencies: tl.tensor,
    q_gain: tl.tensor, k_gain: tl.tensor, eps: tl.tensor,
    positions: tl.tensor, position_stride: tl.tensor, slots: tl.tensor, slot_stride: tl.tensor,
    HEADS: tl.constexpr, KV_HEADS: tl.constexpr, HALF: tl.constexpr, PADDED_HALF: tl.constexpr,
    BLOCK: tl.constexpr, OVERLAP: tl.constexpr,
) -> None:  # fmt: skip
    token = tl.program_id(0).to(tl.int64)
    head = tl.program_id(1) * BLOCK + tl.arange(0, BLOCK)[:, None]
    pair = tl.arange(0, PADDED_HALF)[None, :]
    is_q, is_v = head < HEADS, head >= HEADS + KV_HEADS
    inside = (head < HEADS + 2 * KV_HEADS) & (pair < HALF)
    frequency = tl.load(frequencies + pair, pair < HALF, 0.0)
    if q_gain is not None:
        gain = tl.where(is_q, q_gain, k_gain) + pair
        first_gain, second_gain = tl.load(gain, inside, 0.0), tl.load(gain + HALF, inside, 0.0)
    await_inputs(OVERLAP)

    slot = tl.where(is_q, 0, tl.load(slots + token * slot_stride)).to(tl.int64)
    angle = tl.load(positions + token * position_stride).to(tl.float32) * frequency
    source = qkv + (token * (HEADS + 2 * KV_HEADS) + head) * 2 * HALF + pair
    raw_first, raw_second = tl.load(source, inside, 0.0), tl.load(source + HALF, inside, 0.0)
    first, second = raw_first.to(tl.float32), raw_second.to(tl.float32)
    if q_gain is not None:
        scale = tl.rsqrt(tl.sum(first * first + second * second, 1, keep_dims=True) / (2 * HALF) + eps)
        first, second = first * scale * first_gain, second * scale * second_gain
    cos, sin = tl.cos(angle), tl.sin(angle)

    cached = tl.where(is_v, values, keys) + (slot * KV_HEADS + head % KV_HEADS) * 2 * HALF
    target = tl.where(is_q, q + (token * HEADS + head) * 2 * HALF, cached) + pair
    written = inside & (slot >= 0)
    tl.store(target, tl.where(is_v, raw_first, first * cos - second * sin), written)
    tl.store(target + HALF, tl.where(is_v, raw_second, second * cos + first * sin), written)
