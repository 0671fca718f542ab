"""The kernel interface in Triton."""

from collections.abc import Sequence

import torch
from torch import Tensor

from engine_ref.kernels.fused import attention, linear, pointwise, sampling
from engine_ref.kernels.plain import Kernels
from engine_ref.kernels.types import Norm, TokenBatch


class TritonKernels(Kernels):
    name = "triton"
    reads_whole_page_table = False

    def __init__(self, device: torch.device, capture_sizes: Sequence[int] = ()) -> None:
        super().__init__(device)
        self._capture_sizes = capture_sizes
        self._split_thresholds: dict[int, int] = {}
        self._streams_weights = device.type == "cuda" and torch.cuda.get_device_capability(device)[0] in linear.CHIPS
        # cuBLAS cannot start inside a capture, and a warm-up step with few tokens never reaches it.
        square = torch.zeros(16, 16, device=device)
        super().linear(square, square, square[0])
        super().linear(square, square)

    def reserve(self, heads: int, kv_heads: int, head_dim: int) -> None:
        rows = self._split_thresholds[kv_heads] = attention.split_threshold(kv_heads, self._capture_sizes)
        size = attention.workspace_size(rows, heads, kv_heads, head_dim)
        if size > self.workspace.numel():
            self.workspace = self.workspace.new_empty(size)

    def norm(self, x: Tensor, norm: Norm) -> Tensor:
        return pointwise.rms_norm(x, norm)

    def gate(self, x: Tensor) -> Tensor:
        return pointwise.silu_gate(x)

    def linear(
        self,
        x: Tensor,
        weight: Tensor,
        bias: Tensor | None = None,
        *,
        gated: bool = False,
        residual: Tensor | None = None,
    ) -> Tensor:
        if self._streams_weights and 0 < x.shape[0] <= linear.MAX_TOKENS and x.element_size() == 2 and weight.numel():
            return linear.streaming_linear(x, weight, bias, gated, residual)
        return super().linear(x, weight, bias, gated=gated, residual=residual)

    def rotate_and_store(
        self, qkv: Tensor, batch: TokenBatch, cache: Tensor, frequencies: Tensor, qk_norms: tuple[Norm, Norm] | None
    ) -> Tensor:
        return pointwise.rotate_and_store(qkv, batch, cache, frequencies, qk_norms)

    def attend(self, q: Tensor, batch: TokenBatch, cache: Tensor, scale: float) -> Tensor:
        threshold = self._split_thresholds[cache.shape[-2]]
        split = batch.rows <= threshold and batch.longest_query <= attention.MAX_SPLIT_QUERY
        return attention.paged_attention(q, batch, cache, scale, self.workspace if split else None)

    def argmax(self, logits: Tensor) -> Tensor:
        return sampling.best_tokens(logits)[1]

    def cutoffs(self, logits: Tensor, temperature: Tensor, top_k: Tensor, top_p: Tensor, min_p: Tensor) -> Tensor:
        return sampling.find_cutoffs(logits, temperature, top_k, top_p, min_p)

    def draw(
        self,
        logits: Tensor,
        temperature: Tensor,
        seeds: Tensor,
        counters: Tensor,
        cutoffs: Tensor | None = None,
        first_id: int = 0,
    ) -> tuple[Tensor, Tensor]:
        return sampling.best_tokens(logits, temperature, seeds, counters, cutoffs, first_id)

    def uniform(self, seeds: Tensor, counters: Tensor) -> Tensor:
        return sampling.keyed_uniform(seeds, counters)
