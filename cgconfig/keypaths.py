"""Paths into nested mappings."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Any

KeyPath = tuple[Hashable, ...]

ABSENT: Any = type("Absent", (), {"__repr__": lambda self: "ABSENT"})()


@lru_cache(maxsize=4096)
def split(path: str) -> tuple[str, ...]:
    return tuple(path.split(".")) if path else ()


def dotted(path: KeyPath) -> str:
    return "".join(f"[{part}]" if type(part) is int else f".{part}" for part in path).removeprefix(".")


def lookup(value: Any, path: KeyPath, default: Any = None) -> Any:
    for key in path:
        if not isinstance(value, dict) or key not in value:
            return default
        value = value[key]
    return value
