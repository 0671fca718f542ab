"""Rotary frequencies, with the scalings that stretch a model's context."""

import math

import torch
from torch import Tensor

from engine_ref.models.config import CheckpointError, ModelConfig


def rotary_frequencies(config: ModelConfig) -> tuple[Tensor, float]:
    """The angle that each pair of channels turns by per position, and the scale of the attention scores."""
    rope, scale = config.rope, config.head_dim**-0.5
    frequencies = 1.0 / rope["rope_theta"] ** (torch.arange(0, config.head_dim, 2).float() / config.head_dim)
    trained_length = rope.get("original_max_position_embeddings", config.max_positions)
    try:
        match rope.get("rope_type", rope.get("type", "default")):
            case "default":
                return frequencies, scale
            case "linear":
                return frequencies / rope["factor"], scale
            case "llama3":
                turns = trained_length * frequencies / math.tau
                stretched = (rope["high_freq_factor"] - turns) / (rope["high_freq_factor"] - rope["low_freq_factor"])
            case "yarn" if not rope.get("mscale") and rope.get("truncate", True):
                stretched = _yarn_ramp(config, trained_length)
                scale *= (rope.get("attention_factor") or 1 + 0.1 * math.log(max(rope["factor"], 1))) ** 2
            case _:
                raise CheckpointError(f"the engine does not implement the RoPE scaling {dict(rope)}")
        return frequencies.lerp(frequencies / rope["factor"], stretched.clamp(0, 1)), scale
    except KeyError as error:
        raise CheckpointError(f"the RoPE scaling in config.json lacks {error}") from None


def _yarn_ramp(config: ModelConfig, trained_length: int) -> Tensor:
    def pair_with(turns: float) -> float:
        return config.head_dim / 2 * math.log(trained_length / (turns * math.tau), config.rope["rope_theta"])

    first = max(math.floor(pair_with(config.rope.get("beta_fast") or 32)), 0)
    last = min(math.ceil(pair_with(config.rope.get("beta_slow") or 1)), config.head_dim - 1)
    return (torch.arange(config.head_dim // 2) - first) / max(last - first, 1e-3)
