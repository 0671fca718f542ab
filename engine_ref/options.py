"""The engine's own settings: those that a TensorRT-LLM config has no key for."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import torch

from engine_ref.models.config import DTYPES

DEFAULT_MAX_GRAPH_NODES = 32_768
CHOICES = {
    "device": ("cpu", "cuda"),
    "dtype": ("auto", *DTYPES),
    "kernels": ("torch", "triton"),
    "capture": ("startup", "on_demand"),
}


@dataclass(frozen=True, kw_only=True)
class EngineOptions:
    device: str | None = None
    """By default cuda, if there is a GPU."""
    dtype: str | None = None
    """Overrides the config's. `auto` is the checkpoint's on a GPU, and float32 on a CPU."""
    kernels: str | None = None
    """By default triton on a GPU."""
    capture: Literal["startup", "on_demand"] = "startup"
    warmup_steps: int = 2
    """Eager steps before a graph is captured on demand."""
    prefetch: bool = False
    """Capture the next page bucket's graph before a batch reaches it."""
    prefetch_min_free_mib: int = 512
    max_graph_nodes: int | None = None
    """0 is no cap. The default caps only graphs captured on demand."""
    max_graphs: int = 0
    seed: int | None = None
    """Makes the requests that have no seed of their own repeat from run to run."""
    system_prompt_cache_tokens: int = 16_384
    vocabulary: str | Path | None = None
    """A safetensors file with the only token ids that the target may emit."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name in CHOICES and value not in (None, *CHOICES[name]):
                raise ValueError(f"{name} must be one of {', '.join(CHOICES[name])}, not {value!r}")
            if isinstance(value, int) and value < 0:
                raise ValueError(f"{name} cannot be negative")
        if self.prefetch and self.capture != "on_demand":
            raise ValueError("prefetch needs capture on demand: at start-up every graph is captured already")
        if self.device == "cuda" and not torch.cuda.is_available():
            raise ValueError("device is cuda, but torch sees no GPU")
