"""The kernel interface in plain torch: the CPU path, and the oracle for the Triton kernels.

Nothing here reads a tensor on the host or uses torch's generators, so every operation can be captured.
"""

import math

import torch
from torch import Tensor
from torch.nn import functional

from engine_ref.kernels.noise import keyed_uniform
from engine_ref.kernels.types import GREEDY_TEMPERATURE, Norm, TokenBatch


class Kernels:
    name = "torch"
    reads_whole_page_table = True
    """Whether attention's launch depends on the width of the page table, and not only on the lengths."""

    def __init__(self, device: torch.device) -> None:
        self.workspace = torch.empty(0, dtype=torch.float32, device=device)

    def reserve(self, heads: int, kv_heads: int, head_dim: int) -> None:
        """Make the workspace large enough for a model, before any capture. Plain torch needs none."""

    def norm(self, x: Tensor, norm: Norm) -> Tensor:
        return functional.rms_norm(x, x.shape[-1:], norm.weight, norm.eps)

    def gate(self, x: Tensor) -> Tensor:
        """SiLU of the first half of each row, times the second half."""
        gate, up = x.chunk(2, dim=-1)
        return functional.silu(gate) * up

    def linear(
        self,
        x: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        *,
        gated: bool = False,
        residual: Tensor | None = None,
    ) -> Tensor:
        """residual + gate(x @ weight.T + bias), without the parts not asked for. It may overwrite `residual`."""
        if residual is not None and bias is None and not gated:
            return residual.addmm_(x, weight.T)
        y = functional.linear(x, weight, bias)
        y = self.gate(y) if gated else y
        return y if residual is None else y + residual

    def rotate_and_store(
        self, qkv: Tensor, batch: TokenBatch, cache: Tensor, frequencies: Tensor, qk_norms: tuple[Norm, Norm] | None
    ) -> Tensor:
        """Norm and rotate q and k, write k and v to `cache`, and return q as [tokens, heads, head_dim].

        `cache` is one layer's: [2, pages, page size, kv_heads, head_dim].
        """
        kv_heads, head_dim = cache.shape[-2:]
        qkv = qkv.view(qkv.shape[0], -1, head_dim)
        q, k, v = qkv.split_with_sizes([qkv.shape[1] - 2 * kv_heads, kv_heads, kv_heads], dim=1)
        if qk_norms:
            q, k = self.norm(q, qk_norms[0]), self.norm(k, qk_norms[1])
        angles = batch.positions[:, None, None] * frequencies
        cos, sin = angles.cos(), angles.sin()
        first, second = torch.cat([q, k], dim=1).chunk(2, dim=-1)
        rotated = torch.cat([first * cos - second * sin, second * cos + first * sin], dim=-1).to(qkv.dtype)
        _store(cache.flatten(1, 2), batch.slots, torch.stack([rotated[:, -kv_heads:], v]))
        return rotated[:, :-kv_heads]

    def attend(self, q: Tensor, batch: TokenBatch, cache: Tensor, scale: float) -> Tensor:
        """Causal grouped-query attention over the cache, as [tokens, heads * head_dim]."""
        tokens, longest = q.shape[0], batch.longest_query
        offsets = torch.arange(longest, device=q.device)
        if batch.query_starts is None:
            last_keys = batch.kv_lens[:, None] - longest + offsets
            return _attend_rows(torch.unflatten(q, 0, (-1, longest)), last_keys, batch, cache, scale).flatten(0, 1)
        starts = batch.query_starts
        last_keys = (batch.kv_lens - starts.diff())[:, None] + offsets
        padded = _attend_rows(q[(starts[:-1, None] + offsets).clamp(max=tokens - 1)], last_keys, batch, cache, scale)
        token = torch.arange(tokens, device=q.device)
        row = (token[:, None] >= starts[1:]).sum(dim=1)
        return padded[row, token - starts[row]]

    def argmax(self, logits: Tensor) -> Tensor:
        return logits.argmax(dim=-1)

    def cutoffs(self, logits: Tensor, temperature: Tensor, top_k: Tensor, top_p: Tensor, min_p: Tensor) -> Tensor:
        """The least that a logit of each row must be to pass top-k, then top-p, then min-p. Ties all pass."""
        ranked = logits.float().sort(dim=-1, descending=True).values
        vocabulary = ranked.shape[1]
        kth = ranked.gather(1, torch.where(top_k > 0, top_k, vocabulary).clamp(max=vocabulary).long()[:, None] - 1)
        relative = ((ranked - ranked[:, :1]) / temperature.clamp(min=GREEDY_TEMPERATURE)[:, None]).exp()
        mass = relative.double() * (ranked >= kth)
        in_nucleus = (mass.cumsum(dim=-1) - mass < top_p[:, None] * mass.sum(-1, keepdim=True)) | (top_p[:, None] >= 1)
        kept = (ranked >= kth) & in_nucleus & (relative >= min_p[:, None])
        return torch.where(kept, ranked, ranked[:, :1]).amin(dim=-1)

    def draw(
        self,
        logits: Tensor,
        temperature: Tensor,
        seeds: Tensor,
        counters: Tensor,
        cutoffs: Tensor | None = None,
        first_id: int = 0,
    ) -> tuple[Tensor, Tensor]:
        """Each row's best (score, token id) under Gumbel noise: an exact draw from `probabilities`.

        The columns may be a shard of the vocabulary from `first_id` on. The best score of all shards is then the draw.
        """
        ids = torch.arange(first_id, first_id + logits.shape[1], device=logits.device)
        noise = -(-(-keyed_uniform(seeds[:, None], counters[:, None], ids)).log1p()).log()
        greedy = temperature[:, None] < GREEDY_TEMPERATURE
        scores, columns = torch.where(greedy, logits.float(), _tempered(logits, temperature, cutoffs) + noise).max(-1)
        return scores, columns + first_id

    def probabilities(self, logits: Tensor, temperature: Tensor, cutoffs: Tensor | None = None) -> Tensor:
        best = torch.arange(logits.shape[1], device=logits.device) == self.argmax(logits)[:, None]
        sampled = _tempered(logits, temperature, cutoffs).softmax(dim=-1)
        return torch.where(temperature[:, None] < GREEDY_TEMPERATURE, best, sampled)

    def uniform(self, seeds: Tensor, counters: Tensor) -> Tensor:
        """One number in (0, 1) for each seed and counter, independent of every token's noise."""
        return keyed_uniform(seeds, counters, -1)


def _store(cache: Tensor, slots: Tensor, entries: Tensor) -> None:
    # Dropping padding tokens would need the host. Each repeats a live token's write, or rewrites slot 0 as it is.
    source = torch.where(slots >= 0, torch.arange(slots.shape[0], device=slots.device), slots.argmax())
    slots = slots[source]
    targets = slots.clamp(min=0)
    cache[:, targets] = torch.where(slots[:, None, None] >= 0, entries[:, source], cache[:, targets])


def _attend_rows(q: Tensor, last_keys: Tensor, batch: TokenBatch, cache: Tensor, scale: float) -> Tensor:
    """Attention for q of [rows, queries, heads, head_dim], each query seeing the keys up to its `last_keys`."""
    keys, values = cache[:, batch.page_table].flatten(2, 3).transpose(2, 3)
    group = q.shape[2] // keys.shape[1]
    # A group's heads become extra queries: with enable_gqa, CUDA's results would change from run to run.
    folded = torch.unflatten(q, 2, (-1, group)).permute(0, 2, 3, 1, 4).flatten(2, 3)
    visible = torch.arange(keys.shape[2], device=q.device) <= last_keys.clamp(min=0).repeat(1, group)[:, None, :, None]
    mixed = functional.scaled_dot_product_attention(folded, keys, values, visible, scale=scale)
    return torch.unflatten(mixed, 2, (group, -1)).permute(0, 3, 1, 2, 4).flatten(2) * (last_keys >= 0)[..., None]


def _tempered(logits: Tensor, temperature: Tensor, cutoffs: Tensor | None) -> Tensor:
    scaled = logits.float() / temperature.float().clamp(min=GREEDY_TEMPERATURE)[:, None]
    return scaled if cutoffs is None else scaled.masked_fill(logits < cutoffs[:, None], -math.inf)
