"""A team's settings: the nearest cgconfig.toml, or pyproject.toml with [tool.cgconfig], above a file."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from cgconfig import limits
from cgconfig.catalog import Record
from cgconfig.findings import UsageError
from cgconfig.releases import Release

if TYPE_CHECKING:
    from cgconfig.judging.settings_file import SettingsFile


class Settings(NamedTuple):
    """What applies to one file."""

    release: Release | None = None
    args: Sequence[str] | None = None
    ignore: frozenset[str] = frozenset()
    extra_keys: frozenset[str] = frozenset()
    custom_rules: tuple[Record, ...] = ()
    excluded: bool = False


NO_SETTINGS = Settings()


class SettingsFinder:
    """Remembers each folder for the length of one run, so that a later run sees changed settings."""

    def __init__(self, isolated: bool = False) -> None:
        self.isolated = isolated
        self._folders: dict[str, SettingsFile | None] = {}

    def for_file(self, file: str) -> Settings:
        if self.isolated:
            return NO_SETTINGS
        path = os.path.abspath(file)
        found = self._nearest(os.path.dirname(path))
        return found.for_file(path) if found else NO_SETTINGS

    def _nearest(self, folder: str) -> "SettingsFile | None":
        if folder not in self._folders:
            parent = os.path.dirname(folder)
            self._folders[folder] = _settings_in(folder) or (self._nearest(parent) if parent != folder else None)
        return self._folders[folder]


def _settings_in(folder: str) -> "SettingsFile | None":
    for name in ("cgconfig.toml", "pyproject.toml"):
        path = os.path.join(folder, name)
        if not os.path.isfile(path):
            continue
        try:
            with open(path, "rb") as file:
                data = file.read(limits.FILE_BYTES + 1)
        except OSError as error:
            raise UsageError(f"cannot read {path}: {error.strerror}") from None
        if name == "cgconfig.toml" or b"tool.cgconfig" in data:
            from cgconfig.judging.settings_file import read_settings

            if settings := read_settings(path, data):
                return settings
    return None
