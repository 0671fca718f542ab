"""Sampling without a sort.

Top-k and top-p both ask for the highest cutoff that still keeps enough: k tokens, or a share p of the mass. The
cutoff's bits are fixed four at a time, each pass tallying what 16 candidates would keep. Rows are cut into the same
chunks and summed in the same order whatever the batch, so a row's result never depends on the others.
"""

import math

import torch
import triton
import triton.language as tl
from torch import Tensor

from engine_ref.kernels import noise
from engine_ref.kernels.fused.launch import await_inputs, ceil_div, launch, power_of_two
from engine_ref.kernels.types import GREEDY_TEMPERATURE

CHUNK = 4096
SIGNIFICANT_BITS = {torch.bfloat16: 16, torch.float16: 20}
"""How many leading bits of its float32 form tell one value from the next."""

_GREEDY = tl.constexpr(GREEDY_TEMPERATURE)
_LOG2_E = tl.constexpr(math.log2(math.e))
_STRIDE = tl.constexpr(noise.STRIDE)
_FIRST_MULTIPLIER, _SECOND_MULTIPLIER = map(tl.constexpr, noise.MULTIPLIERS)
_BELOW_ONE = tl.constexpr(noise.BELOW_ONE)


def best_tokens(
    logits: Tensor,
    temperature: Tensor | None = None,
    seeds: Tensor | None = None,
    counters: Tensor | None = None,
    cutoffs: Tensor | None = None,
    first_id: int = 0,
) -> tuple[Tensor, Tensor]:
    """Each row's best (score, id): under Gumbel noise if given a temperature."""
    rows, width = logits.shape
    chunks = ceil_div(width, CHUNK)
    chunk_scores, scores = (logits.new_empty(size, dtype=torch.float32) for size in (rows * chunks, rows))
    chunk_ids, ids = (logits.new_empty(size, dtype=torch.int64) for size in (rows * chunks, rows))
    settings = (None if tensor is None else tensor.contiguous() for tensor in (temperature, seeds, counters, cutoffs))
    partial = chunk_scores, chunk_ids
    launch(_best_of_chunk, (rows, chunks), logits.contiguous(), *settings, *partial, width, first_id, CHUNK)
    launch(_best_of_row, (rows,), *partial, scores, ids, chunks, power_of_two(chunks), num_warps=1)
    return scores, ids


def find_cutoffs(logits: Tensor, temperature: Tensor, top_k: Tensor, top_p: Tensor, min_p: Tensor) -> Tensor:
    logits, (rows, width) = logits.contiguous(), logits.shape
    settings = [tensor.contiguous() for tensor in (temperature, top_k, top_p)]
    chunks, last_shift = ceil_div(width, CHUNK), 32 - SIGNIFICANT_BITS.get(logits.dtype, 32)
    peaks, _ = best_tokens(logits)
    cutoffs, goals, tallies = torch.empty_like(peaks), torch.empty_like(peaks), peaks.new_empty(rows, chunks, 16)
    prefixes, min_p = peaks.new_empty(rows, dtype=torch.int32), min_p.contiguous()
    padded = power_of_two(chunks)
    for by_mass in (False, True):
        for shift in range(28, last_shift - 1, -4):
            search = (*settings, peaks, cutoffs, prefixes, tallies, width, shift)
            launch(_tally, (rows, chunks), logits, *search, by_mass, CHUNK, num_warps=2)
            launch(_narrow, (rows,), goals, min_p, *search, last_shift, by_mass, chunks, padded, num_warps=1)
    return cutoffs


def keyed_uniform(seeds: Tensor, counters: Tensor) -> Tensor:
    seeds, counters = seeds.contiguous(), counters.contiguous()
    out = torch.empty_like(seeds, dtype=torch.float32)
    launch(_one_uniform, (out.numel(),), seeds, counters, out, num_warps=1)
    return out


@triton.jit
def _shift_right(bits: tl.tensor, COUNT: tl.constexpr) -> tl.tensor:
    return (bits.to(tl.uint64, bitcast=True) >> COUNT).to(tl.int64, bitcast=True)


@triton.jit
def _mix(bits: tl.tensor) -> tl.tensor:
    bits = (bits ^ _shift_right(bits, 30)) * _FIRST_MULTIPLIER
    bits = (bits ^ _shift_right(bits, 27)) * _SECOND_MULTIPLIER
    return bits ^ _shift_right(bits, 31)


@triton.jit
def _uniform(seeds: tl.tensor, counters: tl.tensor, ids: tl.tensor) -> tl.tensor:
    """The same numbers as noise.keyed_uniform."""
    seed, counter = tl.load(seeds + tl.program_id(0)), tl.load(counters + tl.program_id(0))
    key = _mix(_mix(seed.to(tl.int64) + _STRIDE) + counter.to(tl.int64) * _STRIDE)
    bits = _shift_right(_mix(key + ids.to(tl.int64) * _STRIDE), 33).to(tl.int32)
    return tl.minimum((bits.to(tl.float32) + 0.5) * 2**-31, _BELOW_ONE)


@triton.jit(do_not_specialize=["seeds", "counters"])
def _one_uniform(seeds: tl.tensor, counters: tl.tensor, out: tl.tensor, OVERLAP: tl.constexpr) -> None:
    await_inputs(OVERLAP)
    tl.store(out + tl.program_id(0), _uniform(seeds, counters, tl.full((), -1, tl.int64)))


@triton.jit
def _load_chunk(logits: tl.tensor, width: tl.tensor, CHUNK: tl.constexpr) -> tl.tensor:
    column = tl.program_id(1) * CHUNK + tl.arange(0, CHUNK)
    chunk = tl.load(logits + tl.program_id(0).to(tl.int64) * width + column, column < width, -float("inf"))
    return tl.maximum(chunk.to(tl.float32), -float("inf"))  # drops NaN, so that even a broken row gives a valid id


@triton.jit(do_not_specialize=["temperatures", "seeds", "counters", "cutoffs", "first_id"])
def _best_of_chunk(
    logits: tl.tensor, temperatures: tl.tensor, seeds: tl.tensor, counters: tl.tensor, cutoffs: tl.tensor,
    best_scores: tl.tensor, best_ids: tl.tensor, width: tl.tensor, first_id: tl.tensor,
    CHUNK: tl.constexpr, OVERLAP: tl.constexpr,
) -> None:  # fmt: skip
    await_inputs(OVERLAP)
    row, start = tl.program_id(0), first_id + tl.program_id(1) * CHUNK
    scores = _load_chunk(logits, width, CHUNK)
    if temperatures is not None:
        temperature = tl.load(temperatures + row).to(tl.float32)
        if temperature >= _GREEDY:
            if cutoffs is not None:
                scores = tl.where(scores >= tl.load(cutoffs + row), scores, -float("inf"))
            u = _uniform(seeds, counters, start + tl.arange(0, CHUNK))
            # -log(1 - u). The winners have tiny u, which 1 - u would round away.
            exponential = tl.where(u < 2**-6, u * (1 + u * (1 / 2 + u * (1 / 3 + u / 4))), -tl.log(1 - u))
            scores = scores / temperature - tl.log(exponential)
    score, column = tl.max(scores, 0, return_indices=True)
    at = row * tl.num_programs(1) + tl.program_id(1)
    tl.store(best_scores + at, score)
    tl.store(best_ids + at, start + column)


@triton.jit
def _best_of_row(
    chunk_scores: tl.tensor, chunk_ids: tl.tensor, scores: tl.tensor, ids: tl.tensor,
    CHUNKS: tl.constexpr, PADDED: tl.constexpr, OVERLAP: tl.constexpr,
) -> None:  # fmt: skip
    await_inputs(OVERLAP)
    row, chunk = tl.program_id(0), tl.arange(0, PADDED)
    candidates = tl.load(chunk_scores + row * CHUNKS + chunk, chunk < CHUNKS, -float("inf"))
    score, best = tl.max(candidates, 0, return_indices=True)
    tl.store(scores + row, score)
    tl.store(ids + row, tl.load(chunk_ids + row * CHUNKS + best))


@triton.jit
def _value(key: tl.tensor) -> tl.tensor:
    """The float32 at place `key` of all float32 in ascending order. Keys are unsigned, and held in an int32."""
    value = tl.where(key < 0, key & 0x7FFFFFFF, ~key).to(tl.float32, bitcast=True)
    return tl.where(value == value, value, tl.where(key < 0, float("inf"), -float("inf")))


@triton.jit
def _filters(
    temperatures: tl.tensor, top_k: tl.tensor, top_p: tl.tensor, width: tl.tensor, BY_MASS: tl.constexpr
) -> tl.tensor:
    """Whether this row needs this search."""
    row = tl.program_id(0)
    if BY_MASS:
        wanted = tl.load(top_p + row) < 1
    else:
        k = tl.load(top_k + row)
        wanted = (k > 0) & (k < width)
    return wanted & (tl.load(temperatures + row) >= _GREEDY)


@triton.jit(do_not_specialize=["temperatures", "top_k", "top_p", "shift"])
def _tally(
    logits: tl.tensor, temperatures: tl.tensor, top_k: tl.tensor, top_p: tl.tensor,
    peaks: tl.tensor, cutoffs: tl.tensor, prefixes: tl.tensor, tallies: tl.tensor, width: tl.tensor, shift: tl.tensor,
    BY_MASS: tl.constexpr, CHUNK: tl.constexpr, OVERLAP: tl.constexpr,
) -> None:  # fmt: skip
    """How much of one chunk each candidate for the next four bits would keep."""
    await_inputs(OVERLAP)
    if _filters(temperatures, top_k, top_p, width, BY_MASS):
        row, chunk = tl.program_id(0), _load_chunk(logits, width, CHUNK)
        weights = tl.full(chunk.shape, 1.0, tl.float32)
        if BY_MASS:
            weights = tl.exp2((chunk - tl.load(peaks + row)) * (_LOG2_E / tl.load(temperatures + row).to(tl.float32)))
            weights = tl.where(chunk >= tl.load(cutoffs + row), weights, 0.0)
        prefix = tl.load(prefixes + row, shift < 28, 0)
        for digit in tl.range(16, loop_unroll_factor=4):
            kept = tl.sum((chunk >= _value(prefix | digit << shift)).to(tl.float32) * weights)
            tl.store(tallies + (row * tl.num_programs(1) + tl.program_id(1)) * 16 + digit, kept)


@triton.jit(do_not_specialize=["min_p", "temperatures", "top_k", "top_p", "shift"])
def _narrow(
    goals: tl.tensor, min_p: tl.tensor, temperatures: tl.tensor, top_k: tl.tensor, top_p: tl.tensor,
    peaks: tl.tensor, cutoffs: tl.tensor, prefixes: tl.tensor, tallies: tl.tensor, width: tl.tensor, shift: tl.tensor,
    LAST_SHIFT: tl.constexpr, BY_MASS: tl.constexpr, CHUNKS: tl.constexpr, PADDED: tl.constexpr, OVERLAP: tl.constexpr,
) -> None:  # fmt: skip
    """Take the highest candidate that keeps enough. The last pass of a search writes the row's cutoff."""
    await_inputs(OVERLAP)
    row, digit, chunk = tl.program_id(0), tl.arange(0, 16), tl.arange(0, PADDED)[:, None]
    prefix = 0
    if _filters(temperatures, top_k, top_p, width, BY_MASS):
        kept = tl.sum(tl.load(tallies + (row * CHUNKS + chunk) * 16 + digit[None, :], chunk < CHUNKS, 0.0), 0)
        if shift == 28:  # the lowest candidate keeps everything
            goal = (tl.load(top_p + row) * tl.max(kept) if BY_MASS else tl.load(top_k + row)).to(tl.float32)
            tl.store(goals + row, goal)
        else:
            goal = tl.load(goals + row)
        prefix = tl.load(prefixes + row, shift < 28, 0) | tl.max(tl.where(kept >= goal, digit, 0)) << shift
        tl.store(prefixes + row, prefix)
    if shift == LAST_SHIFT:
        cutoff = _value(prefix)
        if BY_MASS:
            peak, temperature = tl.load(peaks + row), tl.maximum(tl.load(temperatures + row), _GREEDY)
            least_likely = peak + temperature * tl.log(tl.load(min_p + row))
            cutoff = tl.minimum(tl.maximum(tl.maximum(cutoff, tl.load(cutoffs + row)), least_likely), peak)
        tl.store(cutoffs + row, cutoff)
