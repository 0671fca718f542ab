"""The releases that can judge a config, and how a version or an image tag names one."""

import re
from functools import cache
from typing import NamedTuple

from cgconfig import catalog
from cgconfig.findings import UsageError


class Release(NamedTuple):
    name: str
    """The release line, such as 1.3."""
    table: str
    """Whose fields and rules apply: the line's, or those of its candidates."""
    label: str
    flags_beat_file: bool

    @property
    def is_candidate(self) -> bool:
        return self.table != self.name


@cache
def newest_first() -> tuple[Release, ...]:
    return tuple(parse_release(record["name"]) for record in reversed(catalog.load("general")["releases"]))


def find_release(version: str) -> Release | None:
    match = re.fullmatch(r"v?(\d+\.\d+)(?:\.0+)?(?:[.-]?rc(\d{1,4}))?(?:[.+_-][\w.+-]*)?", version, re.IGNORECASE)
    for record in catalog.load("general")["releases"]:
        if match and (name := record["name"]) == match[1]:
            if match[2] and "candidates" in record:
                flags_beat_file = int(match[2]) >= record["candidates"]["flags_beat_file_from"]
                return Release(name, f"{name}rc", f"{name}.0rc{match[2]}", flags_beat_file)
            return Release(name, name, name, record["flags_beat_file"])
    return None


def parse_release(version: str) -> Release:
    if release := find_release(str(version)):
        return release
    known = ", ".join(record["name"] for record in catalog.load("general")["releases"])
    raise UsageError(f"unknown release {version!r}: choose {known}, or a candidate such as 1.3.0rc22")


def release_of_image(image: object) -> Release | None:
    """Only TensorRT-LLM's own image counts. Dynamo's tags are Dynamo's versions."""
    match = re.search(r"tensorrt-llm[/+]release[:+]([^@\s]+)", image) if isinstance(image, str) else None
    return find_release(match[1]) if match else None
