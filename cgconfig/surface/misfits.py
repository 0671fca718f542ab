"""pydantic's errors as findings that say what to write instead."""

from collections.abc import Collection
from typing import Any

from pydantic_core import ErrorDetails

from cgconfig import limits
from cgconfig.catalog import Record
from cgconfig.findings import Edit
from cgconfig.hits import Hit
from cgconfig.keypaths import ABSENT, KeyPath, dotted, lookup
from cgconfig.sources.placeholders import is_placeholder
from cgconfig.sources.secrets import is_secret, mask_text
from cgconfig.surface.describe import describe
from cgconfig.surface.retired import retired_key, retired_value
from cgconfig.surface.suggestions import homes_of_value, nearest, releases_with_value, suggest_key
from cgconfig.surface.table import Table, is_nullable, models_in
from cgconfig.wording import names, show


class Misfits:
    def __init__(self, table: Table, model: str, given: dict[Any, Any], extra_keys: Collection[str]) -> None:
        self.table, self.model, self.given, self.extra_keys = table, model, given, extra_keys
        self.hits: list[Hit] = []
        self.unknown: dict[str, bool] = {}
        self.unknown_keys = 0

    def explain(self, errors: list[ErrorDetails]) -> None:
        # Unknown keys go first, since one may be a misspelling of a key that is then missing. Only a field's first
        # error is reported, and which one that is must not depend on the order of the keys.
        for error in sorted(errors, key=lambda error: (error["type"] == "missing", repr(error["loc"]))):
            if len(self.hits) == limits.FIELD_ERRORS:
                message = f"more than {limits.FIELD_ERRORS} keys are wrong, and the rest was not checked"
                self.hits.append(Hit("unknown-key", message, "Check that this is the right file."))
                self.unknown = dict.fromkeys(self.table.fields(self.model), False)
                return
            if hit := self._explain(error):
                self.hits.append(hit)

    def _explain(self, error: ErrorDetails) -> Hit | None:
        """Follow the error's location through the table, leaving out the tags that pydantic puts into it."""
        steps = list(error["loc"])
        model, value = self.model, self.given
        path: KeyPath = ()
        container = ""  # the list or mapping of models that the error lies in, which the rules read whole
        while True:
            key = steps.pop(0)
            if error["type"] == "invalid_key" and not steps:
                key = error["input"]
            path = (*path, key)
            if (field := self.table.fields(model).get(key) if isinstance(key, str) else None) is None:
                return self._unknown_key(model, path, value.get(key))
            value, inner = value.get(key, ABSENT), None
            if steps and models_in(field["type"]):
                inner = self.table.model_of(field, value)
                steps = steps[1:] if "tag" in field else steps
            elif len(steps) > 1 and steps[1] != "[key]" and (items := _item_models(field)):
                container = container or dotted(path)
                inner, value, path = items[0], value[steps[0]], (*path, steps.pop(0))
            if inner is None or not steps:
                return self._bad_field(field, path, container or dotted(path), value, error["input"], steps)
            model = inner

    def _unknown_key(self, model: str, path: KeyPath, value: Any) -> Hit | None:
        name = dotted(path)
        if name in self.extra_keys:
            return None
        if is_placeholder(path[-1]):
            self.unknown[dotted(path[:-1]) or name] = True
            return None
        self.unknown_keys += 1
        if retired := retired_key(self.table, self.model, path, value):
            hit, meant = retired
        else:
            help, meant = suggest_key(self.table, self.model, model, path)
            where = f" in {path[-2]}" if len(path) > 1 else ""
            hit = Hit("unknown-key", f"unknown key {show(path[-1])}{where}", help, (path,))
        for other in meant:
            if lookup(self.given, other, ABSENT) is ABSENT:
                self.unknown.setdefault(dotted(other), False)
        return hit

    def _bad_field(
        self, field: Record, path: KeyPath, name: str, value: Any, culprit: Any, steps: list[Any]
    ) -> Hit | None:
        if name in self.unknown:
            return None
        if "tag" in field and isinstance(value, dict):
            return self._bad_tag(field, path, name, value)
        self.unknown[name] = any(map(is_placeholder, culprit if isinstance(culprit, list) else [culprit]))
        if self.unknown[name]:
            return None
        if value is ABSENT:
            return Hit("missing-key", f"{dotted(path)} is required", f"Set it to {describe(field)}.", (path,))
        if steps[-1:] == ["[key]"] and "keys" in field:
            near = nearest(culprit, field["keys"])
            help = f"Did you mean {near}?" if near else f"Choose from {names(field['keys'], most=20)}."
            return Hit("unknown-key", f"unknown key {show(culprit)} in {path[-1]}", help, ((*path, culprit),))
        return self._bad_value(field, path, culprit, tuple(step for step in steps if step != "[key]"))

    def _bad_tag(self, field: Record, path: KeyPath, name: str, section: dict[Any, Any]) -> Hit | None:
        tag_field = {"type": [["literal"]], "values": list(self.table.arms(field))}
        tag_path, tag = (*path, field["tag"]), section.get(field["tag"], ABSENT)
        self.unknown[name] = is_placeholder(tag)
        self.unknown_keys += len(section)
        if tag is ABSENT:
            near = nearest(field["tag"], [key for key in section if isinstance(key, str)])
            help = f"Rename {show(near)}." if near else f"Set it to {describe(tag_field)}."
            return Hit("missing-key", f"{path[-1]} needs the key {field['tag']}", help, (tag_path,))
        return None if is_placeholder(tag) else self._bad_value(tag_field, tag_path, tag, ())

    def _bad_value(self, field: Record, path: KeyPath, value: Any, item: KeyPath) -> Hit:
        if retired := retired_value(path, value):
            return retired
        shown = f'"{mask_text(show(value))}"' if isinstance(value, str) else show(value)
        if is_secret(path) and value is not None:
            shown = "this value"
        message = f"{dotted(path[-2:])} {'cannot hold' if item else 'cannot be'} {shown}"
        same = [
            choice
            for choice in field.get("values", ())
            if isinstance(value, str) and str(choice).lower() == value.lower()
        ]
        if same and not item:
            return Hit("invalid-value", message, f"Write {same[0]}.", (path,), fix=(Edit(path, path, (same[0],)),))
        return Hit("invalid-value", message, self._help(field, path, value, item), ((*path, *item),))

    def _help(self, field: Record, path: KeyPath, value: Any, item: KeyPath) -> str:
        choices, wanted = field.get("values", ()), f"Write {describe(field)}"
        if isinstance(value, bool) and (word := next((choice for choice in choices if choice in _BOOLEAN_WORDS), None)):
            return f'YAML reads a bare {word} as a boolean. Write "{word}" in quotes.'
        if value is None and not item and "default" in field:
            return f"{wanted}, or remove the key for its default."
        if value in ("None", "none", "nil") and is_nullable(field):
            return "Write null, which is YAML's word for it."
        if isinstance(value, str) and choices:
            if homes := homes_of_value(self.table, self.model, path, value):
                return f"Check the indentation: that is a value of {names(homes, 'or')}."
            if start := max((c for c in choices if value.startswith(str(c))), key=lambda c: len(str(c)), default=None):
                return f"Did you mean {start}?"
            if others := releases_with_value(self.table, self.model, path, value):
                return f"That value is in release {names(others)}, not in {self.table.name}. {wanted}."
            if near := nearest(value, choices):
                return f"Did you mean {near}? {wanted}."
        return f"{wanted}."


_BOOLEAN_WORDS = ("on", "off", "yes", "no")


def _item_models(field: Record) -> list[str]:
    return [model for option in field["type"] if option[0] in ("list", "dict") for model in models_in(option[-1])]
