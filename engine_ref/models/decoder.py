"""Llama, Qwen2 and Qwen3: one decoder, with the differences in its config."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from engine_ref.kernels import Norm, TokenBatch
from engine_ref.models.checkpoint import Checkpoint, Weights
from engine_ref.models.config import ModelConfig
from engine_ref.models.layer import Layer
from engine_ref.models.lm_head import LmHead, select_tokens, token_range
from engine_ref.models.placement import Placement


@dataclass(eq=False, repr=False)
class Model:
    """What a decoder and a draft head both have."""

    config: ModelConfig
    place: Placement
    embedding: Tensor
    layers: Sequence[Layer]
    head: LmHead
    head_norm: Norm | None

    def new_cache(self, pages: int, page_size: int) -> Tensor:
        shape = (len(self.layers), 2, pages, page_size, self.layers[0].attention.kv_heads, self.config.head_dim)
        return torch.zeros(shape, dtype=self.place.dtype, device=self.place.device)

    @property
    def cache_bytes_per_token(self) -> int:
        return self.new_cache(1, 1).nbytes

    def shard_logits(self, hidden: Tensor) -> Tensor:
        """This rank's logits, from `head.first_id` on."""
        return self.head.shard_logits(self.place.kernels.norm(hidden, self.head_norm) if self.head_norm else hidden)

    def logits(self, hidden: Tensor) -> Tensor:
        return self.head.gather(self.shard_logits(hidden))


class Decoder(Model):
    def forward(
        self, tokens: Tensor, batch: TokenBatch, cache: Tensor, taps: Sequence[int] = ()
    ) -> tuple[Tensor, Tensor]:
        """The stream before the final norm, and a draft head's features: the streams entering `taps`, or the same."""
        hidden = functional.embedding(tokens, self.embedding)
        tapped = {}
        for index, layer in enumerate(self.layers):
            if index in taps:
                tapped[index] = hidden.clone()
            hidden = layer.forward(hidden, batch, cache[index])
        tapped[len(self.layers)] = hidden
        return hidden, torch.cat([tapped[index] for index in taps], dim=-1) if taps else hidden


def load_decoder(
    checkpoint: Checkpoint,
    place: Placement,
    progress: Callable[[int, int], None] | None = None,
    vocabulary: Tensor | None = None,
) -> Decoder:
    """Load this rank's slice. `progress` hears (layers done, layers); `vocabulary` lists the only tokens to score."""
    config, weights = checkpoint.config, Weights(checkpoint, place)
    shape, mine = (config.vocab_size, config.hidden_size), token_range(place, config.vocab_size)
    embedding = weights.read("model.embed_tokens.weight", *shape)
    head = embedding[mine] if config.tied_embeddings else weights.read("lm_head.weight", *shape, rows=mine)
    if vocabulary is not None:
        vocabulary = vocabulary[select_tokens(vocabulary, place, config.vocab_size)].long()
        head = head[vocabulary - mine.start]
    layers = []
    for index in range(config.layers):
        layers.append(Layer(weights.under(f"model.layers.{index}")))
        if progress:
            progress(index + 1, config.layers)
    final_norm = weights.norm("model.norm", config.hidden_size)
    return Decoder(config, place, embedding, layers, LmHead(head, place, config.vocab_size, vocabulary), final_norm)
