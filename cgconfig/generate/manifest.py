"""The golden manifest: every field that telemetry may collect, in upstream's format."""

import json
from collections.abc import Iterator
from typing import Any

from cgconfig.catalog import Record
from cgconfig.releases import newest_first
from cgconfig.surface.table import Table, Type, models_in, table

_CATEGORICAL = ("literal", "enum[", "allowlist")


def manifest_files() -> dict[str, str]:
    policies: dict[str, set[str]] = {}
    allowed: dict[str, list[Any]] = {}
    for path, found, values in _collected(table(newest_first()[0].table), "ServeConfig", "", "{}"):
        policies.setdefault(path, set()).update(found)
        allowed.setdefault(path, []).extend(value for value in values if value not in allowed[path])
    rows = []
    for path in sorted(policies):
        policy = "|".join(sorted(policies[path]))
        row: dict[str, Any] = {"path": path, "capture_policy": policy}
        row["kind"] = "categorical" if any(word in policy for word in _CATEGORICAL) else "value"
        rows.append(row | ({"allowed_values": allowed[path]} if allowed[path] else {}))
    return {"llm_args_golden_manifest.json": json.dumps({"TorchLlmArgs": rows}, indent=2, sort_keys=True) + "\n"}


def _collected(fields: Table, model: str, prefix: str, wrapper: str) -> Iterator[tuple[str, set[str], list[Any]]]:
    for name, field in fields.fields(model).items():
        if field.get("telemetry") is False or "like" in field:
            continue
        policies = _policies(field["type"], field)
        if policies - {"none"}:
            listed = any(word in policy for policy in policies for word in _CATEGORICAL[:2])
            values = [*field.get("telemetry", ()), *(field["values"] if listed else ())]
            yield prefix + name, {wrapper.format("|".join(sorted(policies)))} if wrapper != "{}" else policies, values
        for inner in sorted(models_in(field["type"])):
            yield from _collected(fields, inner, f"{prefix}{name}.", wrapper)
        for option in field["type"]:
            for inner in models_in(option[1]) if option[0] == "list" else ():
                yield from _collected(fields, inner, f"{prefix}{name}.", wrapper.format("list[{}]"))


def _policies(type_: Type, field: Record) -> set[str]:
    """Only what cannot hold a user's own data: no free text, no mappings, no objects."""
    policies = set()
    for kind, *arguments in type_:
        if kind in ("bool", "int", "float", "literal"):
            policies.add(kind)
        elif kind == "null":
            policies.add("none")
        elif kind == "enum":
            policies.add(f"enum[{arguments[0]}]")
        elif kind == "str" and field.get("telemetry"):
            policies.add("allowlist")
        elif kind in ("list", "set", "tuple") and (items := _policies(arguments[0], field)) - {"none"}:
            policies.add(f"{kind}[{'|'.join(sorted(items))}]")
    return policies
