"""A rule's condition as a JSON Schema that matches the files which trip it.

A condition sees the values that earlier overrides left, so each question about a field is traced back through them
to a question about the file.
"""

import ast
from collections.abc import Mapping
from typing import Any, NamedTuple

from cgconfig import catalog
from cgconfig.catalog import Record
from cgconfig.compiler.custom import builtin_compiler
from cgconfig.compiler.expressions import Translator, name_of, parse
from cgconfig.generate.documents import Document, matches
from cgconfig.generate.logic import OPAQUE, Schema, all_of, any_of, negated
from cgconfig.generate.value_tests import NOT_CONSTANT, value_test
from cgconfig.keypaths import lookup, split
from cgconfig.rules.evaluate import value_of
from cgconfig.rules.scope import Scope
from cgconfig.rules.undecided import Undecided
from cgconfig.surface.table import models_in

_UNKNOWN: Any = object()


class _Override(NamedTuple):
    path: tuple[str, ...]
    value: ast.expr
    when: ast.expr
    time: int
    """How many overrides came before its record."""


class _Inline(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.AST:
        source = catalog.load("general")["terms"].get(node.id, {}).get("source")
        inlined: ast.AST = self.visit(parse(source)) if source else node
        return inlined


def _parsed(source: Any) -> ast.expr:
    node: ast.expr = _Inline().visit(parse(source)) if isinstance(source, str) else ast.Constant(source)
    return node


class Conditions:
    def __init__(self, document: Document, facts: Mapping[str, Any], fact_schemas: Mapping[str, Schema]) -> None:
        """`facts` are those that a file alone settles, and `fact_schemas` those that depend on its keys."""
        self.document, self.fact_schemas = document, fact_schemas
        table, self.names = document.table, catalog.load("general")["facts"]
        self.paths = builtin_compiler().paths["worker"] | builtin_compiler().paths["router"]
        self.scope = Scope(table, document.model, {}, {}, {}, facts, self.names)
        self.overrides: list[_Override] = []

    def trips(self, record: Record) -> Schema:
        when = _parsed(record["when"] or True)
        if record["each"] is None:
            return self._is(when, True, len(self.overrides))
        match _parsed(record["each"]):
            case ast.Call(ast.Name("entries"), [field]):
                return self._any_entry(split(name_of(field) or ""), when)
            case other:
                return self._constant(other) is NOT_CONSTANT and OPAQUE

    def apply(self, record: Record) -> None:
        time = len(self.overrides)
        for path, value in record["set"].items():
            self.overrides.append(_Override(split(path), _parsed(value), _parsed(record["when"]), time))

    def _any_entry(self, path: tuple[str, ...], when: ast.expr) -> Schema:
        table = self.document.table
        if (field := table.field_at(self.document.model, {}, path)) is None:
            return False
        entries = Conditions(Document(table, models_in(field["type"][0][2])[0]), self.scope.facts, {})
        entries.paths = set(table.fields(entries.document.model))
        entry = entries._is(parse(ast.unparse(when).replace("item.value.", "")), True, 0)
        test = {"type": "object", "not": {"additionalProperties": negated(entry)}}
        return entry if not isinstance(entry, dict) else self.document.value_matches(path, test)

    def _is(self, node: ast.expr, wanted: bool, time: int) -> Schema:
        """The files for which a condition is decidedly `wanted`."""
        match node:
            case ast.BoolOp(operator, parts):
                join = all_of if isinstance(operator, ast.And) is wanted else any_of
                return join(*(self._is(part, wanted, time) for part in parts))
            case ast.UnaryOp(ast.Not(), operand):
                return self._is(operand, not wanted, time)
            case ast.Call(ast.Name("written"), [field]):
                schema = self.document.is_written(split(name_of(field) or ""))
                return schema if wanted else negated(schema)
            case ast.Attribute() if name_of(node) in self.fact_schemas:
                schema = self.fact_schemas[name_of(node) or ""]
                return schema if wanted else negated(schema)
            case ast.Compare(ast.BoolOp() | ast.Compare() as inner, [ast.Eq()], [ast.Constant(bool(value))]):
                return self._is(inner, wanted is value, time)
        value = self._constant(node)
        if value is not NOT_CONSTANT:
            return value is not _UNKNOWN and bool(value) is wanted
        path, test = value_test(node, self._known_constant)
        if path not in self.paths or test is OPAQUE:
            return OPAQUE
        return self._matches(split(path), test if wanted else negated(test), time)

    def _matches(self, path: tuple[str, ...], test: Schema, time: int) -> Schema:
        for index in reversed(range(time)):
            override = self.overrides[index]
            if path[: len(override.path)] != override.path:
                continue
            before, after = self._matches(path, test, index), self._after(override, path, test, index)
            if before == after:
                return before
            fires = self._is(override.when, True, override.time)
            if after is True or after is False:
                return any_of(fires, before) if after else all_of(negated(fires), before)
            return any_of(all_of(fires, after), all_of(negated(fires), before))
        return self.document.value_matches(path, test)

    def _after(self, override: _Override, path: tuple[str, ...], test: Schema, time: int) -> Schema:
        below = path[len(override.path) :]
        match override.value:
            case ast.Name() | ast.Attribute() if (source := name_of(override.value)) in self.paths:
                return self._matches((*split(source), *below), test, time)
            case ast.Call(ast.Name("as_strings"), [_]):  # a test for text allows for a number that reads the same
                return self._matches(path, test, time)
            case ast.Call(ast.Name("at_least"), [_, ast.Constant(bound)]) if _asks_only_above(test, bound):
                return self._matches(path, test, time)
        if (value := self._known_constant(override.value)) is NOT_CONSTANT:
            return OPAQUE
        field = self.document.table.field_at(self.document.model, {}, override.path)
        return matches(test, lookup(self.document.table.filled(field, value) if field else value, below))

    def _constant(self, node: ast.expr) -> Any:
        """The value of an expression that reads no field, or _UNKNOWN if it needs a fact beyond the file."""
        translator = Translator(self.paths, self.names)
        source = translator.source(node)
        certainly_read = not any(isinstance(inner, ast.BoolOp | ast.IfExp) for inner in ast.walk(node))
        if certainly_read and "known()" not in translator.read and any(map(self._is_unknown, translator.read)):
            return _UNKNOWN
        if any(f"v[{path!r}]" in source or f"v.given({path!r})" in source for path in translator.read & self.paths):
            return NOT_CONSTANT
        try:
            return value_of(source, self.scope)
        except Undecided:
            return _UNKNOWN

    def _is_unknown(self, name: str) -> bool:
        return "needs" in self.names.get(name, ())

    def _known_constant(self, node: ast.expr) -> Any:
        value = self._constant(node)
        return NOT_CONSTANT if value is _UNKNOWN else value


def _asks_only_above(test: Schema, bound: Any) -> bool:
    """Whether a test only looks for an item that raising the items to `bound` neither adds nor removes."""
    item = lookup(test.get("not", test), ("contains", "const"))
    return type(item) is int and item > bound
