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
        if type(value) in _SCALARS:
            return value
        if isinstance(value, Enum):
            return copy(value.value, depth)
        if isinstance(value, int):
            if abs(value) >= _LARGEST_NUMBER:
                raise TooLarge(f"a number has more than {limits.NUMBER_LENGTH} digits", "Check the numbers.")
            return value
        if not isinstance(value, Mapping | list | tuple | set | frozenset | range):
            return os.fspath(value) if isinstance(value, os.PathLike) else value
        budget -= len(value)
        if depth > limits.DEPTH or budget < 0:
            message = f"the mapping is nested more than {limits.DEPTH} deep or holds more than {limits.NODES:,} values"
            raise TooLarge(message, "Look for a container that holds itself.")
        if isinstance(value, Mapping):
            return {copy(key, depth) if type(key) is int else key: copy(item, depth + 1) for key, item in value.items()}
        return [copy(item, depth + 1) for item in value]

    copied: dict[Any, Any] = copy(mapping, 1)
    return copied
