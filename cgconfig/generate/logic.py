"""JSON Schemas as boolean formulas."""

from typing import Any

Schema = Any
"""True, False, a dict, or OPAQUE."""

OPAQUE = "a condition that JSON Schema cannot express"


def _joined(keyword: str, parts: tuple[Schema, ...], decisive: bool) -> Schema:
    kept: list[Schema] = []
    for part in parts:
        for inner in part[keyword] if isinstance(part, dict) and part.keys() == {keyword} else [part]:
            if inner is decisive:
                return decisive
            if inner is not (not decisive) and inner not in kept:
                kept.append(inner)
    if OPAQUE in kept:
        return OPAQUE
    return {keyword: kept} if len(kept) > 1 else kept[0] if kept else not decisive


def all_of(*parts: Schema) -> Schema:
    return _joined("allOf", parts, False)


def any_of(*parts: Schema) -> Schema:
    return _joined("anyOf", parts, True)


def negated(schema: Schema) -> Schema:
    if isinstance(schema, bool):
        return not schema
    if schema is OPAQUE:
        return OPAQUE
    return schema["not"] if schema.keys() == {"not"} else {"not": schema}


def with_key(key: str, schema: Schema, absent_matches: bool) -> Schema:
    """A mapping whose `key` matches `schema`."""
    if schema is absent_matches or schema is OPAQUE:
        return schema
    if schema is False:
        return {"not": {"type": "object", "required": [key]}}
    return ({} if schema is True else {"properties": {key: schema}}) | ({} if absent_matches else {"required": [key]})
