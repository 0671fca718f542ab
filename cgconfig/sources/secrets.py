"""Which values must never be shown, and source lines with those masked."""

import re
from collections.abc import Sequence
from functools import lru_cache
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
_URL_PASSWORD = r"(?<=://)(?:[^\s@:/]{0,200}:[^\s@]{1,200}|[^\s@/]{1,200})(?=@)"
# The value is only looked at, so that a name inside it is found too.
_NAMED_VALUE = (
    r"""(?<![\w.-])([\w.-]++)(?=(=|["']?:[ \t]*+|[ \t]++(?!-))("[^"]{0,999}"|'[^']{0,999}'|[^\s&,"'{}]{1,999}))"""
)


@lru_cache(maxsize=4096)
def _is_secret_key(key: str) -> bool:
    return _SECRET_KEY.search(key[:200]) is not None


def is_secret(path: KeyPath) -> bool:
    return any(isinstance(key, str) and _is_secret_key(key) for key in path)


def mask_text(text: str, is_source: bool = False) -> str:
    """Mask what free text can hold: a password in a URL, NAME=value, --name value and, in a file, name: value."""
    if "@" in text:
        text = re.sub(_URL_PASSWORD, lambda match: "*" * len(match[0]), text)
    if "=" not in text and "--" not in text and not is_source:
        return text
    spans = []
    for match in re.finditer(_NAMED_VALUE, text):
        name, sign = match[1], match[2]
        assigns = sign == "=" or (is_source if ":" in sign else name.startswith("--"))
        if assigns and is_secret(tuple(name.lstrip("-").split("."))):
            spans.append(match.span(3))
    return _starred(text, spans)


def _starred(text: str, spans: Sequence[tuple[int, int | None]]) -> str:
    characters = list(text) if spans else []
    for start, end in spans:
        characters[start:end] = [char if char.isspace() else "*" for char in text[start:end]]
    return "".join(characters) if spans else text


def masked(value: Any, path: KeyPath = ()) -> Any:
    """A copy of a config that is safe to print."""
    if isinstance(value, dict):
        return {key: masked(item, (*path, key)) for key, item in value.items()}
    if isinstance(value, list):
        return [masked(item, path) for item in value]
    if value is not None and is_secret(path):
        return MASK
    return mask_text(value, is_source=True) if isinstance(value, str) else value


def is_secret_value(config: Any, text: str, path: KeyPath = ()) -> bool:
    if isinstance(config, dict):
        return any(is_secret_value(item, text, (*path, key)) for key, item in config.items())
    return config == text and is_secret(path)


def masked_line(source: Source, number: int) -> str:
    """One line of a file, with every column where it was."""
    if source.mask is None:
        source.mask = _Mask(source)
    line: str = source.mask[number]
    return line


class _Mask(dict[int, str]):
    def __init__(self, source: Source) -> None:
        self.lines = source.lines
        parts = (source, *source.inner)
        self.unparsed = any(not part.documents and _may_hold_secrets(part.text) for part in parts)
        self.spans: dict[int, list[tuple[int, int | None]]] = {}
        for place in {place for part in parts for place in _secret_places(part)}:
            for line in range(place.line, place.end_line + 1):
                span = place.column if line == place.line else 0, place.end_column if line == place.end_line else None
                self.spans.setdefault(line, []).append(span)

    def __missing__(self, number: int) -> str:
        line = self.lines[number] if number < len(self.lines) else ""
        spans = self.spans.get(number, [])
        if self.unparsed:  # then any value may be a secret
            key = re.match(r"\s*(- )?[\w.-]+:(?=\s|$)", line)
            spans = [(key.end() if key else 0, None)]
        self[number] = mask_text(_starred(line, spans), is_source=True)
        return self[number]


def _may_hold_secrets(text: str) -> bool:
    return any(map(_is_secret_key, set(re.findall(r"[\w-]+", text))))


def _secret_places(source: Source) -> list[Place]:
    places = [
        earlier._replace(column=earlier.end_column + 1, end_line=earlier.line + 1, end_column=0)
        for path, _, earlier in source.duplicates
        if is_secret(path)
    ]
    pending = [(document, False) for document in source.documents if hasattr(document, "marks")]
    while pending:
        container, secret = pending.pop()
        for key, value in container.items() if isinstance(container, dict) else enumerate(container):
            hidden = secret or (type(key) is str and _is_secret_key(key))
            if type(value) is LocatedDict or type(value) is LocatedList:
                pending.append((value, hidden))
            elif hidden:
                first = container.marks[key][1]  # for an alias, the value at its anchor
                places.append(source.place(first.start_mark, first.end_mark))
    return places
