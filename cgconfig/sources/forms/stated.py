"""Facts as launchers' files state them. Anything that is not plainly a fact is left unknown."""

from typing import Any


def whole_number(value: Any) -> int | None:
    if type(value) is str and value.isdecimal() and len(value) < 10:
        value = int(value)
    return value if type(value) is int and value > 0 else None


def items_of(value: Any) -> list[dict[Any, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def environment(value: Any) -> dict[str, str]:
    """Variables from a mapping, or from Kubernetes' list of names and values."""
    pairs = value.items() if isinstance(value, dict) else ((e.get("name"), e.get("value")) for e in items_of(value))
    return {str(name): str(text) for name, text in pairs if text is not None}
