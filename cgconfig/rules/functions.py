"""The functions that a rule may call. A key that is absent reads as None, so each of them takes None."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar

from cgconfig import wording
from cgconfig.graphs import sizes
from cgconfig.rules.undecided import PLACEHOLDER, Undecided
from cgconfig.sources.placeholders import is_placeholder

Function = TypeVar("Function", bound=Callable[..., Any])

FUNCTIONS: dict[str, Callable[..., Any]] = {}

_RESERVED_INPUTS = {
    "input_ids",
    "seq_lens",
    "multi_item_part_lens",
    "attn_metadata",
    "return_context_logits",
    "position_ids",
}


def _callable(function: Function) -> Function:
    FUNCTIONS[function.__name__.removesuffix("_")] = function
    return function


for _function in (
    sizes.batch_ladder,
    sizes.token_ladder,
    sizes.length_ladder,
    sizes.with_sizes,
    sizes.capped_sizes,
    sizes.holes,
    sizes.widest_gap,
    wording.names,
    wording.count,
    wording.span,
):
    _callable(_function)


def _numbers(arguments: tuple[Any, ...]) -> list[Any]:
    return [item for item in (arguments[0] or () if len(arguments) == 1 else arguments) if item is not None]


@_callable
def min_(*arguments: Any) -> Any:
    return min(_numbers(arguments), default=None)


@_callable
def max_(*arguments: Any) -> Any:
    return max(_numbers(arguments), default=None)


@_callable
def sum_(items: Any) -> Any:
    return sum(items or ())


@_callable
def abs_(number: Any) -> Any:
    return number and abs(number)


@_callable
def len_(items: Any) -> int:
    return len(items or ())


@_callable
def sorted_(items: Any) -> list[Any]:
    return sorted(items or ())


@_callable
def divide_up(number: int | None, divisor: int | None) -> int | None:
    return -(-number // divisor) if number is not None and divisor else None


@_callable
def distinct(items: Any) -> list[Any]:
    return list(dict.fromkeys(items or ()))


@_callable
def repeats(items: Any) -> list[Any]:
    return [item for item, times in Counter(items or ()).items() if times > 1]


@_callable
def outside(items: Any, allowed: Any) -> list[Any]:
    known = set(allowed or ())
    return [item for item in distinct(items) if item not in known]


@_callable
def above(items: Any, bound: Any) -> list[Any]:
    return [item for item in items or () if item > bound]


@_callable
def at_least(items: Any, bound: Any) -> list[Any]:
    return [max(item, bound) for item in items or ()]


@_callable
def is_mapping(value: Any) -> bool:
    return isinstance(value, dict)


@_callable
def keys(mapping: Any) -> list[Any]:
    return list(mapping or ())


@_callable
def values(mapping: Any) -> list[Any]:
    return list((mapping or {}).values())


@_callable
def entries(mapping: Any) -> list[dict[str, Any]]:
    return [{"key": key, "value": value} for key, value in (mapping or {}).items()]


@_callable
def get(mapping: Any, key: Any) -> Any:
    if is_placeholder(value := mapping.get(key) if isinstance(mapping, dict) else None):
        raise Undecided(PLACEHOLDER)
    return value


@_callable
def first_value(mapping: Any) -> Any:
    """The value of the smallest key."""
    return mapping[min(mapping)] if mapping else None


@_callable
def differing_keys(mapping: Any, other: Any) -> list[Any]:
    shared = [key for key in mapping if key in other] if isinstance(other, dict) else []
    unequal = [key for key in shared if mapping[key] != other[key]]
    certain = [key for key in unequal if not _may_be_equal(mapping[key], other[key])]
    if unequal and not certain:
        raise Undecided(PLACEHOLDER)
    return certain


def _may_be_equal(one: Any, other: Any) -> bool:
    """Once their placeholders are filled in."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_may_be_equal(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_may_be_equal, one, other))
    return bool(one == other) or is_placeholder(one) or is_placeholder(other)


@_callable
def as_strings(mapping: Any) -> dict[str, str]:
    return {str(key): str(value) for key, value in mapping.items()}


@_callable
def upper(text: Any) -> Any:
    return text and text.upper()


@_callable
def is_word(text: Any, word: str) -> bool:
    """Equality in any letter case."""
    return bool(upper(text) == word.upper())


@_callable
def starts_with(text: Any, *prefixes: str) -> bool:
    return isinstance(text, str) and text.startswith(prefixes)


@_callable
def in_bytes(size: int | str) -> int | str:
    if isinstance(size, str) and (match := re.match(r"\s*(\d{1,30})\s*([KMGT]?)", size.upper())):
        return int(match[1]) << 10 * ("", "K", "M", "G", "T").index(match[2])
    return size


@_callable
def ascending_pairs(pairs: Any) -> list[Any]:
    return [pair for pair in pairs or () if pair[0] < pair[1]]


@_callable
def bad_input_names(inputs: Any) -> list[str]:
    listed = [item["name"] for item in inputs or ()]
    return distinct(
        [*repeats(listed), *(name for name in listed if not name.isidentifier() or name in _RESERVED_INPUTS)]
    )


@_callable
def bad_input_shapes(inputs: Any) -> list[str]:
    return [item["name"] for item in inputs or () if sum(isinstance(size, str) for size in item["shape"]) != 1]


@_callable
def tree_depth(choices: Any) -> int | None:
    """None unless the paths form a tree. They may be written as text."""
    import json

    try:
        paths = {tuple(path) for path in (json.loads(choices) if isinstance(choices, str) else choices)}
    except (TypeError, ValueError, RecursionError):
        return None
    whole = all(len(path) == 1 or path[:-1] in paths for path in paths)
    return max(map(len, paths), default=None) if whole else None
