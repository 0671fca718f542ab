"""What a rule's names stand for: fields, facts and terms."""

from collections.abc import Mapping
from typing import Any

from cgconfig.catalog import Record
from cgconfig.keypaths import ABSENT, lookup, split
from cgconfig.rules.evaluate import holds, value_of
from cgconfig.rules.undecided import PLACEHOLDER, Undecided
from cgconfig.sources.placeholders import is_placeholder
from cgconfig.surface.table import Table


def doubt_token(token: str) -> str:
    """Guards reason from values, so one does not hold where something below its top-level key is unknown."""
    return token.partition("=")[0].partition(".")[0] + "?"


class Scope(dict[str, Any]):
    """One worker as the rules see it. As a dict, it caches the names that have been read."""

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
        if facts.get("launch.templated"):
            unknown = dict.fromkeys(table.fields(model), True)
        self.unknown: dict[str, tuple[str, ...]] = {path: (PLACEHOLDER,) * held for path, held in unknown.items()}
        self.doubtful = bool(unknown)
        self.touched = set(map(doubt_token, unknown))  # the tokens of `compiler.guards`
        self.spelled: dict[str, str] = {}  # fields whose value was written under another key
        self._terms_read: list[str] = []
        self._touch("", raw, config)
        if self.doubtful:
            self.clear()
        self.update(facts)

    def _touch(self, prefix: str, written: dict[Any, Any], typed: dict[Any, Any]) -> None:
        """Note the tokens of what is written, and cache its values while we are there."""
        add = self.touched.add
        for key, given in written.items():
            add(path := f"{prefix}{key}")
            if key not in typed:  # an unknown key may be spelled like a term, or like a dotted path
                continue
            value = self[path] = typed[key]
            kind = type(value)
            if kind is str:
                add(f"{path}={value}")
            elif isinstance(value, dict) and isinstance(given, dict):
                self._touch(f"{path}.", given, value)
            if (kind is str or kind is list) and _holds_placeholder(value):
                self.doubtful = True
                add(doubt_token(path))

    def _restart(self) -> None:
        self.clear()
        self.update(self.facts)

    def __missing__(self, name: str) -> Any:
        record = self.names.get(name)
        if record is None:
            value = self._known_field(name) if self.doubtful else lookup(self.config, split(name))
        elif "reads" in record:
            value = holds(record["is"], self) if "is" in record else value_of(record["value"], self)
            self._terms_read.append(name)
        elif "needs" not in record and "default" in record:
            value = record["default"]
        elif "keys" in record and "checkpoint.mtp_layers" in self.facts and name.startswith("checkpoint."):
            raise Undecided(f"{record['keys'][0]} in config.json")
        else:
            raise Undecided(record.get("needs", name))
        self[name] = value
        return value

    def _known_field(self, path: str) -> Any:
        self._require_known(path)
        value: Any = self.config
        for key in split(path):  # a section that may be text, such as a file's name, can be a placeholder too
            value = value.get(key) if isinstance(value, dict) else None
            if _holds_placeholder(value):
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
        if self.unknown:
            self._require_known(path)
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
        if not isinstance(parent, dict):
            return
        replaces_section = isinstance(value, dict) or isinstance(parent.get(key), dict)
        parent[key] = value
        written = {key: value}
        for name in reversed(section):
            written = {name: written}
        self._touch("", written, self.config)
        if replaces_section or self.doubtful:
            self._restart()
        while self._terms_read:
            self.pop(self._terms_read.pop(), None)

    def forget(self, path: str, needs: tuple[str, ...] = ()) -> None:
        self.unknown[path] = needs
        self.doubtful = True
        self.touched.add(doubt_token(path))
        self._restart()


def _holds_placeholder(value: Any) -> bool:
    """Rules read a list whole, with the mappings in it."""
    if type(value) is list and value and type(value[0]) in (str, dict):
        return any(_holds_placeholder(list(item.values()) if type(item) is dict else item) for item in value)
    return is_placeholder(value)


class PairScope:
    """A prefill and a decode worker, whose names start with their role."""

    def __init__(self, prefill: Scope, decode: Scope) -> None:
        self.touched = frozenset[str]()
        self.roles = {"prefill": prefill, "decode": decode}

    def __getitem__(self, name: str) -> Any:
        role, _, rest = name.partition(".")
        return self.roles[role][rest]
