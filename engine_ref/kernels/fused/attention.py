"""Paged grouped-query attention, with the lengths read on the device.

The 2D launch has a program for each block of queries and KV head. A small batch cannot fill the GPU that way, so the
3D launch also splits each row's keys into segments, whose partial softmaxes a second kernel merges in a fixed order.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import triton
import triton.language as tl
from torch import Tensor

from engine_ref.kernels.fused.launch import await_inputs, ceil_div, launch, power_of_two
from engine_ref.kernels.types import TokenBatch

MIN_SEGMENTS, MAX_SEGMENTS = 4, 16
MAX_SPLIT_QUERY = 8
MAX_SPLIT_HEADS = 512
"""With more KV heads than this in a batch, the other rows keep the GPU busy while a long one finishes."""
SPLIT_PROGRAMS = 1024
"""What the 3D launch aims at."""


class Tile(NamedTuple):
    queries: int
    """Counting each head of a group."""
    keys: int
    warps: int
    stages: int


def split_threshold(kv_heads: int, capture_sizes: Sequence[int]) -> int:
    """The largest batch that takes the 3D launch: the captured size nearest to the ideal, the smaller on a tie."""
    ideal = MAX_SPLIT_HEADS // kv_heads
    return min(sorted(capture_sizes), key=lambda size: abs(size - ideal), default=ideal)


def count_segments(rows: int, kv_heads: int) -> int:
    return min(max(power_of_two(SPLIT_PROGRAMS // (rows * kv_heads)), MIN_SEGMENTS), MAX_SEGMENTS)


def workspace_size(max_rows: int, heads: int, kv_heads: int, head_dim: int) -> int:
    """Floats for each segment's output, at the padded head size, and its log-sum-exp."""
    segments = max((rows * count_segments(rows, kv_heads) for rows in range(1, max_rows + 1)), default=0)
    return segments * MAX_SPLIT_QUERY * heads * (_padded(head_dim) + 1)


def _padded(head_dim: int) -> int:
    return max(power_of_two(head_dim), 16)


def choose_tile(queries: int, head_bytes: int, programs: int) -> Tile:
    if head_bytes > 256:
        return Tile(16, 32, 4, 2)
    if queries > 64:
        return Tile(128, 64, 4, 3)
    # A program that has a multiprocessor to itself must hide the memory's latency with a deeper pipeline.
    return Tile(max(power_of_two(queries), 16), 64, 4, 5 if programs <= 128 else 3)


def paged_attention(q: Tensor, batch: TokenBatch, cache: Tensor, scale: float, workspace: Tensor | None) -> Tensor:
    """The 3D launch if given a workspace, else the 2D launch."""
    (tokens, heads, head_dim), (page_size, kv_heads) = q.shape, cache.shape[2:4]
    out, padded = q.new_empty(tokens, heads * head_dim), _padded(head_dim)
    segments, totals = 1, None
    if workspace is not None:
        segments = count_segments(batch.rows, kv_heads)
        totals = workspace[tokens * heads * segments * padded :]
    queries = batch.longest_query * heads // kv_heads
    tile = choose_tile(queries, padded * q.element_size(), batch.rows * kv_heads * segments)
    starts = None if batch.query_starts is None else batch.query_starts.contiguous()
    launch(
        _attend, (kv_heads * ceil_div(queries, tile.queries), batch.rows, segments),
        q.contiguous(), cache[0], cache[1], out if workspace is None else workspace, totals,
        batch.page_table, *batch.page_table.stride(), batch.kv_lens, batch.kv_lens.stride(0),
        starts, batch.longest_query, scale * math.log2(math.e),
        kv_heads, heads // kv_heads, head_dim, padded, page_size, tile.queries, tile.keys, segments,
        num_warps=tile.warps, num_stages=tile.stages,
    )  # fmt: skip
    if workspace is not None:
        launch(_merge, (tokens * heads,), workspace, totals, out, head_dim, padded, segments, num_warps=1)
    return out


@triton.jit(
    do_not_specialize=["totals", "table", "row_stride", "kv_lens", "length_stride", "query_starts", "query_len"]
)
def _attend(
    q: tl.tensor, keys: tl.tensor, values: tl.tensor, out: tl.tensor, totals: tl.tensor,
    table: tl.tensor, row_stride: tl.tensor, page_stride: tl.tensor, kv_lens: tl.tensor, length_stride: tl.tensor,
    query_starts: tl.tensor, query_len: tl.tensor, scale: tl.tensor,
    KV_HEADS: tl.constexpr, GROUP: tl.constexpr, DIM: tl.constexpr, PADDED: tl.constexpr, PAGE: tl.constexpr,
    QUERIES: tl.constexpr, KEYS: tl.constexpr, SEGMENTS: tl.constexpr, OVERLAP: tl.constexpr,
) -> None:  # fmt: skip
    await_inputs(OVERLAP)
    # Late queries see the most keys, so their blocks go first.
    block = (tl.num_programs(0) - 1 - tl.program_id(0)) // KV_HEADS
    kv_head, row, segment = tl.program_id(0) % KV_HEADS, tl.program_id(1), tl.program_id(2)
    first_token = row * query_len
    if query_starts is not None:
        first_token = tl.load(query_starts + row).to(tl.int32)
        query_len = tl.load(query_starts + row + 1).to(tl.int32) - first_token
    if block * QUERIES >= query_len * GROUP:
        return

    entry = block * QUERIES + tl.arange(0, QUERIES)
    query, channel = entry // GROUP, tl.arange(0, PADDED)[None, :]
    head = ((first_token + query).to(tl.int64) * KV_HEADS + kv_head) * GROUP + entry % GROUP
    inside = (query < query_len)[:, None] & (channel < DIM)
    queries = tl.load(q + head[:, None] * DIM + channel, inside, 0.0)
    earlier = tl.load(kv_lens + row * length_stride).to(tl.int32) - query_len
    visible = tl.maximum(earlier + tl.minimum(((block + 1) * QUERIES - 1) // GROUP + 1, query_len), 0)
    span = tl.cdiv(visible, SEGMENTS * KEYS) * KEYS
    stop = tl.minimum((segment + 1) * span, visible)

    peak = tl.full((QUERIES,), -1e30, tl.float32)  # finite, so that a query that sees no key gives 0, not NaN
    total = tl.zeros((QUERIES,), tl.float32)
    mixed = tl.zeros((QUERIES, PADDED), tl.float32)
    for start in range(segment * span, stop, KEYS):
        key = start + tl.arange(0, KEYS)
        page = tl.load(table + row * row_stride + key // PAGE * page_stride, key < stop, 0).to(tl.int64)
        at = ((page * PAGE + key % PAGE) * KV_HEADS + kv_head)[:, None] * DIM + channel
        cached = (key < stop)[:, None] & (channel < DIM)
        scores = tl.dot(queries, tl.trans(tl.load(keys + at, cached, 0.0)), input_precision="ieee") * scale
        scores = tl.where(key[None, :] <= earlier + query[:, None], scores, -float("inf"))
        new_peak = tl.maximum(peak, tl.max(scores, 1))
        weights, decay = tl.exp2(scores - new_peak[:, None]), tl.exp2(peak - new_peak)
        peak, total = new_peak, total * decay + tl.sum(weights, 1)
        tile = tl.load(values + at, cached, 0.0)
        mixed = tl.dot(weights.to(tile.dtype), tile, mixed * decay[:, None], input_precision="ieee")

    total = tl.maximum(total, 1.0)  # the peak alone weighs 1
    mixed /= total[:, None]
    if SEGMENTS == 1:
        tl.store(out + head[:, None] * DIM + channel, mixed, inside)
    else:
        tl.store(out + (head[:, None] * SEGMENTS + segment) * PADDED + channel, mixed, inside)
        tl.store(totals + head * SEGMENTS + segment, peak + tl.log2(total), query < query_len)


@triton.jit(do_not_specialize=["totals"])
def _merge(
    parts: tl.tensor, totals: tl.tensor, out: tl.tensor,
    DIM: tl.constexpr, PADDED: tl.constexpr, SEGMENTS: tl.constexpr, OVERLAP: tl.constexpr,
) -> None:  # fmt: skip
    await_inputs(OVERLAP)
    head, channel = tl.program_id(0), tl.arange(0, PADDED)
    segment = head * SEGMENTS + tl.arange(0, SEGMENTS)[:, None]
    log_totals = tl.load(totals + segment)
    mixed = tl.load(parts + segment * PADDED + channel[None, :], channel[None, :] < DIM, 0.0)
    weights = tl.exp2(log_totals - tl.max(log_totals))
    tl.store(out + head * DIM + channel, tl.sum(mixed * weights, 0) / tl.sum(weights), channel < DIM)
