"""The checked subset of Python that rules are written in, translated for `rules.evaluate`."""

import ast
import inspect
from collections.abc import Collection

from cgconfig.compiler.records import Scalar, SpecError
from cgconfig.keypaths import split
from cgconfig.rules.evaluate import Condition, Expression, Template
from cgconfig.rules.functions import FUNCTIONS
from cgconfig.sources.secrets import MASK, is_secret
from cgconfig.surface.suggestions import nearest

LONGEST_EXPRESSION = 2000
PATH_FUNCTIONS = ("written", "given", "left_blank", "default", "choices")
_ORDERINGS = {ast.Lt: ("_lt", "<"), ast.LtE: ("_le", "<="), ast.Gt: ("_gt", ">"), ast.GtE: ("_ge", ">=")}
_EQUALITIES = {ast.Eq: "==", ast.NotEq: "!=", ast.Is: "is", ast.IsNot: "is not"}
_ARITHMETIC = {
    ast.Add: "_add",
    ast.Sub: "_sub",
    ast.Mult: "_mul",
    ast.Div: "_truediv",
    ast.FloorDiv: "_floordiv",
    ast.Mod: "_mod",
}


def parse(text: str) -> ast.expr:
    if len(text) > LONGEST_EXPRESSION:
        raise SpecError(f"an expression is longer than {LONGEST_EXPRESSION} characters")
    try:
        return ast.parse(f"({text.strip()}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise SpecError(f"cannot read the expression {text!r}") from None


def name_of(node: ast.expr) -> str | None:
    """The dotted name that a node spells, if it is one."""
    if isinstance(node, ast.Attribute):
        return (base := name_of(node.value)) and f"{base}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else None


class Translator:
    """Refuses whatever is not in the subset, and any name that is no field, fact or term."""

    def __init__(self, paths: Collection[str], names: Collection[str], has_item: bool = False) -> None:
        self.paths, self.names, self.has_item = paths, names, has_item
        self.read: set[str] = set()

    def value(self, value: Scalar) -> Expression:
        return self.source(parse(value)) if isinstance(value, str) else repr(value)

    def condition(self, node: ast.expr) -> Condition:
        if isinstance(node, ast.BoolOp):
            word = "and" if isinstance(node.op, ast.And) else "or"
            parts = [self.condition(value) for value in node.values]
            return [word, *(inner for part in parts for inner in (part[1:] if part[0] == word else [part]))]
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not) and isinstance(node.operand, ast.BoolOp):
            return ["not", self.condition(node.operand)]
        return self.source(node)

    def template(self, text: str) -> Template:
        """Text with {expressions} in it. A doubled brace is a literal one."""
        parts, index = [""], 0
        while index < len(text):
            if text[index : index + 2] in ("{{", "}}"):
                parts[-1] += text[index]
                index += 2
            elif text[index] == "{":
                expression, closed, _ = text[index + 1 :].partition("}")
                if not closed:
                    raise SpecError(f"a brace is not closed in {text!r}")
                name = expression.strip()
                parts += [repr(MASK) if name in self.paths and is_secret(split(name)) else self.value(expression), ""]
                index += len(expression) + 2
            else:
                parts[-1] += text[index]
                index += 1
        return parts

    def path(self, name: str | None) -> str:
        if name is None or name not in self.paths:
            near = nearest(name, [*self.paths, *self.names])
            raise SpecError(f"no field, fact or term is called {name}" + (f"; did you mean {near}?" if near else ""))
        return name

    def source(self, node: ast.expr, depth: int = 0) -> Expression:
        if depth > 40:
            raise SpecError("an expression is nested too deeply")

        def each(nodes: list[ast.expr]) -> list[Expression]:
            return [self.source(inner, depth + 1) for inner in nodes]

        match node:
            case ast.Constant(value=None | bool() | int() | str() | float()) if node.value != float("inf"):
                return repr(node.value)
            case ast.Name() | ast.Attribute() if name := name_of(node):
                return self._name(name)
            case ast.List(items):
                return f"[{', '.join(each(items))}]"
            case ast.Tuple(items):
                return f"({''.join(f'{item}, ' for item in each(items))})"
            case ast.Dict(keys, values) if None not in keys:
                pairs = zip(each([key for key in keys if key]), each(values), strict=True)
                return "{" + ", ".join(f"{key}: {value}" for key, value in pairs) + "}"
            case ast.BoolOp(operator, values):
                return f"({(' and ' if isinstance(operator, ast.And) else ' or ').join(each(values))})"
            case ast.UnaryOp(ast.Not(), operand):
                return f"(not {each([operand])[0]})"
            case ast.UnaryOp(ast.USub(), ast.Constant(value=int() | float() as number)) if number != float("inf"):
                return repr(-number)
            case ast.BinOp(left, operator, right) if type(operator) in _ARITHMETIC:
                return f"{_ARITHMETIC[type(operator)]}({', '.join(each([left, right]))})"
            case ast.IfExp(test, body, otherwise):
                return "({} if {} else {})".format(*each([body, test, otherwise]))
            case ast.Compare(left, operators, others):
                sides = each([left, *others])
                steps = [_compare(sides[i], operator, sides[i + 1]) for i, operator in enumerate(operators)]
                return steps[0] if len(steps) == 1 else f"({' and '.join(steps)})"
            case ast.Call(ast.Name(function), [argument], []) if function in PATH_FUNCTIONS:
                self.read.add(path := self.path(name_of(argument)))
                return f"v.{function}({path!r})"
            case ast.Call(ast.Name("known"), [_, _] as arguments, []):
                self.read.add("known()")
                return "_known(lambda: {}, {})".format(*each(arguments))
            case ast.Call(ast.Name(function), arguments, []) if function in FUNCTIONS:
                try:
                    inspect.signature(FUNCTIONS[function]).bind(*arguments)
                except TypeError as error:
                    raise SpecError(f"{function}(): {error}") from None
                return f"{function}({', '.join(each(arguments))})"
        raise SpecError(f"a rule cannot use {ast.unparse(node)!r}")

    def _name(self, name: str) -> Expression:
        first, *rest = name.split(".")
        if first == "item" and self.has_item:
            return f"_lookup(item, {tuple(rest)!r})" if rest else "item"
        self.read.add(name if name in self.names else self.path(name))
        return f"v[{name!r}]"


def _compare(left: Expression, operator: ast.cmpop, right: Expression) -> Expression:
    if type(operator) in _ORDERINGS:
        function, symbol = _ORDERINGS[type(operator)]
        inline = f"((x := {left}) is not None and x {symbol} {right})"
        return inline if right.isdecimal() else f"{function}({left}, {right})"
    if isinstance(operator, ast.Is | ast.IsNot) and right not in ("None", "True", "False"):
        raise SpecError("`is` compares only with None, True or False")
    if type(operator) in _EQUALITIES:
        return f"({left} {_EQUALITIES[type(operator)]} {right})"
    inside = f"({left} in {right})" if right.endswith(", )") else f"_in({left}, {right})"
    return inside if isinstance(operator, ast.In) else f"(not {inside})"
