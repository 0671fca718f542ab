"""Values and lists as they appear in messages."""

from collections.abc import Iterable
from typing import Any

LONGEST_VALUE = 80
LONGEST_LIST = 8


def show(value: Any, nested: bool = False) -> str:
    """A value in YAML's spelling, kept short. A mapping's content is never shown, since it may hold a secret."""
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    if isinstance(value, dict):
        return "a mapping"
    if isinstance(value, list | tuple):
        items = [show(item, nested=True) for item in value[:LONGEST_LIST]] if not nested or len(value) < 3 else []
        return f"[{', '.join(items + ['...'] * (len(items) < len(value)))}]"
    if isinstance(value, int) and value.bit_length() > 256:
        return "a huge number"
    text = f"{value:.10g}" if isinstance(value, float) and not value.is_integer() else str(value)
    return text if len(text) <= LONGEST_VALUE else text[: LONGEST_VALUE - 3] + "..."


def names(items: Iterable[Any] | None, conjunction: str = "and", most: int = LONGEST_LIST) -> str:
    listed = list(items or ())
    words = [show(item) for item in listed[:most]]
    if len(listed) > most:
        words.append(f"{len(listed) - most} more")
    return f" {conjunction} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def count(number: int, noun: str) -> str:
    return f"{show(number)} {noun}{'' if number == 1 else 's'}"


def span(first: int, last: int) -> str:
    return show(first) if first == last else f"{show(first)} to {show(last)}"


def printable(text: str) -> str:
    """Spell out whatever a terminal would act on, so that users' text stays text."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)
