"""A question about one field's value, as a JSON Schema for that value."""

import ast
import re
from collections.abc import Callable
from typing import Any

from cgconfig.compiler.expressions import name_of
from cgconfig.generate.logic import OPAQUE, Schema, any_of, negated

NOT_CONSTANT: Any = object()
Constant = Callable[[ast.expr], Any]
"""The value of an expression that reads no field, or else NOT_CONSTANT."""

TRUTHY: Schema = {"not": {"enum": [None, False, 0, "", [], {}]}}
_BOUNDS = {ast.Lt: "exclusiveMaximum", ast.LtE: "maximum", ast.Gt: "exclusiveMinimum", ast.GtE: "minimum"}
_OPPOSITES = {ast.NotEq: ast.Eq, ast.IsNot: ast.Is, ast.NotIn: ast.In}


def value_test(node: ast.expr, constant: Constant) -> tuple[str | None, Schema]:
    """The field that an expression asks about, and the schema that its value matches where the answer is yes."""
    match node:
        case ast.Name() | ast.Attribute():
            return name_of(node), TRUTHY
        case ast.Compare(left, [operator], [right]) if type(operator) in _OPPOSITES:
            path, schema = value_test(ast.Compare(left, [_OPPOSITES[type(operator)]()], [right]), constant)
            return path, negated(schema)
        case ast.Compare(left, [operator], [right]) if (value := constant(right)) is not NOT_CONSTANT:
            return _compared(left, operator, value)
        case ast.Compare(left, [ast.In()], [ast.Call(ast.Name("keys"), [field])]) if type(key := constant(left)) is int:
            return name_of(field), {"type": "object", "not": {"propertyNames": {"not": {"enum": [key, str(key)]}}}}
        case ast.Compare(left, [ast.In()], [field]) if (item := constant(left)) is not NOT_CONSTANT:
            in_text = isinstance(item, str) and {"type": "string", "pattern": re.escape(item)}
            return name_of(field), any_of({"type": "array", "contains": {"const": item}}, in_text)
        case ast.Call(ast.Name("repeats"), [field]):
            return name_of(field), {"type": "array", "not": {"uniqueItems": True}}
        case ast.Call(ast.Name("outside"), [field, listed]) if (allowed := constant(listed)) is not NOT_CONSTANT:
            return name_of(field), {"type": "array", "contains": {"not": {"enum": allowed}}}
        case ast.Call(ast.Name("is_mapping"), [field]):
            return name_of(field), {"type": "object"}
        case ast.Call(ast.Name("is_word"), [field, ast.Constant(str(word))]):
            letters = "".join(f"[{letter.upper()}{letter.lower()}]" for letter in word)
            return name_of(field), {"type": "string", "pattern": f"^{letters}$"}
        case ast.Call(ast.Name("bad_input_shapes"), [field]):
            one_symbol = {"contains": {"type": "string"}, "maxContains": 1}
            return name_of(field), {"type": "array", "contains": {"not": {"properties": {"shape": one_symbol}}}}
    return None, OPAQUE


def _compared(left: ast.expr, operator: ast.cmpop, value: Any) -> tuple[str | None, Schema]:
    match left, operator:
        case ast.Name() | ast.Attribute(), ast.Eq() | ast.Is():
            return name_of(left), {"const": value}
        case ast.Name() | ast.Attribute(), ast.In():
            return name_of(left), {"enum": list(value)}
        case ast.Name() | ast.Attribute(), _:
            return name_of(left), value is not None and {"type": "number", _BOUNDS[type(operator)]: value}
        case ast.Call(ast.Name("len"), [field]), ast.Gt() | ast.Eq() if value == 0:
            return name_of(field), TRUTHY if isinstance(operator, ast.Gt) else negated(TRUTHY)
        case ast.Call(ast.Name("min"), [ast.Call(ast.Name("values"), [field])]), ast.Lt():
            return name_of(field), {"type": "object", "not": {"additionalProperties": {"minimum": value}}}
        case ast.Call(ast.Name("min"), [ast.Call(ast.Name("keys"), [field])]), ast.Lt() if value == 1:
            return name_of(field), {"type": "object", "not": {"propertyNames": {"minimum": 1, "pattern": "^0*[1-9]"}}}
        case ast.Call(ast.Name("get"), [field, ast.Constant(str(key))]), ast.Eq() if isinstance(value, str):
            same_as_text = [value, int(value)] if value.isdecimal() else [value]
            return name_of(field), {"type": "object", "required": [key], "properties": {key: {"enum": same_as_text}}}
    return None, OPAQUE
