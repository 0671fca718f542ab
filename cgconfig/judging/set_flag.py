"""`--set PATH=YAML`, which beats both the file and the other flags."""

import math
import re
from typing import TYPE_CHECKING, Any

from cgconfig import limits
from cgconfig.keypaths import KeyPath, dotted, split
from cgconfig.sources.command_line import TypedFlag
from cgconfig.sources.located import Source
from cgconfig.sources.placeholders import is_placeholder
from cgconfig.sources.yaml_reader import ReadError, read
from cgconfig.surface.suggestions import nearest
from cgconfig.surface.table import Table
from cgconfig.wording import show

if TYPE_CHECKING:
    from cgconfig.judging.merge import Merged

_PATH = re.compile(r"[a-z_][a-z0-9_]*(\.[a-z_][a-z0-9_]*)*")


def apply_assignments(merged: "Merged", flags: list[TypedFlag], table: Table) -> None:
    assignments: dict[KeyPath, Any] = {}
    for typed in flags:
        name, has_value, text = typed.value.partition("=")
        if is_placeholder(name):
            continue
        try:
            if not has_value:
                raise ReadError("--set takes PATH=VALUE", "Write it as in --set max_batch_size=8.")
            assignments[_path(name, typed.flag["refuses"], table)] = _value(name, text)
        except ReadError as error:
            merged.refuse(error.message, error.help, split(name) if has_value and _PATH.fullmatch(name) else ())
    for path, value in assignments.items():
        if above := next((path[:end] for end in range(1, len(path)) if path[:end] in assignments), None):
            merged.refuse(f"--set has both {dotted(above)} and {dotted(path)}", "Keep one of the two.", path)
        else:
            merged.force(path, value, "--set")


def _path(name: str, refused: list[str], table: Table) -> KeyPath:
    if not _PATH.fullmatch(name) or name.count(".") >= limits.DEPTH:
        help = "Join lower-case keys with dots. For a key with capitals, set its whole section."
        raise ReadError(f"--set cannot read the path {show(name)}", help)
    first, fields = split(name)[0], table.fields("ServeConfig")
    if first in refused:
        raise ReadError(f"--set cannot set {first}", "Put it in the file, or use its own flag.")
    if first not in fields:
        near = nearest(first, fields)
        raise ReadError(
            f"--set has no field {show(first)}", f"Did you mean {near}?" if near else "Start at a top-level key."
        )
    return split(name)


def _value(name: str, text: str) -> Any:
    try:
        documents = read(Source(text), limits.SET_VALUE_NODES)
    except ReadError as error:
        raise ReadError(f"--set {name}: {error.message}", error.help) from None
    if len(documents) != 1:
        raise ReadError(f"--set {name} needs one value", "Write one after the =, or null for none.")
    if not _is_plain(documents[0]):
        help = "Use null, booleans, finite numbers, text, lists, and mappings with quoted keys."
        raise ReadError(f"--set {name} has a value that is not plain data", help)
    return documents[0]


def _is_plain(value: Any) -> bool:
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_plain(item) for key, item in value.items())
    if isinstance(value, list):
        return all(map(_is_plain, value))
    return math.isfinite(value) if isinstance(value, float) else value is None or isinstance(value, int | str)
