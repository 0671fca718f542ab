from itertools import accumulate

import pytest
import torch

from engine_ref.kernels import Norm, TokenBatch

attention = pytest.importorskip("engine_ref.kernels.fused.attention")
PAGE_SIZE = 16


def scattered(query_lens, kv_lens, heads, kv_heads, head_dim, dtype, page_size=PAGE_SIZE):
    """Queries, a batch whose tensors are strided and whose pages are shuffled, and a full cache."""
    rows, pages = len(kv_lens), max(kv_lens) // page_size + 1
    packed = torch.cat([torch.tensor(kv_lens)[:, None], torch.randperm(rows * pages).view(rows, pages)], dim=1).int()
    unused = torch.zeros(sum(query_lens), dtype=torch.int32)
    starts = torch.tensor([0, *accumulate(query_lens)]) if len(set(query_lens)) > 1 else None
    batch = TokenBatch(unused, unused, packed[:, 1:], packed[:, 0], starts, max(query_lens))
    cache = torch.randn(2, rows * pages, page_size, kv_heads, head_dim).to(dtype)
    return torch.randn(sum(query_lens), heads, head_dim).to(dtype), batch, cache


def test_plain_attention_follows_the_definition(plain):
    query_lens, kv_lens = [5, 1, 3, 2], [5, 40, 20, 0]
    q, batch, cache = scattered(query_lens, kv_lens, 6, 2, 8, torch.float32)
    wanted = []
    for row, (queries, length) in enumerate(zip(query_lens, kv_lens, strict=True)):
        keys, values = cache[:, batch.page_table[row]].flatten(1, 2).repeat_interleave(3, dim=2)
        for seen in range(length - queries + 1, length + 1):
            weights = (0.3 * torch.einsum("hd,khd->hk", q[len(wanted)], keys[: max(seen, 0)])).softmax(-1)
            wanted.append(torch.einsum("hk,khd->hd", weights, values[: max(seen, 0)]).flatten())
    torch.testing.assert_close(plain.attend(q, batch, cache, 0.3), torch.stack(wanted))


@pytest.mark.parametrize("split", [False, True], ids=["2d", "3d"])
@pytest.mark.parametrize(
    ("query_lens", "kv_lens", "heads", "kv_heads", "head_dim"),
    [
        pytest.param([1, 1], [1, 150], 4, 2, 64, id="one-token"),
        pytest.param([4, 4, 4], [66, 0, 2], 3, 1, 80, id="speculative-with-padding"),
        pytest.param([8], [130], 7, 1, 96, id="group-of-seven"),
        pytest.param([1], [1100], 2, 1, 128, id="several-tiles-a-segment"),
        pytest.param([3, 1], [3, 70], 1, 1, 8, id="ragged"),
        pytest.param([3, 0, 0, 5], [20, 0, 0, 0], 2, 1, 8, id="prefill-padded-to-a-bucket"),
    ],
)
def test_decode_matches_plain(plain, dtype, assert_close, split, query_lens, kv_lens, heads, kv_heads, head_dim):
    q, batch, cache = scattered(query_lens, kv_lens, heads, kv_heads, head_dim, dtype)
    workspace = torch.full((attention.workspace_size(batch.rows, heads, kv_heads, head_dim),), torch.nan)
    out = attention.paged_attention(q, batch, cache, head_dim**-0.5, workspace if split else None)
    assert_close(out, plain.attend(q.float(), batch, cache.float(), head_dim**-0.5))


@pytest.mark.parametrize("page_size", [5, 32])
def test_chunked_ragged_prefill_matches_plain(plain, fused, dtype, assert_close, page_size):
    q, batch, cache = scattered([90, 1, 37], [90, 12, 140], 6, 2, 64, dtype, page_size)
    fused.reserve(6, 2, 64)
    assert_close(fused.attend(q, batch, cache, 0.125), plain.attend(q.float(), batch, cache.float(), 0.125))


def test_the_result_does_not_depend_on_the_run_or_on_the_workspace(fused, dtype):
    q, batch, cache = scattered([2], [300], 4, 1, 64, dtype)
    fused.reserve(4, 1, 64)
    first = fused.attend(q, batch, cache, 0.125)
    fused.workspace.normal_()
    assert torch.equal(fused.attend(q, batch, cache, 0.125), first)


@pytest.mark.parametrize(
    ("kv_heads", "sizes", "threshold"),
    [(8, [], 64), (8, [1, 8, 64, 72], 64), (8, [72, 56], 56), (8, [1, 80, 128], 80), (2, [1, 2, 4], 4)],
)
def test_the_threshold_snaps_to_a_captured_size(kv_heads, sizes, threshold):
    assert attention.split_threshold(kv_heads, sizes) == threshold


@pytest.mark.parametrize(("rows", "queries", "split"), [(2, 1, True), (2, 8, True), (3, 1, False), (1, 9, False)])
def test_only_small_batches_of_short_queries_are_split(fused, device, rows, queries, split):
    fused = type(fused)(device, capture_sizes=[1, 2])
    fused.reserve(2, 1, 80)
    fused.workspace.zero_()
    fused.attend(*scattered([queries] * rows, [20] * rows, 2, 1, 80, torch.float32), 1.0)
    assert fused.workspace.any() == split


@pytest.mark.skipif(not torch.cuda.is_available(), reason="too large for the interpreter")
@pytest.mark.parametrize("rows", [9, 15, 20, 31, 64, 65])
def test_every_segment_count_fits_the_workspace(plain, fused, dtype, assert_close, rows):
    q, batch, cache = scattered([8] * rows, torch.randint(8, 600, (rows,)).tolist(), 16, 8, 80, dtype)
    fused.reserve(16, 8, 80)
    assert_close(fused.attend(q, batch, cache, 0.1), plain.attend(q.float(), batch, cache.float(), 0.1))


def test_models_share_the_largest_workspace(fused):
    fused.reserve(8, 2, 96)
    workspace = fused.workspace
    fused.reserve(8, 2, 128)
    fused.reserve(4, 2, 64)
    assert fused.workspace is workspace


@pytest.mark.parametrize(("head_dim", "normed"), [(64, False), (80, True), (96, False), (128, True)])
def test_rope_and_the_kv_write_match_plain(plain, fused, dtype, assert_close, head_dim, normed):
    packed = torch.tensor([[0, 17], [900, 3], [5, -1], [-1, 40]])
    batch = TokenBatch(packed[:, 0], packed[:, 1], torch.zeros(4, 1), torch.zeros(4))
    qkv, cache = torch.randn(4, 12 * head_dim).to(dtype), torch.randn(2, 3, PAGE_SIZE, 3, head_dim).to(dtype)
    gains, frequencies = torch.randn(2, head_dim).to(dtype), torch.rand(head_dim // 2)

    def run(kernels, dtype):
        norms = tuple(Norm(gain, 1e-6) for gain in gains.to(dtype)) if normed else None
        written = cache.to(dtype, copy=True)
        return kernels.rotate_and_store(qkv.to(dtype), batch, written, frequencies, norms), written

    for actual, wanted in zip(run(fused, dtype), run(plain, torch.float32), strict=True):
        assert_close(actual, wanted)


@pytest.mark.parametrize("slots", [[-1, -1, -1], [-1, 0, -1], [9, -1, 31]])
def test_padding_tokens_write_nothing(kernels, slots):
    batch = TokenBatch(torch.arange(3), torch.tensor(slots), torch.zeros(3, 1), torch.zeros(3))
    before = torch.randn(2, 2, PAGE_SIZE, 1, 16)
    cache, qkv = before.clone(), torch.randn(3, 4 * 16)
    kernels.rotate_and_store(qkv, batch, cache, torch.rand(8), None)
    live = [slot for slot in slots if slot >= 0]
    assert (cache != before).flatten(1, 2).any(dim=(0, 2, 3)).nonzero().flatten().tolist() == live
    assert torch.equal(cache[1].view(-1, 16)[live], qkv[batch.slots >= 0, -16:])
