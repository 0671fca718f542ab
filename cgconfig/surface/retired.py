"""Keys and values of older releases, with the edit that brings each up to date."""

from typing import Any

from cgconfig import catalog
from cgconfig.catalog import Record
from cgconfig.findings import Edit
from cgconfig.hits import Hit
from cgconfig.keypaths import KeyPath, dotted, split
from cgconfig.rules.evaluate import edits
from cgconfig.surface.suggestions import has_key
from cgconfig.surface.table import Table


def _record(path: KeyPath, value: Any = None) -> Record | None:
    name = dotted(path)
    return next((r for r in catalog.load("retired") if r["key"] == name and r.get("value") == value), None)


def retired_key(table: Table, root: str, path: KeyPath, value: Any) -> tuple[Hit, list[KeyPath]] | None:
    """The finding, and the fields that the key stands for."""
    if (record := _record(path)) is None:
        return None
    if record.get("wrapper") and isinstance(value, dict):
        fix, meant = _unwrap(table, root, path, value)
    else:
        fix, meant = _successor(table, root, record, path, value)
    if "now" in record and not meant:
        return None  # the release is older than the new name too
    help = record.get("help") or (f"Write {record['now']}." if meant else "Remove it. Nothing replaces it.")
    return Hit("retired-key", f"{path[-1]} is no longer a key", help, (path,), fix=fix), meant


def _successor(
    table: Table, root: str, record: Record, path: KeyPath, value: Any
) -> tuple[tuple[Edit, ...], list[KeyPath]]:
    if "now" in record and not has_key(table, root, split(record["now"])):
        return (), []
    return edits(record["fix"], path, {}, value), [split(record["now"])] if "now" in record else []


def _unwrap(table: Table, root: str, path: KeyPath, section: dict[Any, Any]) -> tuple[tuple[Edit, ...], list[KeyPath]]:
    fix: list[Edit] = []
    meant: list[KeyPath] = []
    for key, value in section.items():
        if record := _record((key,)):
            steps, fields = _successor(table, root, record, (*path, key), value)
            fix += steps
            meant += fields
        elif has_key(table, root, (key,)):
            fix.append(Edit((*path, key), (key,)))
            meant.append((key,))
    return (tuple(fix) if section else (Edit(path, None),)), meant


def retired_value(path: KeyPath, value: Any) -> Hit | None:
    if not isinstance(value, str) or (record := _record(path, value)) is None:
        return None
    message = f"{path[-1]} can no longer be {value}"
    return Hit("retired-value", message, record["help"], (path,), fix=edits(record["fix"], path, {}, value))
