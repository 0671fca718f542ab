"""A Hugging Face checkpoint on disk or on the hub, and slices of its tensors."""

import json
import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import torch
from huggingface_hub import snapshot_download
from safetensors import SafetensorError, safe_open
from torch import Tensor

from engine_ref.kernels import Norm
from engine_ref.models.config import CheckpointError, ModelConfig
from engine_ref.models.placement import Placement

WHOLE = slice(None)


class Checkpoint:
    """Opening one reads only its settings. With `dummy`, its weights are random and need no files."""

    def __init__(self, source: str | Path, dummy: bool = False) -> None:
        self.source = str(source)
        self.dummy = dummy
        self.folder = self._fetch("*.json")
        self.settings = _read_json(self.folder / "config.json")
        try:
            self.config = ModelConfig.from_settings(self.settings)
        except (ValueError, TypeError) as error:
            raise CheckpointError(f"{self.folder / 'config.json'}: {error}") from None

    @property
    def eos_token_ids(self) -> tuple[int, ...]:
        generation = self.folder / "generation_config.json"
        ids = (self.settings | (_read_json(generation) if generation.exists() else {})).get("eos_token_id")
        listed = [] if ids is None else ids if isinstance(ids, list) else [ids]
        if any(type(token) is not int for token in listed):
            raise CheckpointError(f"{self.folder}: eos_token_id must be a whole number or a list of them, not {ids!r}")
        return tuple(listed)

    @cached_property
    def tensors(self) -> dict[str, Any]:
        """Each stored tensor, unread until it is sliced."""
        if self.dummy:
            return {}
        folder = self._fetch("model*.safetensors")
        index = folder / "model.safetensors.index.json"
        names = set(_read_json(index).get("weight_map", {}).values()) if index.exists() else {"model.safetensors"}
        return {name: tensor for file in sorted(names) for name, tensor in open_tensors(folder / file).items()}

    def _fetch(self, pattern: str) -> Path:
        if Path(self.source).is_dir():
            return Path(self.source)
        if Path(self.source).is_absolute() or self.source.startswith("."):
            raise CheckpointError(f"{self.source} is not a folder")
        try:
            return Path(snapshot_download(self.source, allow_patterns=pattern))
        except Exception as error:  # the hub client's failures share no narrower base
            reason = str(error).strip().partition("\n")[0]
            raise CheckpointError(f"{self.source} is not a folder, and the hub did not supply it: {reason}") from error


@dataclass(frozen=True)
class Weights:
    """Reads the tensors under one prefix of a checkpoint onto a rank's device."""

    checkpoint: Checkpoint
    place: Placement
    prefix: str = ""

    def under(self, prefix: str) -> Self:
        return replace(self, prefix=f"{self.prefix}{prefix}.")

    def has(self, name: str) -> bool:
        return self.prefix + name in self.checkpoint.tensors

    def stored(self, name: str, *shape: int) -> Any:
        name, source = self.prefix + name, self.checkpoint.source
        if (tensor := self.checkpoint.tensors.get(name)) is None:
            raise CheckpointError(f"{source} has no tensor {name}")
        if tuple(tensor.get_shape()) != shape:
            raise CheckpointError(f"{source}: {name} is {tensor.get_shape()}, but config.json implies {list(shape)}")
        return tensor

    def read(self, name: str, *shape: int, rows: slice = WHOLE, columns: slice = WHOLE) -> Tensor:
        whole = self._random(name, shape) if self.checkpoint.dummy else self.stored(name, *shape)
        part: Tensor = whole[(rows, columns)[: len(shape)]]
        return part.to(self.place.device, self.place.dtype, copy=True, memory_format=torch.contiguous_format)

    def norm(self, name: str, size: int) -> Norm:
        return Norm(self.read(f"{name}.weight", size), self.checkpoint.config.norm_eps)

    def _random(self, name: str, shape: tuple[int, ...]) -> Tensor:
        # Seeded by name, so that the ranks' slices add up to the model that one rank would make.
        generator = torch.Generator(self.place.device).manual_seed(zlib.crc32((self.prefix + name).encode()))
        tensor = torch.empty(shape, dtype=self.place.dtype, device=self.place.device)
        return tensor.normal_(1.0 if name.endswith("norm.weight") else 0.0, 0.02, generator=generator)


def open_tensors(path: Path) -> dict[str, Any]:
    try:
        file: Any = safe_open(path, framework="pt")
    except FileNotFoundError:
        raise CheckpointError(f"{path} is missing; the engine reads only safetensors files") from None
    except (OSError, SafetensorError) as error:
        raise CheckpointError(f"{path} is not a readable safetensors file: {error}") from None
    names = file.keys()
    return {name: file.get_slice(name) for name in names}


def _read_json(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise CheckpointError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if not isinstance(content, dict):
        raise CheckpointError(f"{path} does not hold a JSON object")
    return content
