"""Reading and checking one settings file."""

import os
import tomllib
from fnmatch import fnmatchcase
from typing import Any

from cgconfig import catalog, limits
from cgconfig.catalog import Record
from cgconfig.findings import UsageError
from cgconfig.judging.settings import Settings
from cgconfig.keypaths import lookup
from cgconfig.releases import parse_release
from cgconfig.sources.shell import words
from cgconfig.sources.yaml_reader import ReadError, decode

_TOP_KEYS = ("release", "flags", "ignore", "exclude", "extra-keys", "rule-files", "per-file")
_PER_FILE_KEYS = ("release", "flags", "ignore", "files")


class SettingsFile:
    def __init__(self, path: str, content: dict[str, Any]) -> None:
        self.folder = os.path.dirname(path)
        self.top = _checked(content, _TOP_KEYS)
        self.per_file = [_checked(section, _PER_FILE_KEYS) for section in self.top.get("per-file", ())]
        if not all("files" in section for section in self.per_file):
            raise UsageError("each [[per-file]] section needs files, a list of globs")
        self.custom_rules: tuple[Record, ...] = ()
        if rule_files := self.top.get("rule-files"):
            from cgconfig.compiler.custom import compile_rule_file

            self.custom_rules = tuple(
                step for name in rule_files for step in compile_rule_file(os.path.join(self.folder, name))
            )
        known = {*catalog.load("general")["rule_ids"], *(step["id"] for step in self.custom_rules)}
        for section in (self.top, *self.per_file):
            for rule in section.get("ignore", ()):
                if rule not in known:
                    raise UsageError(f"ignore names no rule {rule!r}{_did_you_mean(rule, known)}")

    def for_file(self, path: str) -> Settings:
        parts = os.path.relpath(path, self.folder).split(os.sep)
        sections = [self.top, *(section for section in self.per_file if _matches(parts, section["files"]))]
        latest = {key: value for section in sections for key, value in section.items()}
        return Settings(
            release=latest.get("release"),
            args=latest.get("flags"),
            ignore=frozenset(rule for section in sections for rule in section.get("ignore", ())),
            extra_keys=frozenset(self.top.get("extra-keys", ())),
            custom_rules=self.custom_rules,
            excluded=_matches(parts, self.top.get("exclude", ())),
        )


def read_settings(path: str, data: bytes) -> SettingsFile | None:
    try:
        content = tomllib.loads(decode(data))
        if path.endswith("pyproject.toml") or content.keys() == {"tool"}:
            content = lookup(content, ("tool", "cgconfig"))
        return None if content is None else SettingsFile(path, content)
    except (ValueError, ReadError) as error:
        raise UsageError(f"{path}: {error}") from None
    except RecursionError:
        raise UsageError(f"{path}: it is nested more than {limits.DEPTH} deep") from None


def _checked(section: Any, keys: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(section, dict):
        raise UsageError("the settings, and each entry of per-file, must be a table")
    checked = {}
    for key, value in section.items():
        if key not in keys:
            raise UsageError(f"unknown setting {key!r}{_did_you_mean(key, keys)}")
        if key == "release":
            value = parse_release(value)
        elif key == "flags" and isinstance(value, str | list):
            value = words(value)
        elif not isinstance(value, list) or (key != "per-file" and not all(isinstance(item, str) for item in value)):
            raise UsageError(f"{key} must be a list of {'tables' if key == 'per-file' else 'strings'}")
        checked[key] = value
    return checked


def _did_you_mean(word: str, known: Any) -> str:
    from difflib import get_close_matches

    return next((f"; did you mean {near}?" for near in get_close_matches(word[:80], known, 1)), "")


def _matches(parts: list[str], globs: Any) -> bool:
    """As in .gitignore: a glob without a slash matches at any depth, and a folder stands for all that it holds."""
    for glob in globs:
        pieces = [piece for piece in glob.split("/") if piece not in ("", ".")]
        if _matches_from_start(parts, pieces if "/" in glob.rstrip("/") else ["**", *pieces]):
            return True
    return False


def _matches_from_start(parts: list[str], pieces: list[str]) -> bool:
    reached = {0}
    for piece in pieces:
        if piece == "**":
            reached = set(range(min(reached), len(parts) + 1)) if reached else reached
        else:
            reached = {index + 1 for index in reached if index < len(parts) and fnmatchcase(parts[index], piece)}
    return bool(reached)
