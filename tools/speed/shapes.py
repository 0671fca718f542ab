"""The models and batches that are timed, and the least that a GPU must do for them."""

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

Shape = Mapping[str, Any]

QWEN3_SMALL: Shape = {
    "model_type": "qwen3",
    "vocab_size": 151936,
    "hidden_size": 1024,
    "intermediate_size": 3072,
    "num_hidden_layers": 28,
    "num_attention_heads": 16,
    "num_key_value_heads": 8,
    "head_dim": 128,
    "max_position_embeddings": 40960,
    "rope_theta": 1e6,
    "tie_word_embeddings": True,
    "dtype": "bfloat16",
}
LLAMA_8B: Shape = {
    **QWEN3_SMALL,
    "model_type": "llama",
    "vocab_size": 128256,
    "hidden_size": 4096,
    "intermediate_size": 14336,
    "num_hidden_layers": 32,
    "num_attention_heads": 32,
    "rope_theta": 5e5,
    "tie_word_embeddings": False,
}
SHAPES = {"0.6B": QWEN3_SMALL, "8B": LLAMA_8B}
NEW_TOKENS = 128
TOP_P = {"temperature": 0.8, "top_p": 0.9}


class Case(NamedTuple):
    name: str
    prompt_lengths: tuple[int, ...]
    sampled: bool = False


class Timing(NamedTuple):
    prefill_ms: float
    step_ms: float


class Ceilings(NamedTuple):
    bytes_per_ms: float
    flops_per_ms: float


ALONE = Case("batch 1", (128,))
BATCH = Case("batch 32", (128,) * 32)
SAMPLED_BATCH = Case("batch 32, top-p", (128,) * 32, sampled=True)
OTHER_CASES = (
    Case("batch 7", (128,) * 7),
    Case("batch 200", (128,) * 200),
    Case("batch 1, prompt 4,000", (4000,)),
    Case("batch 7, prompts 4,000", (4000,) * 7),
    Case("batch 32, prompts 16 to 4,000", tuple(round(16 * 250 ** (row / 31)) for row in range(32))),
    Case("batch 64, prompts 16 to 4,000", tuple(round(16 * 250 ** (row / 63)) for row in range(64))),
)


def write(shape: Shape, folder: str | Path, **overrides: object) -> Path:
    """A checkpoint without weights, for `load_format: DUMMY`."""
    (Path(folder) / "config.json").write_text(json.dumps({**shape, **overrides}))
    return Path(folder)


def floor(shape: Shape, case: Case, ceilings: Ceilings) -> Timing:
    """The larger of the time to read the weights and the KV once, and the time for the arithmetic."""
    q_size, kv_size = (shape[key] * shape["head_dim"] for key in ("num_attention_heads", "num_key_value_heads"))
    layers, hidden, rows = shape["num_hidden_layers"], shape["hidden_size"], len(case.prompt_lengths)
    body = layers * hidden * (2 * q_size + 2 * kv_size + 3 * shape["intermediate_size"])
    head = hidden * shape["vocab_size"]

    def milliseconds(tokens: int, cached: float, attended: float) -> float:
        moved = 2 * (body + head + 2 * layers * kv_size * cached)
        flops = 2 * (body * tokens + head * rows + 2 * layers * q_size * attended)
        return float(max(moved / ceilings.bytes_per_ms, flops / ceilings.flops_per_ms))

    prompts = sum(case.prompt_lengths)
    context = prompts + rows * NEW_TOKENS / 2
    pairs = sum(math.comb(length + 1, 2) for length in case.prompt_lengths)
    return Timing(milliseconds(prompts, prompts, pairs), milliseconds(rows, context, context))
