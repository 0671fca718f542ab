"""A model's shape, read from its config.json."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import torch

DTYPES = {"float32": torch.float32, "float16": torch.float16, "bfloat16": torch.bfloat16}
FAMILIES = {"llama": "llama", "qwen2": "qwen2", "mimo": "qwen2", "qwen3": "qwen3"}
ROPE_NUMBERS = ("rope_theta", "factor", "low_freq_factor", "high_freq_factor", "original_max_position_embeddings")


class CheckpointError(ValueError):
    """A checkpoint is missing, damaged, or of a kind that the engine does not run."""


@dataclass(frozen=True)
class ModelConfig:
    vocab_size: int
    hidden_size: int
    intermediate_size: int
    layers: int
    heads: int
    kv_heads: int
    head_dim: int
    max_positions: int
    mtp_layers: int
    norm_eps: float
    rope: Mapping[str, Any]
    qk_norm: bool
    qkv_bias: bool
    output_bias: bool
    tied_embeddings: bool
    dtype: torch.dtype
    """As saved."""

    @classmethod
    def from_settings(cls, settings: Mapping[str, Any]) -> Self:
        def size(key: str, default: int | None = None) -> int:
            value = settings.get(key) or default
            if not isinstance(value, int) or value < 1:
                raise CheckpointError(f"{key} must be a positive integer, not {settings.get(key)!r}")
            return value

        _refuse_unsupported(settings)
        family = FAMILIES[settings["model_type"]]
        heads = size("num_attention_heads")
        kv_heads = size("num_key_value_heads", heads)
        if heads % kv_heads:
            raise CheckpointError(f"{heads} attention heads cannot be grouped over {kv_heads} KV heads")
        attention_bias = family != "qwen2" and bool(settings.get("attention_bias"))
        return cls(
            vocab_size=size("vocab_size"),
            hidden_size=size("hidden_size"),
            intermediate_size=size("intermediate_size"),
            layers=size("num_hidden_layers"),
            heads=heads,
            kv_heads=kv_heads,
            head_dim=size("head_dim", 128 if family == "qwen3" else size("hidden_size") // heads),
            max_positions=size("max_position_embeddings", 2048 if family == "llama" else 32768),
            mtp_layers=size("num_nextn_predict_layers") if settings.get("num_nextn_predict_layers") else 0,
            norm_eps=float(settings.get("rms_norm_eps", 1e-6)),
            rope=_rope_settings(settings),
            qk_norm=family == "qwen3",
            qkv_bias=family == "qwen2" or attention_bias,
            output_bias=attention_bias,
            tied_embeddings=bool(settings.get("tie_word_embeddings")),
            dtype=DTYPES.get(settings.get("dtype") or settings.get("torch_dtype", ""), torch.float32),
        )


def _rope_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """transformers 4 keeps the base apart from rope_scaling, and transformers 5 has both in rope_parameters."""
    rope = {"rope_theta": settings.get("rope_theta", 10000.0)}
    rope |= (settings.get("rope_parameters") or {}) | (settings.get("rope_scaling") or {})
    for key, value in rope.items():
        if key in ROPE_NUMBERS and not (isinstance(value, int | float) and value > 0):
            raise CheckpointError(f"{key} must be a positive number, not {value!r}")
    return rope


def _refuse_unsupported(settings: Mapping[str, Any]) -> None:
    if settings.get("model_type") not in FAMILIES:
        raise CheckpointError(f"model_type is {settings.get('model_type')!r}; the engine runs {', '.join(FAMILIES)}")
    features = {
        "quantized weights": settings.get("quantization_config"),
        "sliding-window attention": settings.get("use_sliding_window"),
        "MLP biases": settings.get("mlp_bias"),
        "partial rotary embeddings": settings.get("partial_rotary_factor", 1) != 1,
        f"the activation {settings.get('hidden_act')}": settings.get("hidden_act", "silu") != "silu",
    }
    if used := [feature for feature, present in features.items() if present]:
        raise CheckpointError(f"the engine does not implement {' or '.join(used)}")
