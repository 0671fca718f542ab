"""What edits mean for the data, worked out without the text, to check the edited text against."""

from collections.abc import Iterable
from typing import Any

from cgconfig.editing.layout import Refused
from cgconfig.findings import Edit
from cgconfig.keypaths import ABSENT, dotted, lookup
from cgconfig.sources.plain import plain_copy


def same(one: Any, other: Any) -> bool:
    """Stricter than ==, for which 1 is True, and kinder to NaN."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(item, other[key]) for key, item in one.items())
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return repr(one) == repr(other)


def is_covered_by(value: Any, written: Any) -> bool:
    """Whether a key that moves onto a written one adds nothing to it."""
    return same(value, written) or (value == {} and isinstance(written, dict))


def intended(values: dict[Any, Any], edits: Iterable[Edit]) -> dict[Any, Any]:
    result = plain_copy(values)
    for edit in edits:
        parent = lookup(result, edit.source[:-1])
        value = parent.pop(edit.source[-1], ABSENT) if isinstance(parent, dict) else ABSENT
        value = edit.value[0] if edit.value else value
        if edit.target is None or value is ABSENT:
            continue
        section = result
        for depth, key in enumerate(edit.target[:-1], start=1):
            if not isinstance(section := section.setdefault(key, {}), dict):
                raise Refused(f"{dotted(edit.target[:depth])} is written, and is no section")
        if not is_covered_by(value, section.setdefault(edit.target[-1], plain_copy({"": value})[""])):
            raise Refused(f"{dotted(edit.target)} is written already, with another value")
    return result
