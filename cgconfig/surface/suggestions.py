"""What an unknown key or value was probably meant to be."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache, lru_cache
from typing import Any

from cgconfig import catalog
from cgconfig.catalog import Record
from cgconfig.keypaths import KeyPath, dotted, split
from cgconfig.releases import newest_first
from cgconfig.surface.table import Table, table
from cgconfig.wording import names


def nearest(word: Any, candidates: Iterable[Any]) -> str | None:
    return _nearest(str(word)[:80], tuple(candidates))


@lru_cache(maxsize=256)
def _nearest(word: str, candidates: tuple[Any, ...]) -> str | None:
    spellings = {str(candidate).lower(): str(candidate) for candidate in candidates}
    near = get_close_matches(word.lower().replace("-", "_"), spellings, 1, 0.8)
    return spellings[near[0]] if near else None


@cache
def _fields_by_path(table_name: str, root: str) -> dict[KeyPath, list[Record]]:
    fields: dict[KeyPath, list[Record]] = {}
    for path, field in table(table_name).walk(root):
        fields.setdefault(path, []).append(field)
    return fields


def has_key(fields: Table, root: str, path: KeyPath) -> bool:
    return path in _fields_by_path(fields.name, root)


def releases_with_value(fields: Table, root: str, path: KeyPath, value: Any) -> list[str]:
    return [
        release.name
        for release in reversed(newest_first())
        if release.name != fields.name
        and any(value in field.get("values", ()) for field in _fields_by_path(release.table, root).get(path, ()))
    ]


def homes_of_value(fields: Table, root: str, path: KeyPath, value: str) -> list[str]:
    """For a top-level key, the sections with a key of the same name that takes the value."""
    return [
        dotted(other)
        for other, versions in _fields_by_path(fields.name, root).items()
        if len(other) == 2 and other[1:] == path and any(value in field.get("values", ()) for field in versions)
    ]


def suggest_key(fields: Table, root: str, model: str, path: KeyPath) -> tuple[str, list[KeyPath]]:
    """Help for an unknown key, and the fields that the user may have meant to set."""
    key, section = path[-1], path[:-1]
    paths = _fields_by_path(fields.name, root)
    general = catalog.load("general")
    if path in paths:
        tags = [tag for tag, arm in fields.arms(paths[section][0]).items() if key in fields.fields(arm)]
        return f"It belongs to {paths[section][0]['tag']} {names(tags, 'or')}.", []
    if others := [r.name for r in reversed(newest_first()) if has_key(table(r.table), root, path)]:
        return f"It is in release {names(others)}, not in {fields.name}.", []
    flag = next((flag for flag in general["flags"]["trtllm-serve"] if f"--{key}" in flag["names"]), None)
    if flag and not section:
        if "sets" in flag:
            return f"Write {flag['sets']}. Only the flag is called --{key}.", [split(flag["sets"])]
        return f"It is a flag only: pass --{key} to trtllm-serve.", []
    if isinstance(key, str) and "." in key and (*section, *split(key)) in paths:
        return "Write it as nested sections. A dot is just part of a YAML key.", [(*section, *split(key))]
    homes = [other for other in paths if other[-1] == key]
    near = nearest(key, fields.fields(model))
    if homes and not (near and near.lower() == str(key).lower()):
        homes = sorted(homes, key=lambda home: (home[:1] != path[:1], len(home)))[:3]
        places = [f"under {dotted(home[:-1])}" if home[:-1] else "at the top level" for home in homes]
        return f"It belongs {names(places, 'or')}.", homes[:1]
    if near:
        return f"Did you mean {near}?", [(*section, near)]
    return "Remove it. If your build is newer and takes it, list it under extra-keys in cgconfig.toml.", []
