"""A caller's mapping as plain dicts and lists, within the limits that a file has."""

import os
from collections.abc import Mapping
from enum import Enum
from typing import Any

from cgconfig import limits
from cgconfig.sources.yaml_reader import TooLarge

_SCALARS = frozenset({str, bool, float, type(None)})
_LARGEST_NUMBER = 10**limits.NUMBER_LENGTH


def plain_copy(mapping: Mapping[Any, Any]) -> dict[Any, Any]:
    budget = limits.NODES

    def copy(value: Any, depth: int) -> Any:
        nonlocal budget
        if type(value) in _SCALARS and (type(value) is not str or len(value) < limits.CHARACTERS_IN_A_NODE):
            return value
        if isinstance(value, Enum):
            return copy(value.value, depth)
        if isinstance(value, int):
            if abs(value) >= _LARGEST_NUMBER:
                raise TooLarge(f"a number has more than {limits.NUMBER_LENGTH} digits", "Check the numbers.")
            return value
        if not isinstance(value, Mapping | list | tuple | set | frozenset | range | str):
            return os.fspath(value) if isinstance(value, os.PathLike) else value
        budget -= len(value) // (limits.CHARACTERS_IN_A_NODE if isinstance(value, str) else 1)
        if depth > limits.DEPTH or budget < 0:
            message = f"the mapping is nested more than {limits.DEPTH} deep or holds more than {limits.NODES:,} values"
            raise TooLarge(message, "Look for a container that holds itself.")
        if isinstance(value, str):
            return value
        if isinstance(value, Mapping):
            return {copy(key, depth) if type(key) is int else key: copy(item, depth + 1) for key, item in value.items()}
        return [copy(item, depth + 1) for item in value]

    copied: dict[Any, Any] = copy(mapping, 1)
    return copied


def size_of(value: Any) -> int:
    """Values, counted as the limits count them."""
    if isinstance(value, dict | list):
        return 1 + sum(map(size_of, value.values() if isinstance(value, dict) else value))
    return 1 + (len(value) // limits.CHARACTERS_IN_A_NODE if isinstance(value, str) else 0)


def require_few_values(total: int) -> None:
    """Variants and workers repeat what a file says once."""
    if total > limits.NODES_IN_ALL_WORKERS:
        message = f"the file's variants and workers hold more than {limits.NODES_IN_ALL_WORKERS:,} values together"
        raise TooLarge(message, "Split it into several files.")
