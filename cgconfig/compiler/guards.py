"""What a config must touch for a rule to stand a chance. Most rules are then skipped without being evaluated.

A guard is a set of tokens: `a.b` for a key that is written or overridden, and `a.b=text` for its value.
"""

import ast
import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from cgconfig.catalog import Record
from cgconfig.compiler.expressions import Translator, name_of, parse
from cgconfig.keypaths import lookup
from cgconfig.rules.evaluate import holds
from cgconfig.rules.scope import Scope
from cgconfig.rules.undecided import Undecided
from cgconfig.surface.table import Table, models_in

_MOST_COMBINATIONS = 64


class Guards:
    def __init__(self, tables: list[Table], names: dict[str, Record]) -> None:
        self.tables, self.names = tables, names
        self._unwritten: dict[tuple[str, str], list[Any]] = {}

    def of(self, node: ast.expr, root: str, translator: Callable[[], Translator]) -> set[str] | None:
        """Tokens of which one must be present for the condition to hold, or None if there are none such."""
        match node:
            case ast.Name(term) if "source" in self.names.get(term, {}):
                return self.of(parse(self.names[term]["source"]), root, translator)
            case ast.BoolOp(ast.And(), parts):
                return min(
                    filter(None, (self.of(part, root, translator) for part in parts)), key=_breadth, default=None
                )
            case ast.BoolOp(ast.Or(), parts):
                guards = [self.of(part, root, translator) for part in parts]
                return set().union(*filter(None, guards)) if all(guards) else None
        reader = translator()
        condition = reader.condition(node)
        read = self._through_terms(reader.read)
        paths = sorted(read - self.names.keys())
        if not paths or "known()" in read or not self._false_if_unwritten(condition, root, paths):
            return None
        texts = self._texts_compared(node, paths)
        return {f"{paths[0]}={text}" for text in texts} if texts else set(paths)

    def _through_terms(self, names: Iterable[str]) -> set[str]:
        return {
            found for name in names for found in {name} | self._through_terms(self.names.get(name, {}).get("reads", ()))
        }

    def _texts_compared(self, node: ast.expr, paths: list[str]) -> list[Any]:
        """The texts in `field == "text"` or `field in ("text", ...)`."""
        match node:
            case ast.Compare(left, [ast.Eq() | ast.In()], [ast.Constant(str()) | ast.Tuple() as right]):
                name = name_of(left) or ""
                items = [getattr(item, "value", None) for item in getattr(right, "elts", [right])]
                is_text_in_text = isinstance(node.ops[0], ast.In) and isinstance(right, ast.Constant)
                if [self.names.get(name, {}).get("source", name)] == paths and not is_text_in_text:
                    return items if all(isinstance(item, str) for item in items) else []
        return []

    def _false_if_unwritten(self, condition: Any, root: str, paths: list[str]) -> bool:
        """Whatever the facts are, and whichever sections and arms surround the paths."""
        no_facts = {name: record if "reads" in record else {} for name, record in self.names.items()}
        combinations = list(
            itertools.islice(itertools.product(*(self._values(root, p) for p in paths)), _MOST_COMBINATIONS)
        )
        for values in combinations:
            scope = Scope(self.tables[-1], root, {}, {}, {}, {}, no_facts)
            scope.update(zip(paths, values, strict=True))
            try:
                if "v.default(" in repr(condition) or holds(condition, scope):
                    return False
            except (Undecided, TypeError, ValueError, AttributeError, KeyError, IndexError):
                return False
        return len(combinations) < _MOST_COMBINATIONS

    def _values(self, root: str, path: str) -> list[Any]:
        if (root, path) not in self._unwritten:
            found = [value for table in self.tables for value in _unwritten_values(table, root, tuple(path.split(".")))]
            self._unwritten[root, path] = [value for index, value in enumerate(found) if value not in found[:index]]
        return self._unwritten[root, path]


def _unwritten_values(table: Table, model: str, path: tuple[str, ...]) -> Iterator[Any]:
    field = table.fields(model).get(path[0])
    if field is None or (path[1:] and field["type"] != [["model", *models_in(field["type"])]]):
        yield None  # the key is not in this release or arm, or its section can be null
    if field:
        yield lookup(table.default(field), path[1:])
        # A tag that must be written has no default to speak of.
        if path[1:] and (path[1:] != (field.get("tag"),) or "default_tag" in field):
            for inner in models_in(field["type"]):
                yield from _unwritten_values(table, inner, path[1:])


def _breadth(guard: set[str]) -> tuple[int, int]:
    """A guess at how many configs have one of the tokens: the most for a short key, the fewest for a value."""
    common = sum(3 if "=" not in token and "." not in token else 1 if "=" not in token else 0 for token in guard)
    return common, len(guard)
