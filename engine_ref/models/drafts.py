"""Draft heads: MTP modules in MiMo's format, and EAGLE-3.

Row i of a head pairs the state at position i with token i + 1, and predicts token i + 2.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from engine_ref.kernels import TokenBatch
from engine_ref.models.checkpoint import Checkpoint, Weights
from engine_ref.models.config import CheckpointError
from engine_ref.models.decoder import Decoder, Model
from engine_ref.models.layer import Layer
from engine_ref.models.lm_head import LmHead, select_tokens


class DraftHead(Model, ABC):
    taps: tuple[int, ...] = ()
    """The target's layers whose inputs the head reads. Without any, it reads the last layer's output."""

    def project(self, features: Tensor) -> Tensor:
        """The head's state for rows that come from the target."""
        return features

    @abstractmethod
    def forward(self, tokens: Tensor, state: Tensor, batch: TokenBatch, cache: Tensor) -> Tensor:
        """The next state, which gives this step's logits and feeds the next draft step."""


class MtpModule(DraftHead):
    def __init__(self, weights: Weights, target: Decoder) -> None:
        super().__init__(target.config, target.place, target.embedding, [Layer(weights)], target.head, None)
        hidden = self.config.hidden_size
        self.token_norm = weights.norm("token_layernorm", hidden)
        self.state_norm = weights.norm("hidden_layernorm", hidden)
        self.input_projection = weights.read("input_proj.weight", hidden, 2 * hidden)
        self.final_norm = weights.norm("final_layernorm", hidden)

    def forward(self, tokens: Tensor, state: Tensor, batch: TokenBatch, cache: Tensor) -> Tensor:
        kernels = self.place.kernels
        embedded = functional.embedding(tokens, self.embedding) * (batch.positions != 0)[:, None]
        joined = torch.cat([kernels.norm(state, self.state_norm), kernels.norm(embedded, self.token_norm)], dim=-1)
        hidden = self.layers[0].forward(kernels.linear(joined, self.input_projection), batch, cache[0])
        return kernels.norm(hidden, self.final_norm)


class Eagle3Head(DraftHead):
    def __init__(self, weights: Weights, target: Decoder, taps: Sequence[int]) -> None:
        config, hidden = weights.checkpoint.config, weights.checkpoint.config.hidden_size
        block = weights.under("layers.0" if weights.has("layers.0.hidden_norm.weight") else "midlayer")
        embedding = target.embedding
        if weights.has("embed_tokens.weight") or hidden != target.config.hidden_size:
            embedding = weights.read("embed_tokens.weight", config.vocab_size, hidden)
        layers = [Layer(block, input_size=2 * hidden)]
        super().__init__(config, target.place, embedding, layers, _draft_lm_head(weights), weights.norm("norm", hidden))
        self.taps = tuple(taps)
        self.fusion = weights.read("fc.weight", hidden, len(taps) * target.config.hidden_size)
        self.state_norm = block.norm("hidden_norm", hidden)
        self.normed_residual = bool(weights.checkpoint.settings.get("norm_before_residual"))

    def project(self, features: Tensor) -> Tensor:
        return self.place.kernels.linear(features, self.fusion)

    def forward(self, tokens: Tensor, state: Tensor, batch: TokenBatch, cache: Tensor) -> Tensor:
        kernels, layer = self.place.kernels, self.layers[0]
        normed = kernels.norm(state, self.state_norm)
        joined = torch.cat([kernels.norm(functional.embedding(tokens, self.embedding), layer.input_norm), normed], -1)
        return layer.forward(normed if self.normed_residual else state.clone(), batch, cache[0], joined)


def load_mtp(checkpoint: Checkpoint, target: Decoder, count: int | None = None) -> list[MtpModule]:
    """The first `count` MTP modules of the target's checkpoint; by default, all."""
    stored = checkpoint.config.mtp_layers
    if stored < (count or 1):
        raise CheckpointError(f"{checkpoint.source} has {stored} MTP modules (num_nextn_predict_layers)")
    weights = Weights(checkpoint, target.place)
    return [MtpModule(weights.under(f"model.mtp_layers.{index}"), target) for index in range(count or stored)]


def load_eagle3(checkpoint: Checkpoint, target: Decoder, taps: Sequence[int] | None = None) -> Eagle3Head:
    """`taps`, like the checkpoint's eagle_aux_hidden_state_layer_ids, name target layers whose INPUT is read."""
    settings, depth = checkpoint.settings | (checkpoint.settings.get("eagle_config") or {}), target.config.layers
    taps = taps or settings.get("eagle_aux_hidden_state_layer_ids") or (2, depth // 2, depth - 3)
    unsupported = [flag for flag in ("norm_before_fc", "fc_norm", "norm_output") if settings.get(flag)]
    if unsupported or checkpoint.config.layers > 1:
        feature = " or ".join(unsupported) or "several layers"
        raise CheckpointError(f"{checkpoint.source}: the engine does not implement EAGLE-3 heads with {feature}")
    if checkpoint.config.vocab_size != target.config.vocab_size:
        sizes = f"{checkpoint.config.vocab_size} tokens, and the target has {target.config.vocab_size}"
        raise CheckpointError(f"{checkpoint.source} was made for a vocabulary of {sizes}")
    if not all(0 <= tap <= depth for tap in taps):
        raise CheckpointError(f"{checkpoint.source} reads layers {list(taps)}, and the target has {depth}")
    return Eagle3Head(Weights(checkpoint, target.place), target, taps)


def _draft_lm_head(weights: Weights) -> LmHead:
    config, place = weights.checkpoint.config, weights.place
    size = weights.checkpoint.settings.get("draft_vocab_size") or config.vocab_size
    token_ids = torch.arange(size)
    if weights.has("d2t") or (size != config.vocab_size and not weights.checkpoint.dummy):
        token_ids = token_ids + weights.stored("d2t", size)[:]
    rows = select_tokens(token_ids, place, config.vocab_size)
    span = slice(int(rows[0]), int(rows[-1]) + 1) if len(rows) else slice(0, 1)
    weight = weights.read("lm_head.weight", size, config.hidden_size, rows=span)[rows - span.start]
    return LmHead(weight, place, config.vocab_size, token_ids[rows])
