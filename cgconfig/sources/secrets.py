"""Which values must never be shown, and source lines with those masked."""

import re
from collections.abc import Iterator
from typing import Any

from cgconfig.keypaths import KeyPath
from cgconfig.sources.located import LocatedDict, LocatedList, Place, Source

MASK = "********"

# Wide on purpose: a misspelt or misplaced secret is exactly the key that a finding points at.
_SECRET_KEY = re.compile(
    r"auth(?!or\b)|secret|passw|credential|api.?key|access.?key|private.?key|internal.request|^key$"
    r"|(?<!phase_)(?<!max_num_)token$|^env$|^envs?[_-]?[a-z]*r[a-z]*$|environment$",
    re.IGNORECASE,
)
_URL_PASSWORD = r"(?<=://)[^/\s@]+(?=@)"
_ASSIGNMENT = r"([\w.-]+)(=|(?<=[a-z])\s+(?!-)|\"\s*:\s*\")([^\s\"']+)"


def is_secret(path: KeyPath) -> bool:
    return any(isinstance(key, str) and _SECRET_KEY.search(key) for key in path)


def mask_text(text: str) -> str:
    """Mask what free text can hold: a password in a URL, NAME=value, and --name value."""

    def mask(match: re.Match[str]) -> str:
        named = match[1].startswith("-") or not match[2].isspace()
        secret = named and is_secret(tuple(match[1].lstrip("-").split(".")))
        return match[1] + match[2] + "*" * len(match[3]) if secret else match[0]

    if "@" in text:
        text = re.sub(_URL_PASSWORD, lambda match: "*" * len(match[0]), text)
    return (
        re.sub(_ASSIGNMENT, mask, text) if len(text) < 2000 and ("=" in text or "--" in text or '"' in text) else text
    )


def masked(value: Any, path: KeyPath = ()) -> Any:
    """A copy of a config that is safe to print."""
    if isinstance(value, dict):
        return {key: masked(item, (*path, key)) for key, item in value.items()}
    if isinstance(value, list):
        return [masked(item, path) for item in value]
    if value is not None and is_secret(path):
        return MASK
    return mask_text(value) if isinstance(value, str) else value


def is_secret_value(config: Any, text: str, path: KeyPath = ()) -> bool:
    if isinstance(config, dict):
        return any(is_secret_value(item, text, (*path, key)) for key, item in config.items())
    return config == text and is_secret(path)


def masked_line(source: Source, number: int) -> str:
    """One line of a file, with every column where it was."""
    line = source.lines[number] if number < len(source.lines) else ""
    if any(not part.documents and _may_hold_secrets(part) for part in (source, *source.inner)):
        key = re.match(r"\s*(- )?[\w.-]+:(?=\s|$)", line)  # without a parse, any value may be a secret
        kept = key[0] if key else ""
        return kept + re.sub(r"\S", "*", line[len(kept) :])
    for place in _secret_places(source, number):
        start = place.column if place.line == number else 0
        end = place.end_column if place.end_line == number else len(line)
        line = line[:start] + re.sub(r"\S", "*", line[start:end]) + line[end:]
    return mask_text(line)


def _may_hold_secrets(source: Source) -> bool:
    return any(_SECRET_KEY.search(word) for word in set(re.findall(r"[\w-]+", source.text)))


def _secret_places(source: Source, line: int) -> Iterator[Place]:
    for part in (source, *source.inner):
        for document in part.documents:
            yield from _secrets_under(document, line, False, "*" in part.text)
        for path, _, earlier in part.duplicates:
            if is_secret(path) and earlier.line == line:
                yield earlier._replace(column=earlier.end_column + 1, end_line=line + 1)


def _secrets_under(container: Any, line: int, secret: bool, has_aliases: bool) -> Iterator[Place]:
    if not hasattr(container, "marks"):
        return
    source = container.source
    for key, (key_event, first, last) in container.marks.items():
        # Without aliases an entry's values lie within it, which spares the walk of most of the file.
        if not has_aliases and source.outer is None and not key_event.start_mark.line <= line <= last.end_mark.line:
            continue
        value, hidden = container[key], secret or is_secret((key,))
        if isinstance(value, LocatedDict | LocatedList):
            yield from _secrets_under(value, line, hidden, has_aliases)
        elif hidden and (place := source.place(first.start_mark, first.end_mark)).line <= line <= place.end_line:
            yield place
