"""Running compiled expressions. A condition is true, false or, by raising `Undecided`, unknown."""

import operator
from collections.abc import Callable, Iterable
from typing import Any

from cgconfig.catalog import Record
from cgconfig.findings import Edit
from cgconfig.keypaths import KeyPath, lookup, split
from cgconfig.rules.functions import FUNCTIONS
from cgconfig.rules.undecided import Undecided
from cgconfig.wording import show

Expression = str
"""Python source that the spec compiler made from a checked expression."""
Condition = Any
"""An expression, or ["and" | "or" | "not", *conditions]."""
Template = list[str]
"""Text and expressions in turn."""


def _ordering(compare: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda left, right: left is not None and right is not None and compare(left, right)


def _arithmetic(calculate: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    def on_numbers(left: Any, right: Any) -> Any:
        if not isinstance(left, int | float) or not isinstance(right, int | float):
            return None
        try:
            return calculate(left, right)
        except ArithmeticError:
            return None

    return on_numbers


def _known(expression: Callable[[], Any], otherwise: Any) -> Any:
    try:
        return expression()
    except Undecided:
        return otherwise


_NAMES: dict[str, Any] = {
    "__builtins__": {},
    **FUNCTIONS,
    **{f"_{name}": _ordering(getattr(operator, name)) for name in ("lt", "le", "gt", "ge")},
    **{
        f"_{name}": _arithmetic(getattr(operator, name)) for name in ("add", "sub", "mul", "truediv", "floordiv", "mod")
    },
    "_in": lambda item, items: items is not None and item in items,
    "_known": _known,
    "_lookup": lookup,
}


class _Functions(dict[Expression, Callable[[Any, Any], Any]]):
    """Compiled at first use, since one config reaches few of the expressions."""

    def __missing__(self, source: Expression) -> Callable[[Any, Any], Any]:
        function: Callable[[Any, Any], Any] = eval(f"lambda v, item: {source}", _NAMES)
        self[source] = function
        return function


_functions = _Functions()


def value_of(expression: Expression, scope: Any, item: Any = None) -> Any:
    return _functions[expression](scope, item)


def _joined(condition: Condition) -> Expression:
    if type(condition) is str:
        return condition
    parts = [f"({_joined(part)})" for part in condition[1:]]
    return f"not {parts[0]}" if condition[0] == "not" else f" {condition[0]} ".join(parts)


class Test:
    """A condition that runs as one expression, and part by part only when that meets something unknown."""

    __slots__ = ("condition", "quick")

    def __init__(self, condition: Condition) -> None:
        self.condition = condition
        self.quick: Callable[[Any, Any], Any] = self._compile

    def _compile(self, scope: Any, item: Any) -> Any:
        self.quick = _functions[_joined(self.condition)]
        return self.quick(scope, item)

    def holds(self, scope: Any, item: Any = None) -> bool:
        try:
            return bool(self.quick(scope, item))
        except Undecided:
            if type(self.condition) is str:
                raise
        return holds(self.condition, scope, item)


def holds(condition: Condition, scope: Any, item: Any = None) -> bool:
    if type(condition) is str:
        return bool(_functions[condition](scope, item))
    if condition[0] == "not":
        return not holds(condition[1], scope, item)
    decisive = condition[0] == "or"
    pending: list[tuple[str, ...]] = []
    for part in condition[1:]:
        try:
            if (bool(_functions[part](scope, item)) if type(part) is str else holds(part, scope, item)) is decisive:
                return decisive
        except Undecided as undecided:
            pending.append(undecided.args)
    if not pending:
        return not decisive
    # A conjunction with an invalid value in it stays undecided whatever else is supplied.
    hopeless = not decisive and not all(pending)
    raise Undecided(*(() if hopeless else (need for needs in pending for need in needs)))


def render(template: Template, scope: Any, item: Any = None) -> str:
    if len(template) == 1:
        return template[0]
    parts = list(template)
    for index in range(1, len(parts), 2):
        try:
            value = value_of(parts[index], scope, item)
        except Undecided:
            value = "?"
        parts[index] = value if isinstance(value, str) and len(value) < 400 else show(value)
    return "".join(parts)


def edits(options: Iterable[Record], path: KeyPath, scope: Any, item: Any = None) -> tuple[Edit, ...]:
    """The first of a record's fixes that applies to the key at `path`."""
    try:
        for option in options:
            if "when" not in option or holds(option["when"], scope, item):
                target = None if option.get("remove") else split(option["to"]) if "to" in option else path
                return (Edit(path, target, (value_of(option["value"], scope, item),) if "value" in option else ()),)
    except Undecided:
        pass
    return ()
