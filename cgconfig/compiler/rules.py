"""Rule records as the steps that `rules.run` goes through."""

from collections.abc import Iterable
from typing import Any

from cgconfig.catalog import Record
from cgconfig.compiler.expressions import Translator, name_of, parse
from cgconfig.compiler.guards import Guards
from cgconfig.compiler.records import PHASES, FixRecord, RuleRecord, SpecError, TermRecord
from cgconfig.findings import Stage
from cgconfig.keypaths import dotted
from cgconfig.rules.scope import doubt_token
from cgconfig.surface.table import Table

_ROOTS = {"worker": "DisaggServerBlock", "router": "DisaggConfig"}


def phase_of(record: RuleRecord) -> int:
    return PHASES.index(record.phase or ("arguments" if record.stage is Stage.ARGUMENTS else "running"))


def compile_fixes(fixes: Iterable[FixRecord], translator: Translator) -> list[Record]:
    compiled = []
    for fix in fixes:
        step: Record = {"remove": True} if fix.remove else {"to": translator.path(fix.to)} if fix.to else {}
        if fix.when:
            step["when"] = translator.condition(parse(fix.when))
        if "value" in fix.model_fields_set:
            step["value"] = translator.value(fix.value)
        compiled.append(step)
    return compiled


class RuleCompiler:
    def __init__(self, tables: list[Table], names: dict[str, Record]) -> None:
        """`names` holds the facts, and the terms once they are compiled."""
        self.tables, self.names = tables, names
        self.guards = Guards(tables, names)
        self.releases = [table.name for table in tables if not table.name.endswith("rc")]
        self.paths = {
            about: {dotted(path) for table in tables for path, _ in table.walk(root)} for about, root in _ROOTS.items()
        }
        self.paths["pair"] = {f"{role}.{name}" for role in ("prefill", "decode") for name in self.paths["worker"]}

    def translator(self, about: str = "worker", has_item: bool = False) -> Translator:
        if about == "pair":
            names = {f"{role}.{name}" for role in ("prefill", "decode") for name in self.names}
            return Translator(self.paths[about], names, has_item)
        return Translator(self.paths[about], self.names, has_item)

    def add_terms(self, terms: dict[str, TermRecord]) -> None:
        if clashes := terms.keys() & self.paths["router"]:
            raise SpecError(f"the term {clashes.pop()} has the name of a field")
        self.names |= {name: {} for name in terms}
        for name, term in terms.items():
            translator = self.translator()
            if term.condition:
                self.names[name] |= {"is": translator.condition(parse(term.condition))}
            else:
                self.names[name] |= {"value": translator.value(term.value)}
            self.names[name] |= {"reads": sorted(translator.read), "source": term.condition or term.value}

    def tables_of(self, record: RuleRecord) -> list[str]:
        return [
            table.name
            for table in self.tables
            if record.is_in(table.name.removesuffix("rc"), self.releases)
            and (record.candidates or not table.name.endswith("rc"))
        ]

    def step(self, record: RuleRecord, where: str) -> Record:
        try:
            return self._step(record)
        except SpecError as error:
            raise SpecError(f"{where}: {record.id}: {error}") from None

    def _step(self, record: RuleRecord) -> Record:
        translator = self.translator(record.about, has_item=record.each is not None)
        step: Record = {"id": record.id, "tables": self.tables_of(record), "phase": phase_of(record)}
        step |= record.model_dump(include={"about", "engine", "unchecked"}, exclude_defaults=True)
        step["when"] = translator.condition(parse(record.when or "True"))
        if record.each:
            step["each"] = translator.value(record.each)
        if record.message:
            step |= {"severity": record.severity, "stage": record.stage}
            step |= {"message": translator.template(record.message), "help": translator.template(record.help)}
            step["at"] = [
                translator.template(path if "{" in path or not path else translator.path(path)) for path in record.at
            ]
        if record.fix:
            step["fix"] = compile_fixes(record.fix, translator)
        if record.set:
            step["set"] = [
                [translator.path(path), translator.value(value), self._copied_field(value)]
                for path, value in record.set.items()
            ]
        if record.invalidates:
            step["invalidates"] = [translator.path(path) for path in record.invalidates]
        condition = parse(record.each or record.when or "True")
        if record.about != "pair" and (
            guard := self.guards.of(condition, _ROOTS[record.about], lambda: self.translator(record.about))
        ):
            step["guard"] = sorted({*guard, *map(doubt_token, guard)})
        return step

    def _copied_field(self, value: Any) -> str | None:
        name = name_of(parse(value)) if isinstance(value, str) else None
        return name if name in self.paths["worker"] else None
