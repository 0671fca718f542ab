"""Values for a field, from its record. Most fit its type, and numbers lie on and beside the boundaries."""

import datetime
import math
from copy import deepcopy

from cgconfig.surface.core_schema import BOUNDS
from cgconfig.surface.table import table
from tests.fuzz import landmarks

SMALL = (1, 2, 4, 3, 8, 0, -1, 5, 16, 32, 64, 100, 128, 256, 4096)
FRACTIONS = (0.5, 0.25, 0.9, 1.0, 0.0, 1.5, -0.5, 1e-7)
WORDS = ("word", "", " ", "auto", "node1:8001", "node2:8002", "128MiB", "1.5GiB", "off", "é✓", "a\nb", "8")
MISFITS = (None, [], {}, [[]], [None], {"word": None}, "word")
"""Wrong for most fields, and nothing that the engine's loader would coerce."""
ODD = (True, 0, 1, 8.0, 8.5, "8", "1e3", "yes", "None", -(2**70), 2**70, 1e300, [1, "word", {}], {"4": "3"})
NOT_JSON = (math.inf, math.nan, datetime.date(2026, 1, 2), b"bytes", {None: 1}, {1.5: 1}, {True: 1}, {1: 1, "a": 1})
PLACEHOLDERS = ("${VALUE}", "$VALUE", "{{ value }}", "{value}", "${{ env.value }}", "$(VALUE)")


def numbers_in(value):
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return [number for item in value for number in numbers_in(item)]
    return [value] if type(value) is int else []


class Values:
    def __init__(self, choose, table_name, strays):
        """`strays` are what is sometimes written in place of a value of the right type, at any depth."""
        self.choose, self.table, self.strays = choose, table(table_name), strays
        self.neighbours = []
        """The config's other numbers, since many rules compare one field with another."""

    def of_field(self, field, name):
        return self._of_type(field["type"], field, name)

    def section(self, model, field=None):
        """The least that is read as `model`."""
        fields = self.table.fields(model)
        section = {name: self.of_field(inner, name) for name, inner in fields.items() if inner.get("required")}
        if tag := (field or {}).get("tag"):
            section[tag] = fields[tag]["values"][0]
        return section

    def _of_type(self, type_, field, name):
        choose = self.choose
        if choose.chance(0.05):
            return deepcopy(choose.of(self.strays))
        kind, *inner = choose.of(type_)
        if kind == "null" and choose.chance(0.6):
            kind, *inner = type_[0]
        match kind:
            case "null" | "object":
                return None
            case "bool":
                return choose.chance(0.65)
            case "int":
                return int(self._number(field, name, SMALL))
            case "float":
                return self._number(field, name, FRACTIONS)
            case "any":
                return deepcopy(choose.of((*SMALL, *WORDS, *MISFITS)))
            case "model":
                return self._filled_section(inner[0], field, name)
            case "list" | "set" | "tuple":
                length = field.get("tuple_length") if kind == "tuple" and choose.chance(0.9) else None
                return [self._of_type(inner[0], field, name) for _ in range(length or choose.of((1, 2, 3, 2, 0)))]
            case "dict":
                keys = [self._key(inner[0], field, name) for _ in range(choose.of((1, 2, 1, 0)))]
                return {key: self._of_type(inner[1], field, name) for key in keys}
        return self._word(field, name)

    def _filled_section(self, model, field, name):
        section, fields = self.section(model, field), self.table.fields(model)
        for _ in range(self.choose.below(3)):
            key = self.choose.of(list(fields))
            section[key] = self.of_field(fields[key], f"{name}.{key}")
        return section

    def _key(self, type_, field, name):
        if type_ == [["int"]]:
            return int(self._number({}, name, SMALL))
        return self._word({"values": field["keys"]} if "keys" in field else {}, name)

    def _number(self, field, name, usual):
        choose = self.choose
        marks = [field.get("default"), *map(field.get, BOUNDS), *landmarks.constants().get(name, ())]
        marks = [mark for mark in marks if type(mark) in (int, float)]
        source = choose.below(5)
        if source == 2 and marks:
            mark = choose.of(marks)
        elif source == 3 and self.neighbours:
            mark = choose.of(self.neighbours)
        elif source == 4 and self.neighbours:
            mark = choose.of(self.neighbours) * (choose.of(self.neighbours) + choose.below(2))
        else:
            return choose.of(usual)
        return mark + choose.of((0, 1, -1)) * (1 if usual is SMALL else 0.001)

    def _word(self, field, name):
        compared = [word for word in landmarks.constants().get(name, ()) if isinstance(word, str)]
        if (listed := field.get("values") or compared) and not self.choose.chance(0.1):
            return self.choose.of(listed)
        return self.choose.of((*WORDS, *compared))
