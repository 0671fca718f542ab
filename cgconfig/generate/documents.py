"""Where in a file a field's value comes from: its own key, a default, or the top level of a disaggregated file."""

from typing import Any

from jsonschema import Draft202012Validator

from cgconfig import catalog
from cgconfig.catalog import Record
from cgconfig.generate.logic import OPAQUE, Schema, all_of, any_of, negated, with_key
from cgconfig.generate.shapes import has_tag, spellings
from cgconfig.generate.value_tests import TRUTHY
from cgconfig.keypaths import lookup
from cgconfig.surface.table import Table, is_nullable, models_in

_MAPPING = {"type": "object"}


def matches(schema: Schema, value: Any) -> bool:
    return Draft202012Validator(schema).is_valid(value)


class Document:
    """A file whose top level is read as `model`."""

    def __init__(self, table: Table, model: str) -> None:
        self.table, self.model = table, model

    def value_matches(self, path: tuple[str, ...], test: Schema) -> Schema:
        """The files in which a field's value, written or default, matches `test`."""
        return self._placed(path[0], *self._entry(self.model, path, test))

    def is_written(self, path: tuple[str, ...]) -> Schema:
        if not any(found == path for found, _ in self.table.walk(self.model)):
            return False
        schema: Schema = True
        for key in reversed(path[1:]):
            schema = _MAPPING | with_key(key, schema, False)
        return self._placed(path[0], schema, False)

    def _placed(self, key: str, schema: Schema, absent_matches: bool) -> Schema:
        return with_key(key, schema, absent_matches)

    def _entry(self, model: str, path: tuple[str, ...], test: Schema) -> tuple[Schema, bool]:
        """The schema for the first key's value, and whether leaving that key out matches."""
        if (field := self.table.fields(model).get(path[0])) is None:
            return matches(test, None), matches(test, None)
        absent_matches = matches(test, lookup(self.table.default(field), path[1:]))
        if len(path) == 1:
            return _for_field(field, test), absent_matches
        if not models_in(field["type"]):  # a free mapping
            return self._section(with_key(path[1], test, matches(test, None)), test), absent_matches
        return self._section(self._arms(field, path[1:], test), test), absent_matches

    def _section(self, inside: Schema, test: Schema) -> Schema:
        """Below a null, everything reads as null."""
        if inside is matches(test, None) or inside is OPAQUE:
            return inside
        if matches(test, None):
            return inside if inside and inside.keys() == {"properties"} else any_of(negated(_MAPPING), inside)
        return _MAPPING if inside is True else _MAPPING | inside

    def _arms(self, field: Record, path: tuple[str, ...], test: Schema) -> Schema:
        entries = {model: self._entry(model, path, test) for model in models_in(field["type"])}
        having = [entry for model, entry in entries.items() if path[0] in self.table.fields(model)]
        if "tag" in field and path == (field["tag"],):
            tags = [tag for tag in self.table.arms(field) if matches(test, tag)]
            return len(tags) == len(self.table.arms(field)) or (bool(tags) and has_tag(self.table, field, tags))
        # An arm without the key refuses it, so it needs no branch of its own unless leaving the key out differs.
        if all(entry == having[0] for entry in having) and len({absent for _, absent in entries.values()}) == 1:
            return with_key(path[0], *(having or list(entries.values()))[0])
        branches: list[tuple[Schema, list[str]]] = []
        for tag, model in self.table.arms(field).items():
            schema = with_key(path[0], *entries[model])
            same = next((tags for other, tags in branches if other == schema), None)
            if same is None:
                branches.append((schema, [tag]))
            else:
                same.append(tag)
        return any_of(*(all_of(has_tag(self.table, field, tags), schema) for schema, tags in branches))


class RoleDocument(Document):
    """One role of a disaggregated file. A key in its block stands in for the same key above it."""

    def __init__(self, table: Table, role: str) -> None:
        super().__init__(table, "DisaggServerBlock")
        self.role = role

    def _placed(self, key: str, schema: Schema, absent_matches: bool) -> Schema:
        here = with_key(key, schema, absent_matches)
        if not isinstance(here, dict):
            return here
        block = with_key(self.role, here if absent_matches else _MAPPING | here, absent_matches)
        if key in catalog.load("general")["router_keys"]:
            return block
        overruled = with_key(self.role, _MAPPING | {"required": [key]}, False)
        if absent_matches:
            return all_of(block, any_of(here, overruled))
        return any_of(block, all_of(here, negated(overruled)))


def _for_field(field: Record, test: Schema) -> Schema:
    """Where a field has few values, name those that match."""
    kinds = {option[0] for option in field["type"]} - {"null"}
    if kinds == {"model"} and test in (TRUTHY, negated(TRUTHY)):  # an empty section is filled with defaults
        return _MAPPING if test == TRUTHY else negated(_MAPPING)
    if not kinds <= ({"bool", "literal", "enum", "str"} if "values" in field else {"bool"}):
        return test
    choices = spellings(field) if "values" in field else {}
    choices |= {True: True, False: False} if "bool" in kinds else {}
    choices |= {None: None} if is_nullable(field) else {}
    chosen = [written for written, meant in choices.items() if matches(test, meant)]
    return bool(chosen) and (len(chosen) == len(choices) or {"enum": chosen})
