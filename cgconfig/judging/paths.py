"""Files, directories and standard input."""

import os
import sys
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cgconfig import limits
from cgconfig.judging.settings import Settings, SettingsFinder
from cgconfig.sources.directories import yaml_files

STDIN = "<stdin>"


class Input(NamedTuple):
    file: str
    named: bool
    """Whether the user vouches that this is a config."""
    settings: Settings

    def read(self) -> bytes:
        """One byte more than the limit at most, which is enough to refuse it."""
        if self.file == STDIN:
            return sys.stdin.buffer.read(limits.FILE_BYTES + 1)
        with open(self.file, "rb") as file:
            head = file.read(1 << 16)  # asking for the whole limit at once would allocate it for every file
            return head + file.read(limits.FILE_BYTES + 1 - len(head)) if len(head) == 1 << 16 else head


def inputs(paths: Iterable[str], isolated: bool = False, only_configs: bool = False) -> Iterator[Input]:
    finder = SettingsFinder(isolated)
    seen = set()
    for path in paths:
        is_folder = path != "-" and os.path.isdir(path)
        for file in yaml_files(path) if is_folder else [STDIN if path == "-" else path]:
            named = not is_folder and not only_configs
            settings = finder.for_file(file)
            if (named or not settings.excluded) and (identity := os.path.normpath(file)) not in seen:
                seen.add(identity)
                yield Input(file, named, settings)
