"""The fields of a release as JSON Schema. It describes the plain spellings, not all that the loader coerces."""

from typing import Any

from cgconfig.catalog import Record
from cgconfig.generate.logic import Schema, all_of, any_of, negated, with_key
from cgconfig.surface.table import Table, Type, models_in

_JSON_TYPES = {"int": "integer", "float": "number", "bool": "boolean", "str": "string", "null": "null"}
_BOUNDS = {"ge": "minimum", "gt": "exclusiveMinimum", "le": "maximum", "lt": "exclusiveMaximum"}
# An editor sees a number used as a key as text, and a YAML loader as a number.
_INTEGER_KEY = {"type": ["integer", "string"], "pattern": "^-?[0-9]+$"}


def spellings(field: Record) -> dict[Any, Any]:
    """The plain ways to write each of a field's choices, with the choice that each one means."""
    written = {value: value for value in field["values"]}
    if field.get("any_case"):
        written |= {value.lower(): value for value in field["values"]}
    return written


def has_tag(table: Table, field: Record, tags: list[str]) -> Schema:
    """A mapping that a tagged field reads as one of these arms."""
    written = with_key(field["tag"], {"enum": tags}, False)
    inferred: Schema = False
    otherwise: Schema = True
    for tag, keys in field.get("tag_if_set", {}).items():
        is_set = any_of(*(with_key(key, {"not": {"enum": [None, 0]}}, False) for key in keys))
        inferred = any_of(inferred, all_of(otherwise, is_set, tag in tags))
        otherwise = all_of(otherwise, negated(is_set))
    inferred = any_of(inferred, all_of(otherwise, field.get("default_tag") in tags))
    return any_of(written, all_of({"not": {"required": [field["tag"]]}}, inferred))


class Shapes:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.definitions: dict[str, Schema] = {}

    def model(self, name: str) -> dict[str, Any]:
        fields = self.table.fields(name)
        schema: dict[str, Any] = {"type": "object", "properties": {key: self._field(f) for key, f in fields.items()}}
        if required := [key for key, field in fields.items() if field.get("required")]:
            schema["required"] = required
        return schema if self.table.models[name].get("open") else schema | {"additionalProperties": False}

    def _reference(self, name: str) -> dict[str, Any]:
        if name not in self.definitions:
            self.definitions[name] = self.model(name)
        return {"$ref": f"#/$defs/{name}"}

    def _field(self, field: Record) -> dict[str, Any]:
        schema = self._tagged(field) if "tag" in field else self._type(field["type"], field, True)
        if ["object"] in field["type"]:
            schema["doNotSuggest"] = True
        if discard := field.get("discard"):
            schema = {} if discard == "always" else {"if": {"type": "object"}, "then": schema}
        notes = {
            "description": field.get("doc"),
            "default": field.get("default"),
            "deprecated": field.get("deprecated"),
        }
        return schema | {key: value for key, value in notes.items() if value not in (None, {})}

    def _tagged(self, field: Record) -> dict[str, Any]:
        """Dispatching on the tag makes an editor complain about the one arm that was meant."""
        arms = self.table.arms(field)
        types = ["object", *(_JSON_TYPES[kind] for kind, *_ in field["type"] if kind != "model")]
        dispatch = [
            {
                "if": all_of({"type": "object"}, has_tag(self.table, field, [t for t in arms if arms[t] == model])),
                "then": self._reference(model),
            }
            for model in models_in(field["type"])
        ]
        required = {} if "default_tag" in field else {"required": [field["tag"]]}
        return {"type": types, "properties": {field["tag"]: {"enum": list(arms)}}, "allOf": dispatch} | required

    def _type(self, type_: Type, field: Record, outermost: bool = False) -> dict[str, Any]:
        options = [option for option in (self._alternative(o, field, outermost) for o in type_) if option is not None]
        if len(options) == 1:
            return options[0]
        if all("enum" in option or option in ({"type": "null"}, {"type": "boolean"}) for option in options):
            values = (
                option.get("enum", [None] if option.get("type") == "null" else [True, False]) for option in options
            )
            return {"enum": list(dict.fromkeys(value for listed in values for value in listed))}
        if len(options) == 2 and "$ref" in options[0]:
            return {"type": ["object", "null"], "if": {"type": "object"}, "then": options[0]}
        if all("type" in option for option in options):  # each keyword applies to its own type only
            merged = {key: value for option in options for key, value in option.items()}
            return merged | {"type": [option["type"] for option in options]}
        return {"anyOf": options}

    def _alternative(self, alternative: list[Any], field: Record, outermost: bool) -> dict[str, Any] | None:
        kind = alternative[0]
        least = field.get("min_length") if outermost else None
        schema: dict[str, Any]
        if kind == "object":
            return None
        if kind == "any":
            return {}
        if kind == "model":
            return self._reference(alternative[1])
        if kind in ("literal", "enum") or (kind == "str" and "values" in field):
            return {"enum": list(spellings(field))}
        if kind in ("list", "set", "tuple"):
            length = field.get("tuple_length") if kind == "tuple" else None
            items = self._type(alternative[1], field)
            schema = {"type": "array", "items": items, "minItems": length or least, "maxItems": length}
        elif kind == "dict":
            names = (
                {"enum": field["keys"]} if "keys" in field else _INTEGER_KEY if alternative[1] == [["int"]] else None
            )
            values = self._type(alternative[2], field) or None
            schema = {"type": "object", "propertyNames": names, "additionalProperties": values}
        elif kind == "str":
            schema = {"type": "string", "pattern": field.get("pattern"), "minLength": least}
        else:
            bounds = {keyword: field.get(key) for key, keyword in _BOUNDS.items()} if kind in ("int", "float") else {}
            schema = {"type": _JSON_TYPES[kind], **bounds}
        return {key: value for key, value in schema.items() if value is not None}
