"""Field records, each written once, as one table for each release."""

import re
from typing import Any

from cgconfig.catalog import Record
from cgconfig.compiler.records import FieldRecord, ModelRecord, SpecError
from cgconfig.surface.table import Table, Type, models_in

_SIMPLE_KINDS = {"int", "float", "bool", "str", "null", "any", "literal", "object"}
_RELEASE_KEYS = {"since", "until", "up_to", "only_candidates"}
_LIMITS = ("ge", "gt", "le", "lt", "min_length", "strict", "pattern", "keys", "required")


def parse_type(text: str) -> Type:
    tokens = re.findall(r"[\w:]+|\S", text)[::-1]

    def union() -> Type:
        alternatives = [alternative()]
        while tokens and tokens[-1] == "|":
            tokens.pop()
            alternatives.append(alternative())
        return alternatives

    def alternative() -> list[Any]:
        name = tokens.pop()
        if name in ("list", "set", "tuple", "dict"):
            arguments = []
            while tokens.pop() != "]":
                arguments.append(union())
            return [name, *arguments]
        if name in _SIMPLE_KINDS:
            return [name]
        return ["enum", name.removeprefix("enum:")] if name.startswith("enum:") else ["model", name]

    try:
        return union()
    except IndexError:
        raise SpecError(f"cannot read the type {text!r}") from None


class FieldCompiler:
    def __init__(self, models: dict[str, ModelRecord], releases: list[str]) -> None:
        self.models, self.releases = models, releases

    def table(self, release: str, candidate: bool = False) -> Table:
        """A candidate's table takes what its own release or the one before takes."""
        sources = [release, self.releases[self.releases.index(release) - 1]] if candidate else [release]
        present = {name for name, model in self.models.items() if any(model.is_in(r, self.releases) for r in sources)}
        compiled: dict[str, Record] = {}
        for name, model in self.models.items():
            if name not in present:
                continue
            fields = {}
            for key, field in model.fields.items():
                versions = [self._version(field, r) for r in sources if field.is_in(r, self.releases)]
                if versions and (candidate or not field.only_candidates):
                    fields[key] = _widen(*versions) if len(versions) > 1 else versions[0]
                    self._drop_absent_models(fields[key], present)
            compiled[name] = {"fields": fields} | model.model_dump(include={"extends", "open"}, exclude_defaults=True)
        table = Table(f"{release}rc" if candidate else release, compiled)
        _settle_tags(table)
        return table

    def _version(self, field: FieldRecord, release: str) -> Record:
        record: Record = {}
        if field.like:
            model, key = field.like.split(".")
            record = self._version(self.models[model].fields[key], release) | {"doc": f"Stands for {key}."}
        record |= field.model_dump(exclude_unset=True, exclude=_RELEASE_KEYS)
        for newer in reversed(self.releases[self.releases.index(release) :]):
            if newer in field.up_to:
                record |= field.up_to[newer].model_dump(exclude_unset=True)
        if isinstance(record["type"], str):
            record["type"] = parse_type(record["type"])
        return {key: value for key, value in record.items() if value is not None}

    def _drop_absent_models(self, field: Record, present: set[str]) -> None:
        if unknown := set(models_in(field["type"])) - set(self.models):
            raise SpecError(f"no model is called {unknown.pop()}")
        field["type"] = [option for option in field["type"] if option[0] != "model" or option[1] in present]
        if models_in(field["type"]):
            field["section"] = True


def _widen(newer: Record, older: Record) -> Record:
    field = {key: value for key, value in newer.items() if key not in _LIMITS or older.get(key) == value}
    field["type"] = newer["type"] + [option for option in older["type"] if option not in newer["type"]]
    if any(option[0] == "dict" for option in older["type"]):
        field["type"] = [option for option in field["type"] if option[0] != "model" or option in older["type"]]
    field |= {"any_case": True} if "any_case" in older else {}
    if "values" in newer and "values" in older:
        field["values"] = list(dict.fromkeys(newer["values"] + older["values"]))
    elif field.pop("values", None):
        field["type"] = [option for option in field["type"] if option[0] not in ("literal", "enum")]
    return field


def _settle_tags(table: Table) -> None:
    """A union that is down to one model in this release has no tag."""
    for model in table.models.values():
        for field in model["fields"].values():
            if "tag" not in field:
                continue
            arms = models_in(field["type"])
            if len(arms) == 1:
                for key in ("tag", "default_tag", "tag_if_set"):
                    field.pop(key, None)
            elif any("any_case" in table.fields(arm)[field["tag"]] for arm in arms):
                field["any_case"] = True
