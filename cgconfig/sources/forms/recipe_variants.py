"""The recipes that `base`, `override_*` and `zip_override_*` stand for."""

from collections.abc import Iterator
from typing import Any

from cgconfig import limits
from cgconfig.sources.located import adopt, copy_of, discard, place_of
from cgconfig.sources.plain import require_few_values, size_of
from cgconfig.sources.yaml_reader import ReadError, TooLarge


class RecipeError(ReadError):
    rule = "invalid-recipe"


def expand(document: dict[Any, Any]) -> list[tuple[str, dict[Any, Any]]]:
    """Each variant with its name. Where there are variants, `base` alone may be incomplete and is left out."""
    if "base" not in document:
        return [("", document)]
    lengths = {
        name: _zip_length(document, name) if name.startswith("zip_") else 1
        for name, override in document.items()
        if isinstance(name, str) and name.startswith(("override_", "zip_override_")) and isinstance(override, dict)
    }
    if sum(lengths.values()) > limits.RECIPE_VARIANTS:
        message = f"the recipe has more than {limits.RECIPE_VARIANTS:,} variants"
        raise TooLarge(
            message, "Split it into several files.", place_of(document, max(lengths, key=lengths.__getitem__))
        )
    base_size = size_of(document["base"])
    require_few_values(sum(length * (base_size + _key_count(document[name])) for name, length in lengths.items()))
    variants = [
        (f"{name}[{index}]", _merge(document["base"], document[name], index))
        if name.startswith("zip_")
        else (name, _merge(document["base"], document[name], None))
        for name, length in lengths.items()
        for index in range(length)
    ]
    return variants or [("base", document["base"])]


def _key_count(value: Any) -> int:
    return len(value) + sum(map(_key_count, value.values())) if isinstance(value, dict) else 0


def _list_lengths(mapping: dict[Any, Any]) -> Iterator[int]:
    for value in mapping.values():
        if isinstance(value, dict):
            yield from _list_lengths(value)
        elif isinstance(value, list):
            yield len(value)


def _zip_length(document: dict[Any, Any], name: str) -> int:
    lengths = set(_list_lengths(document[name])) - {1}  # a list of one item serves every variant
    if len(lengths) > 1 or 0 in lengths:
        message = f"the lists of {name} cannot be zipped: their lengths are {sorted(lengths)}"
        raise RecipeError(message, "Give every list the same number of items, or one.", place_of(document, name))
    return max(lengths, default=1)


def _merge(base: Any, override: dict[Any, Any], index: int | None) -> dict[Any, Any]:
    """Mappings merge, lists replace, and null deletes the key."""
    merged = copy_of(base if isinstance(base, dict) else override)
    for key, value in override.items():
        origin: Any = override
        origin_key, zipped = key, index is not None and isinstance(value, list)
        if zipped:
            origin, origin_key = value, index if len(value) > 1 else 0
            value = value[origin_key]
        if value is None and isinstance(base, dict):
            discard(merged, key)
            continue
        if isinstance(value, dict):
            value = _merge(base.get(key) if isinstance(base, dict) else None, value, None if zipped else index)
        adopt(merged, key, value, origin, origin_key)
    return merged
