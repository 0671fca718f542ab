"""Everything under cgconfig/compiled, from everything under specs/."""

import json
from pathlib import Path
from typing import Any

import yaml

from cgconfig.catalog import Record
from cgconfig.compiler.cases import expand
from cgconfig.compiler.examples import example
from cgconfig.compiler.fields import FieldCompiler
from cgconfig.compiler.records import (
    PHASES,
    FactRecord,
    FixRecord,
    FlagRecord,
    ModelRecord,
    ReleaseRecord,
    RetiredRecord,
    RuleRecord,
    SpecError,
    TermRecord,
    check,
)
from cgconfig.compiler.rules import RuleCompiler, compile_fixes, phase_of
from cgconfig.surface.table import Table


def compile_specs(folder: Path) -> dict[str, str]:
    """The text of each compiled file, by its name."""

    def load(name: str, kind: Any) -> Any:
        return check(
            kind, yaml.load((folder / name).read_text("utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader)), name
        )

    def files(subfolder: str) -> list[str]:
        return sorted(f"{subfolder}/{path.name}" for path in (folder / subfolder).glob("*.yaml"))

    releases: list[ReleaseRecord] = load("releases.yaml", list[ReleaseRecord])
    names = [release.name for release in releases]
    fields = FieldCompiler(
        {k: v for name in files("fields") for k, v in load(name, dict[str, ModelRecord]).items()}, names
    )
    tables = [fields.table(name) for name in names]
    tables += [fields.table(release.name, candidate=True) for release in releases if release.candidates]
    compiled: dict[str, Any] = {f"fields-{table.name}": table.models for table in tables}

    facts: dict[str, FactRecord] = load("facts.yaml", dict[str, FactRecord])
    terms: dict[str, TermRecord] = load("terms.yaml", dict[str, TermRecord])
    rules = RuleCompiler(tables, {name: _fact(fact) for name, fact in facts.items()})
    rules.add_terms(terms)
    records = [
        (name, record) for name in files("rules") for raw in load(name, list[Any]) for record in _rule(raw, name)
    ]
    _require_unique_ids([raw["id"] for name in files("rules") for raw in load(name, list[Any])])
    in_order = sorted(records, key=lambda entry: phase_of(entry[1]))
    compiled["rules"] = [rules.step(record, name) for name, record in in_order if not record.builtin]
    compiled["retired"] = [_retired(record, rules) for record in load("retired.yaml", list[RetiredRecord])]
    compiled["manual"] = {
        "records": [_manual_entry(record, name, rules) for name, record in in_order],
        "facts": {name: fact.doc for name, fact in facts.items()},
    }

    flags: dict[str, list[FlagRecord]] = load("flags.yaml", dict[str, list[FlagRecord]])
    compiled["general"] = {
        "releases": [release.model_dump(exclude_none=True) for release in releases],
        "tables": [table.name for table in tables],
        "flags": {program: [_flag(flag, names) for flag in listed] for program, listed in flags.items()},
        "gpus": {word: sm for sm, words in load("gpus.yaml", dict[int, list[str]]).items() for word in words},
        "facts": {name: rules.names[name] for name in facts},
        "terms": {name: rules.names[name] for name in terms},
        "last_arguments_phase": PHASES.index("arguments"),
        "rule_ids": sorted({record.id for _, record in records if record.severity}),
        "router_keys": sorted(_router_keys(tables)),
        "discovery": load("discovery.yaml", dict[str, list[str]]) | {"known_keys": _known_keys(tables, compiled)},
    }
    return {f"{name}.json": _dump(content) for name, content in compiled.items()}


def _rule(raw: Any, where: str) -> list[RuleRecord]:
    records = expand(raw, where)
    for record in records:
        if record.severity and (record.trips is None or record.passes is None or not (record.help or record.builtin)):
            raise SpecError(f"{where}: {record.id} needs help, an example that trips it and one that passes")
    return records


def _require_unique_ids(ids: list[str]) -> None:
    if repeated := sorted({name for name in ids if ids.count(name) > 1}):
        raise SpecError(f"more than one record has the id {repeated[0]}")


def _fact(fact: FactRecord) -> Record:
    return fact.model_dump(exclude={"doc"}, exclude_unset=True) | ({"type": fact.type} if fact.keys else {})


def _flag(flag: FlagRecord, releases: list[str]) -> Record:
    record = flag.model_dump(exclude={"since", "until"}, exclude_none=True)
    return record | {"releases": [release for release in releases if flag.is_in(release, releases)]}


def _retired(record: RetiredRecord, rules: RuleCompiler) -> Record:
    translator = rules.translator(has_item=True)
    fixes = record.fix if record.fix is not None else [FixRecord(to=record.now)] if record.now else []
    return record.model_dump(exclude_defaults=True) | {"fix": compile_fixes(fixes, translator)}


def _manual_entry(record: RuleRecord, file: str, rules: RuleCompiler) -> Record:
    """A record as written, for `explain`, the rule pages, the schemas and the tests."""
    tables = rules.tables_of(record)
    entry = record.model_dump(mode="json", exclude={"since", "until", "candidates", "base", "trips", "passes", "fix"})
    entry |= {"tables": tables, "topic": Path(file).stem, "phase": phase_of(record), "fixable": bool(record.fix)}
    newest = [table for table in tables if table in rules.releases][-1]
    for name, changes in (("trips", record.trips), ("passes", record.passes)):
        if changes is not None:
            written = example(record, changes, newest)
            text = written["options"].pop("text", None) or yaml.safe_dump(written["config"], sort_keys=False)
            entry[name] = {"text": text, "options": written["options"]}
    return entry


def _router_keys(tables: list[Table]) -> set[str]:
    return {
        key
        for table in tables
        for key, field in table.models["DisaggConfig"]["fields"].items()
        if "inherited" not in field
    }


def _known_keys(tables: list[Table], compiled: dict[str, Any]) -> list[str]:
    retired = {record["key"].partition(".")[0] for record in compiled["retired"]}
    return sorted(retired.union(*(table.fields("ServeConfig") for table in tables)))


def _dump(content: Any) -> str:
    """One entry a line, so that a change to the specs makes a small diff."""
    compact = json.JSONEncoder(separators=(",", ":")).encode
    if isinstance(content, list):
        return "[\n" + ",\n".join(map(compact, content)) + "\n]\n"
    entries = (
        f"{compact(key)}:{_dump(value).rstrip() if len(compact(value)) > 4000 else compact(value)}"
        for key, value in content.items()
    )
    return "{\n" + ",\n".join(entries) + "\n}\n"
