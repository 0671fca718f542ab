"""One rank's slice of a decoder layer."""

import torch
from torch import Tensor
from torch.nn import functional

from engine_ref.kernels import TokenBatch
from engine_ref.models.checkpoint import Weights
from engine_ref.models.config import CheckpointError
from engine_ref.models.rope import rotary_frequencies


class Attention:
    def __init__(self, weights: Weights, input_size: int) -> None:
        config, self.place = weights.checkpoint.config, weights.place
        share = self.place.attention_share
        if config.kv_heads % share.parts:
            raise CheckpointError(f"{config.kv_heads} KV heads do not divide among {share.parts} ranks")
        self.kv_heads = config.kv_heads // share.parts
        self.place.kernels.reserve(config.heads // share.parts, self.kv_heads, config.head_dim)
        frequencies, self.scale = rotary_frequencies(config)
        self.frequencies = frequencies.to(self.place.device)

        q_size, kv_size = config.heads * config.head_dim, config.kv_heads * config.head_dim

        def stacked(kind: str, *columns: int) -> Tensor:
            sizes = {"q_proj": q_size, "k_proj": kv_size, "v_proj": kv_size}
            return torch.cat(
                [weights.read(f"{name}.{kind}", n, *columns, rows=share.of(n)) for name, n in sizes.items()]
            )

        self.qkv = stacked("weight", input_size)
        self.qkv_bias = stacked("bias") if config.qkv_bias else None
        self.output = weights.read("o_proj.weight", config.hidden_size, q_size, columns=share.of(q_size))
        # The ranks' outputs are summed, so only one of them adds the bias.
        adds_bias = config.output_bias and share.part == 0
        self.output_bias = weights.read("o_proj.bias", config.hidden_size) if adds_bias else None
        self.qk_norms = None
        if config.qk_norm or weights.has("q_norm.weight"):
            self.qk_norms = weights.norm("q_norm", config.head_dim), weights.norm("k_norm", config.head_dim)

    def forward(self, x: Tensor, residual: Tensor, batch: TokenBatch, cache: Tensor) -> Tensor:
        kernels, group = self.place.kernels, self.place.group
        qkv = kernels.linear(x, self.qkv, self.qkv_bias)
        q = kernels.rotate_and_store(qkv, batch, cache, self.frequencies, self.qk_norms)
        mixed = kernels.attend(q, batch, cache, self.scale)
        if group is None or self.place.attention_share.parts == 1:
            return kernels.linear(mixed, self.output, self.output_bias, residual=residual)
        return residual + group.all_reduce(kernels.linear(mixed, self.output, self.output_bias))


class Mlp:
    def __init__(self, weights: Weights) -> None:
        config, self.place = weights.checkpoint.config, weights.place
        inner, hidden = config.intermediate_size, config.hidden_size
        mine = self.place.mlp_share.of(inner)
        self.gate_up = torch.cat([weights.read(f"{x}_proj.weight", inner, hidden, rows=mine) for x in ("gate", "up")])
        self.down = weights.read("down_proj.weight", hidden, inner, columns=mine)

    def forward(self, x: Tensor, residual: Tensor, batch: TokenBatch) -> Tensor:
        group, tokens = self.place.group, x.shape[0]
        if group is None or group.size == 1:
            return self._project(x, residual)
        if not self.place.attention_dp:
            return residual + group.all_reduce(self._project(x))
        everyones = group.all_gather(functional.pad(x, (0, 0, 0, max(batch.padded_tokens - tokens, 0))))
        return residual + group.reduce_scatter(self._project(everyones))[:tokens]

    def _project(self, x: Tensor, residual: Tensor | None = None) -> Tensor:
        kernels = self.place.kernels
        return kernels.linear(kernels.linear(x, self.gate_up, gated=True), self.down, residual=residual)


class Layer:
    def __init__(self, weights: Weights, input_size: int | None = None) -> None:
        hidden, self.kernels = weights.checkpoint.config.hidden_size, weights.place.kernels
        self.input_norm = weights.norm("input_layernorm", hidden)
        self.attention = Attention(weights.under("self_attn"), input_size or hidden)
        self.mlp_norm = weights.norm("post_attention_layernorm", hidden)
        self.mlp = Mlp(weights.under("mlp"))

    def forward(self, hidden: Tensor, batch: TokenBatch, cache: Tensor, normed_input: Tensor | None = None) -> Tensor:
        """The stream after this layer; `hidden` may be overwritten. Attention reads `normed_input`, if given."""
        x = self.kernels.norm(hidden, self.input_norm) if normed_input is None else normed_input
        hidden = self.attention.forward(x, hidden, batch, cache)
        return self.mlp.forward(self.kernels.norm(hidden, self.mlp_norm), hidden, batch)
