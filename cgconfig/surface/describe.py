"""What a field takes, in words."""

from typing import Any

from cgconfig.catalog import Record
from cgconfig.surface.table import Type
from cgconfig.wording import names

_BOUNDS = {"ge": "of at least", "gt": "above", "le": "of at most", "lt": "below"}


def describe(field: Record) -> str:
    return _describe(field["type"], field, outermost=True)


def _describe(type_: Type, field: Record, outermost: bool = False) -> str:
    phrases = (_phrase(alternative, field, outermost) for alternative in type_)
    return " or ".join(dict.fromkeys(filter(None, phrases))) or "a Python object"


def _phrase(alternative: list[Any], field: Record, outermost: bool) -> str:
    kind = alternative[0]
    least = "non-empty " if outermost and field.get("min_length") else ""
    if kind in ("literal", "enum") or (kind == "str" and "values" in field):
        return names(field["values"], "or", most=20)
    if kind in ("int", "float"):
        bounds = " and ".join(f"{words} {field[bound]}" for bound, words in _BOUNDS.items() if bound in field)
        noun = "an integer" if kind == "int" else "a finite number" if field.get("finite") else "a number"
        return " ".join(filter(None, [noun, bounds.replace("and of ", "and "), "(unquoted)" * ("strict" in field)]))
    if kind in ("list", "set", "tuple"):
        length = f" of {field['tuple_length']}" if kind == "tuple" and "tuple_length" in field else ""
        return f"a {least}list{length} (each {_describe(alternative[1], field)})"
    if kind == "dict" and alternative[2] != [["any"]]:
        return f"a mapping from {_describe(alternative[1], {})} to {_describe(alternative[2], field)}"
    if kind == "bool":
        return "true or false" + " (unquoted)" * ("strict" in field)
    text: str = field.get("looks_like", f"{least}text")
    return {"str": text, "null": "null", "model": "a mapping", "dict": "a mapping", "any": "anything"}.get(kind, "")
