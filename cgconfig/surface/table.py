"""One release's field table.

A type is a list of alternatives. Each is a list that starts with its kind: ["int"], ["list", item type],
["dict", key type, item type], ["enum", name] or ["model", name].
"""

from collections.abc import Iterator
from functools import cache
from typing import Any

from cgconfig import catalog
from cgconfig.catalog import Record
from cgconfig.keypaths import KeyPath

Type = list[list[Any]]


def models_in(type_: Type) -> list[str]:
    return [alternative[1] for alternative in type_ if alternative[0] == "model"]


def is_nullable(field: Record) -> bool:
    return ["null"] in field["type"]


class Table:
    def __init__(self, name: str, models: dict[str, Record]) -> None:
        self.name = name
        self.models = models
        self._fields: dict[str, dict[str, Record]] = {}

    def fields(self, model: str) -> dict[str, Record]:
        if model not in self._fields:
            record = self.models[model]
            self._fields[model] = (self.fields(record["extends"]) if "extends" in record else {}) | record["fields"]
        return self._fields[model]

    def arms(self, field: Record) -> dict[str, str]:
        """The models of a tagged field, by their tag."""
        return {tag: model for model in models_in(field["type"]) for tag in self.fields(model)[field["tag"]]["values"]}

    def tag_of(self, field: Record, value: dict[Any, Any]) -> Any:
        if field["tag"] in value:
            tag = value[field["tag"]]
            return tag.lower() if field.get("any_case") and isinstance(tag, str) else tag
        for tag, keys in field.get("tag_if_set", {}).items():
            if any(value.get(key) not in (None, 0) for key in keys):
                return tag
        return field.get("default_tag")

    def model_of(self, field: Record, value: Any) -> str | None:
        """The model that a field's value is read as, if it is read as one."""
        if not isinstance(value, dict):
            return None
        if "tag" in field:
            tag = self.tag_of(field, value)
            return self.arms(field).get(tag) if isinstance(tag, str) else None
        return next(iter(models_in(field["type"])), None)

    def field_at(self, model: str, values: Any, path: KeyPath) -> Record | None:
        """The field that a path names, following the tags that `values` has on the way."""
        field, current = None, model
        for key in path:
            if (field := self.fields(current).get(str(key)) if current else None) is None:
                return None
            values = values.get(key) if isinstance(values, dict) else None
            current = self.model_of(field, values if isinstance(values, dict) else {}) or ""
        return field

    def filled(self, field: Record, value: Any) -> Any:
        """A value with the defaults of its model, if it has one."""
        model = self.model_of(field, value)
        if model is None:
            return value
        return {name: self.default(inner) for name, inner in self.fields(model).items()} | value

    def default(self, field: Record) -> Any:
        return self.filled(field, field.get("default"))

    def walk(self, model: str, prefix: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Record]]:
        """Every field below a model with its path, once for each arm that has it."""
        for name, field in self.fields(model).items():
            yield (*prefix, name), field
            for inner in models_in(field["type"]):
                yield from self.walk(inner, (*prefix, name))


@cache
def table(name: str) -> Table:
    return Table(name, catalog.load(f"fields-{name}"))
