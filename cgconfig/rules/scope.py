"""What a rule's names stand for: fields, facts and terms."""

from collections.abc import Mapping
from typing import Any

from cgconfig.catalog import Record
from cgconfig.keypaths import ABSENT, lookup, split
from cgconfig.rules.evaluate import Undecided, holds, value_of
from cgconfig.sources.placeholders import is_placeholder
from cgconfig.surface.table import Table

PLACEHOLDER = "the placeholders' values"


class Scope(dict[str, Any]):
    """One worker as the rules see it. As a dict, it caches the names that have been read since the last override."""

    def __init__(
        self,
        table: Table,
        model: str,
        config: dict[str, Any],
        raw: dict[Any, Any],
        unknown: dict[str, bool],
        facts: Mapping[str, Any],
        names: Mapping[str, Record],
    ) -> None:
        self.table, self.model, self.config, self.raw, self.facts, self.names = table, model, config, raw, facts, names
        self.unknown: dict[str, tuple[str, ...]] = {path: (PLACEHOLDER,) * held for path, held in unknown.items()}
        self.touched = {*raw, *(split(path)[0] for path in unknown)}
        self.spelled: dict[str, str] = {}  # fields whose value was written under another key

    def __missing__(self, name: str) -> Any:
        record = self.names.get(name)
        if record is None:
            value = self._field(name)
        elif "is" in record:
            value = holds(record["is"], self)
        elif "value" in record:
            value = value_of(record["value"], self)
        elif name in self.facts:
            value = self.facts[name]
        elif "needs" not in record and "default" in record:
            value = record["default"]
        else:
            raise Undecided(record.get("needs", name) if not self._has_source_of(name) else f"{name} in config.json")
        self[name] = value
        return value

    def _has_source_of(self, fact: str) -> bool:
        return fact.startswith("checkpoint.") and any(name.startswith("checkpoint.") for name in self.facts)

    def _field(self, path: str) -> Any:
        if self.unknown:
            self._require_known(path)
        value = lookup(self.config, split(path))
        kind = type(value)
        if (kind is str and is_placeholder(value)) or (
            kind is list and value and type(value[0]) is str and any(map(is_placeholder, value))
        ):
            raise Undecided(PLACEHOLDER)
        return value

    def _require_known(self, path: str) -> None:
        while path:
            if path in self.unknown:
                raise Undecided(*self.unknown[path])
            path = path.rpartition(".")[0]

    def written(self, path: str) -> bool:
        if lookup(self.raw, split(path), ABSENT) is not ABSENT:
            return True
        if self.unknown:
            self._require_known(path)
        return False

    def given(self, path: str) -> Any:
        if is_placeholder(value := lookup(self.raw, split(path))):
            raise Undecided(PLACEHOLDER)
        return value

    def left_blank(self, path: str) -> bool:
        *section, key = split(path)
        marks = getattr(lookup(self.raw, tuple(section)), "marks", {})
        return key in marks and self.given(path) is None and marks[key][1].value == ""

    def default(self, path: str) -> Any:
        field = self.table.field_at(self.model, self.config, split(path))
        return field and self.table.default(field)

    def choices(self, path: str) -> list[Any]:
        field = self.table.field_at(self.model, self.config, split(path))
        return list(field.get("values", ())) if field else []

    def override(self, path: str, value: Any) -> None:
        *section, key = keys = split(path)
        parent = lookup(self.config, tuple(section))
        if isinstance(value, dict) and (field := self.table.field_at(self.model, self.config, keys)):
            value = self.table.filled(field, value)
        if isinstance(parent, dict):
            parent[key] = value
        self._changed(keys[0])

    def forget(self, path: str, needs: tuple[str, ...] = ()) -> None:
        self.unknown[path] = needs
        self._changed(split(path)[0])

    def _changed(self, top_level_key: str) -> None:
        self.touched.add(top_level_key)
        self.clear()


class PairScope:
    """A prefill and a decode worker, whose names start with their role."""

    def __init__(self, prefill: Scope, decode: Scope) -> None:
        self.roles = {"prefill": prefill, "decode": decode}

    def __getitem__(self, name: str) -> Any:
        role, _, rest = name.partition(".")
        return self.roles[role][rest]
