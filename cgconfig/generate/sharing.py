"""Parts that several compiled rules have in common, written once."""

import hashlib
import json
from collections import Counter
from typing import Any

from cgconfig.generate.logic import Schema

_WORTH_SHARING = 100  # characters; a reference takes about half as many


def share_repeats(rules: list[dict[str, Any]]) -> dict[str, Schema]:
    """Replace the repeated parts with references, and return their definitions."""
    uses: Counter[str] = Counter()
    definitions: dict[str, Schema] = {}

    def count(schema: Schema) -> Schema:
        text = json.dumps(schema, sort_keys=True)
        uses[text] += 1
        return _map_parts(schema, count) if uses[text] == 1 else schema

    def share(schema: Schema) -> Schema:
        text = json.dumps(schema, sort_keys=True)
        if uses[text] < 2 or len(text) < _WORTH_SHARING:
            return _map_parts(schema, share)
        name = f"part-{hashlib.sha256(text.encode()).hexdigest()[:8]}"  # by content, so that an edit moves no other
        definitions[name] = _map_parts(schema, share)
        return {"$ref": f"#/$defs/{name}"}

    for rule in rules:
        _map_parts(rule, count)
    rules[:] = [_map_parts(rule, share) for rule in rules]
    return definitions


def _map_parts(schema: Schema, function: Any) -> Schema:
    if not isinstance(schema, dict):
        return schema
    mapped = dict(schema)
    for keyword in schema.keys() & {"not", "if", "then", "else"}:
        mapped[keyword] = function(schema[keyword])
    for keyword in schema.keys() & {"allOf", "anyOf"}:
        mapped[keyword] = [function(part) for part in schema[keyword]]
    if "properties" in schema:
        mapped["properties"] = {key: function(part) for key, part in schema["properties"].items()}
    return mapped
