"""A file and its command line, merged in the launcher's own order."""

from typing import Any

from cgconfig.hits import Hit
from cgconfig.keypaths import ABSENT, KeyPath, dotted, lookup, split
from cgconfig.releases import Release
from cgconfig.sources.command_line import DYNAMO_SETTING, SERVE, Command, TypedFlag
from cgconfig.sources.located import copy_of
from cgconfig.sources.placeholders import is_placeholder
from cgconfig.sources.plain import plain_copy
from cgconfig.sources.secrets import MASK, is_secret
from cgconfig.sources.yaml_reader import ReadError
from cgconfig.surface.table import Table, is_nullable
from cgconfig.wording import names, show


class Merged:
    def __init__(self, file: dict[Any, Any]) -> None:
        self.values = file
        self.hits: list[Hit] = []
        self.origins: dict[KeyPath, str] = {}  # the flag behind a value, as it may be shown
        self.overruled: list[dict[str, Any]] = []
        self.flags: dict[str, Any] = {}

    def refuse(self, message: str, help: str, path: KeyPath = ()) -> None:
        self.hits.append(Hit("invalid-flag", message, help, (path,)))

    def write(self, path: KeyPath, value: Any, origin: str) -> bool:
        """False if something other than a mapping is in the way. The file's own mappings are never changed."""
        self.values = section = copy_of(self.values)
        for key in path[:-1]:
            inner = section.get(key)
            if inner is not None and not isinstance(inner, dict):
                return False
            section[key] = copy_of(inner or {})
            section = section[key]
        section[path[-1]] = value
        self.origins[path] = origin
        return True

    def force(self, path: KeyPath, value: Any, flag: str) -> None:
        """A setting that is meant to beat both the file and the other flags."""
        shown = MASK if is_secret(path) else show(value)
        if not self.write(path, value, f"{flag} {dotted(path)}={shown}"):
            self.refuse(
                f"{flag} cannot reach {dotted(path)}, since a key above it is no mapping", "Set that key whole.", path
            )
        self.overruled = [entry for entry in self.overruled if split(entry["path"])[: len(path)] != path]


def merge(file: dict[Any, Any], command: Command | None, release: Release, table: Table) -> Merged:
    merged = Merged(file)
    if command is None:
        return merged
    for message, help in command.problems:
        merged.refuse(message, help)
    typed: dict[str, TypedFlag] = {}  # a repeated flag keeps its last value
    for flag in command.flags:
        if release.name not in flag.flag.get("releases", (release.name,)):
            message = f"release {release.name} has no flag {flag.spelling}"
            merged.refuse(message, f"It is in {names(flag.flag['releases'])}. Put the setting in the file.")
        else:
            typed[flag.flag.get("sets", flag.flag["names"][0])] = flag
    if command.model is not None:
        typed["model"] = TypedFlag("MODEL", {"names": ["--model"], "takes": "text", "sets": "model"}, command.model)
    flags_win = command.program == SERVE and release.flags_beat_file
    for flag in typed.values():
        merged.flags[flag.flag["names"][0]] = flag.value
        _merge_flag(merged, flag, flags_win, table)
    if "--set" in typed:
        from cgconfig.judging.set_flag import apply_assignments

        apply_assignments(merged, [flag for flag in command.flags if flag.spelling == "--set"], table)
    for flag in typed.values():
        if flag.flag["takes"] in ("json", "setting") and not is_placeholder(flag.value):
            _apply_dynamo_override(merged, flag)
    return merged


def _merge_flag(merged: Merged, typed: TypedFlag, flags_win: bool, table: Table) -> None:
    flag = typed.flag
    origin = typed.spelling if flag["takes"] == "nothing" else f"{typed.spelling} {show(typed.value)}"
    parameter = flag.get("removes", flag["names"][0][2:].replace("-", "_"))
    path = split(flag.get("sets", ""))
    if (
        flags_win
        and parameter in merged.values
        and path != (parameter,)
        and flag["takes"] not in ("config", "assignment")
    ):
        _compare(merged, (parameter,), typed, "flag")
        merged.values = copy_of(merged.values)
        del merged.values[parameter]
        merged.origins[parameter,] = origin
    if not path:
        return
    if len(path) > 1 and not isinstance(merged.values.get(path[0], {}), dict):
        section = table.fields("ServeConfig")[path[0]]
        if "discard" in section:
            merged.values = copy_of(merged.values) | {path[0]: {}}
        elif not is_nullable(section):
            return
    in_file = _compare(merged, path, typed, "flag" if flags_win else "file")
    if flags_win or not in_file:
        merged.write(path, typed.value, origin)
    else:
        merged.origins[path] = origin


def _compare(merged: Merged, path: KeyPath, typed: TypedFlag, winner: str) -> bool:
    """Note a disagreement, and say whether the file has the key."""
    written = lookup(merged.values, path, ABSENT)
    agrees = written == typed.value or show(written).lower() == show(typed.value).lower()
    unknowable = is_placeholder(written) or is_placeholder(typed.value)
    if written is not ABSENT and not agrees and not unknowable and not (written is None and winner == "flag"):
        values = {"from_flag": show(typed.value), "from_file": show(written)}
        merged.overruled.append({"path": dotted(path), "flag": typed.spelling, "winner": winner, **values})
    return written is not ABSENT


def _apply_dynamo_override(merged: Merged, typed: TypedFlag) -> None:
    import json

    is_setting = typed.flag["takes"] == "setting"
    try:
        value = plain_copy({"": json.loads(typed.value or "{}")})[""]
    except (ValueError, RecursionError, ReadError):
        value = typed.value
    if is_setting:
        merged.force(split(typed.spelling.removeprefix(DYNAMO_SETTING)) or ("",), value, DYNAMO_SETTING[:-1])
    elif isinstance(value, dict):
        _merge_deeply(merged, (), value, typed.spelling)
    elif "$" not in typed.value:
        merged.refuse(f"{typed.spelling} takes a JSON object", "Check its quotes and brackets.")


def _merge_deeply(merged: Merged, section: KeyPath, changes: dict[str, Any], flag: str) -> None:
    for key, value in changes.items():
        path = (*section, key)
        if isinstance(value, dict) and isinstance(lookup(merged.values, path), dict):
            _merge_deeply(merged, path, value, flag)
        else:
            merged.force(path, value, flag)
