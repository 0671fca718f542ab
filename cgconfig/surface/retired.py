"""Keys and values of older releases, with the edit that brings each up to date."""

from typing import Any

from cgconfig import catalog
from cgconfig.catalog import Record
from cgconfig.findings import Edit
from cgconfig.hits import Hit
from cgconfig.keypaths import KeyPath, dotted, split
from cgconfig.rules.evaluate import edits
from cgconfig.sources.forms.disaggregated import ROLES
from cgconfig.surface.suggestions import has_key
from cgconfig.surface.table import Table

Upgrade = tuple[list[Edit], list[KeyPath]]
"""The edits, and the fields that the old key stands for."""


def retired_key(table: Table, root: str, path: KeyPath, value: Any) -> tuple[Hit, list[KeyPath]] | None:
    role, own = _split_role(path)
    record = _record(own)
    if record is None or ("now" in record and not has_key(table, root, split(record["now"]))):
        return None
    if record.get("wrapper") and isinstance(value, dict):
        fix, meant = _unwrap(table, root, own, value)
    else:
        fix, meant = _upgrade(record, own, value)
    help = record.get("help") or (f"Write {record['now']}." if meant else "Remove it. Nothing replaces it.")
    hit = Hit("retired-key", f"{dotted(own)} is no longer a key", help, (path,), fix=_under(role, fix))
    return hit, [(*role, *field) for field in meant]


def retired_value(path: KeyPath, value: Any) -> Hit | None:
    role, own = _split_role(path)
    if not isinstance(value, str) or (record := _record(own, value)) is None:
        return None
    fix = _under(role, _upgrade(record, own, value)[0])
    return Hit("retired-value", f"{dotted(own)} can no longer be {value}", record["help"], (path,), fix=fix)


def _split_role(path: KeyPath) -> tuple[KeyPath, KeyPath]:
    """In a disaggregated file, each role's block is a config of its own."""
    return (path[:1], path[1:]) if path[0] in ROLES else ((), path)


def _under(role: KeyPath, fix: list[Edit]) -> tuple[Edit, ...]:
    return tuple(
        edit._replace(source=(*role, *edit.source), target=edit.target and (*role, *edit.target)) for edit in fix
    )


def _record(path: KeyPath, value: str | None = None) -> Record | None:
    return next((r for r in catalog.load("retired") if split(r["key"]) == path and r.get("value") == value), None)


def _upgrade(record: Record, path: KeyPath, value: Any) -> Upgrade:
    return list(edits(record["fix"], path, {}, value)), [split(record["now"])] if "now" in record else []


def _unwrap(table: Table, root: str, path: KeyPath, section: dict[Any, Any]) -> Upgrade:
    fix: list[Edit] = [] if section else [Edit(path, None)]
    meant: list[KeyPath] = []
    for key, value in section.items():
        record = _record((key,))
        if record and ("now" not in record or has_key(table, root, split(record["now"]))):
            steps, fields = _upgrade(record, (*path, key), value)
            fix += steps
            meant += fields
        elif has_key(table, root, (key,)):
            fix.append(Edit((*path, key), (key,)))
            meant.append((key,))
    return fix, meant
