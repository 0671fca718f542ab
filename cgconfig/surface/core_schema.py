"""pydantic's validator for a field table, built without pydantic's classes, which take 70 ms to import."""

import marshal
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from pydantic_core import SchemaValidator

from cgconfig.catalog import Record
from cgconfig.surface.table import Table, Type, table

Schema = dict[str, Any]

BOUNDS = ("ge", "gt", "le", "lt")
TEXT_ARM = "<text>"
_NOTHING: Schema = {"type": "is-instance", "cls": type("PythonObject", (), {})}


@cache
def top_validator(table_name: str, model: str, tolerant: bool) -> SchemaValidator:
    """It lets the top-level sections pass. A config has few of them, so each is built when it is first met.

    A tolerant validator gives bad fields their defaults, so that the rules can still judge the rest.
    """
    return SchemaValidator(_builder(table_name, tolerant).model(model, True))


@cache
def section_validator(table_name: str, model: str, key: str, arm: str | None, tolerant: bool) -> SchemaValidator:
    """For a mapping with only that key. Of a tagged section, only the arm that is named is built."""
    field = table(table_name).fields(model)[key]
    kept = [option for option in field["type"] if option[0] != "model" or option[1] == (arm or option[1])]
    section = _builder(table_name, tolerant).field(field | {"type": kept})
    return SchemaValidator({"type": "typed-dict", "fields": {key: section}})


@cache
def _builder(table_name: str, tolerant: bool) -> "_Builder":
    return _Builder(table(table_name), tolerant)


class _Builder:
    def __init__(self, fields: Table, tolerant: bool) -> None:
        self.table, self.tolerant = fields, tolerant
        self.model = cache(self._model)

    def _model(self, model: str, without_sections: bool = False) -> Schema:
        fields = {
            name: self.field(field, checked=not (without_sections and "section" in field))
            for name, field in self.table.fields(model).items()
        }
        extra = "allow" if self.table.models[model].get("open") else "ignore" if self.tolerant else "forbid"
        return {"type": "typed-dict", "fields": fields, "extra_behavior": extra}

    def field(self, field: Record, checked: bool = True) -> Schema:
        schema = self.type(field["type"], field, outermost=True) if checked else {"type": "any"}
        if discard := field.get("discard"):
            schema = _before(partial(_discard, discard, field["default"]), schema)
        if field.get("required") and not self.tolerant:
            return {"type": "typed-dict-field", "schema": schema}
        default = field.get("default")
        filler = {"default_factory": self._copier(field)} if isinstance(default, dict | list) else {"default": default}
        schema = {"type": "default", "schema": schema, **filler}
        if self.tolerant:
            schema["on_error"] = "default"
        return {"type": "typed-dict-field", "schema": schema, "required": False}

    def _copier(self, field: Record) -> Callable[[], Any]:
        """Each config gets its own copy of a default section, since overrides change it in place."""
        return partial(marshal.loads, marshal.dumps(self.table.default(field)))

    def type(self, type_: Type, field: Record, outermost: bool = False) -> Schema:
        alternatives = [alternative for alternative in type_ if alternative != ["null"]]
        if "tag" in field:
            schema = self.tagged(field)
        elif "values" in field and alternatives[0][0] in ("str", "enum") and not field.get("values_checked_by_rule"):
            schema = self.choice(field)
        elif len(alternatives) == 1:
            schema = self.alternative(alternatives[0], field, outermost)
        else:
            choices = [self.alternative(alternative, field, outermost) for alternative in alternatives]
            schema = {"type": "union", "choices": choices, "custom_error_type": "no_arm", "custom_error_message": ""}
        return {"type": "nullable", "schema": schema} if len(alternatives) < len(type_) else schema

    def tagged(self, field: Record) -> Schema:
        def tag(value: Any) -> Any:
            if isinstance(value, dict):
                found = self.table.tag_of(field, value)
                return found if isinstance(found, str) and found != TEXT_ARM else None
            return TEXT_ARM if isinstance(value, str) else None

        choices = {name: self.model(model) for name, model in self.table.arms(field).items()}
        if ["str"] in field["type"]:
            choices[TEXT_ARM] = {"type": "str"}
        return {"type": "tagged-union", "choices": choices, "discriminator": tag}

    def choice(self, field: Record) -> Schema:
        schema: Schema = {"type": "literal", "expected": field["values"]}
        return _before(partial(_listed_spelling, field), schema) if field.get("any_case") else schema

    def alternative(self, alternative: list[Any], field: Record, outermost: bool) -> Schema:
        kind = alternative[0]
        schema: Schema = {"type": kind}
        if kind == "model":
            return self.model(alternative[1])
        if kind == "literal":
            return {"type": "str"} if field.get("values_checked_by_rule") else self.choice(field)
        if kind == "object":
            return _NOTHING
        if kind in ("list", "set", "tuple"):
            schema = {"type": "list", "items_schema": self.type(alternative[1], field), "fail_fast": True}
            if kind == "tuple" and "tuple_length" in field:
                schema["min_length"] = schema["max_length"] = field["tuple_length"]
        elif kind == "dict":
            keys = {"type": "literal", "expected": field["keys"]} if "keys" in field else self.type(alternative[1], {})
            schema |= {"keys_schema": keys, "values_schema": self.type(alternative[2], field)}
        elif kind == "str" and "pattern" in field:
            schema["pattern"] = field["pattern"]
        elif kind in ("int", "float"):
            schema |= {bound: field[bound] for bound in BOUNDS if bound in field}
            if field.get("finite"):
                schema["allow_inf_nan"] = False
        if field.get("strict") and kind in ("int", "bool"):
            schema["strict"] = True
        if outermost and "min_length" in field:
            schema["min_length"] = field["min_length"]
        return schema


def _before(function: Any, schema: Schema) -> Schema:
    return {"type": "function-before", "function": {"type": "no-info", "function": function}, "schema": schema}


def _discard(when: str, default: Any, value: Any) -> Any:
    return value if when == "unless_mapping" and isinstance(value, dict) else default


def _listed_spelling(field: Record, value: Any) -> Any:
    if isinstance(value, str):
        return next((choice for choice in field["values"] if choice.lower() == value.lower()), value)
    if field.get("by_index") and type(value) is int and 0 <= value < len(field["values"]):
        return field["values"][value]
    return value
