"""Mappings and lists that remember where in a file their entries are written."""

import re
from collections.abc import Hashable
from functools import cached_property
from typing import Any, NamedTuple

from cgconfig.keypaths import KeyPath

_LINE_BREAK = re.compile("\r\n|[\n\r\x85\u2028\u2029]")  # YAML's, so that line numbers agree with the parser's


class Place(NamedTuple):
    """A stretch of the file, counted from 0, with the end left out."""

    line: int
    column: int
    end_line: int
    end_column: int


class Source:
    """A YAML text: a whole file, or a string inside one."""

    def __init__(self, text: str, outer: "Source | None" = None, holder: Any = None) -> None:
        self.text = text
        self.outer = outer
        self.holder = holder  # the parser's event for the string that holds this text
        self.documents: list[Any] = []
        self.duplicates: list[tuple[KeyPath, Place, Place]] = []
        self.merged: set[tuple[int, Hashable]] = set()  # the keys that a mapping got through <<
        self.inner: list[Source] = []
        self.nodes = 0
        self.mask: Any = None  # kept here by `secrets.masked_line`
        if outer:
            outer.inner.append(self)

    def release(self) -> None:
        """The documents point back at their source. Without this, freeing them waits for the garbage collector."""
        for part in (self, *self.inner):
            part.documents, part.inner, part.mask = [], [], None

    @cached_property
    def lines(self) -> list[str]:
        return _LINE_BREAK.split(self.text)

    @property
    def is_verbatim(self) -> bool:
        """Whether each line stands in the file as it is here, apart from indentation."""
        return self.outer is None or self.holder.style == "|"

    def place(self, start: Any, end: Any) -> Place:
        """The file's place for two marks of the parser."""
        if self.outer is None:
            return Place(start.line, start.column, end.line, end.column)
        if not self.is_verbatim:
            return self.outer.place(self.holder.start_mark, self.holder.end_mark)
        first = self.holder.start_mark.line + 1
        return Place(first + start.line, self._indent + start.column, first + end.line, self._indent + end.column)

    @cached_property
    def _indent(self) -> int:
        assert self.outer is not None
        below = self.outer.lines[self.holder.start_mark.line + 1 :]
        return next((len(outer) - len(own) for own, outer in zip(self.lines, below, strict=False) if own.strip()), 0)


# The parser's events for an entry: its key (or, in a list, its first event), and its value's first and last event.
Marks = tuple[Any, Any, Any]


class LocatedDict(dict[Any, Any]):
    __slots__ = ("marks", "source")
    marks: dict[Hashable, Marks]
    source: Source


class LocatedList(list[Any]):
    __slots__ = ("marks", "source")
    marks: dict[Hashable, Marks]
    source: Source


def place_of(container: Any, key: Hashable) -> Place | None:
    """Where an entry is written, from the start of its key to the end of its value."""
    if not isinstance(container, LocatedDict | LocatedList) or key not in container.marks:
        return None
    first, _, last = container.marks[key]
    return container.source.place(first.start_mark, last.end_mark)


def find(container: Any, path: KeyPath) -> tuple[Place | None, int]:
    """The place of the deepest written key on a path, and how many of the path's keys lead there."""
    deepest, depth = container, 0
    for key in path:
        if key not in getattr(container, "marks", ()):
            break
        deepest, container, depth = container, container[key], depth + 1
    return (place_of(deepest, path[depth - 1]) if depth else None), depth


def copy_of(mapping: dict[Any, Any]) -> dict[Any, Any]:
    """A shallow copy that keeps the places."""
    if not isinstance(mapping, LocatedDict):
        return dict(mapping)
    copy = LocatedDict(mapping)
    copy.marks, copy.source = dict(mapping.marks), mapping.source
    return copy


def adopt(target: dict[Any, Any], key: Hashable, value: Any, origin: Any, origin_key: Hashable) -> None:
    """Set a key, and make it count as written where `origin` has `origin_key`."""
    target[key] = value
    if isinstance(target, LocatedDict) and origin_key in getattr(origin, "marks", ()):
        target.marks[key] = origin.marks[origin_key]


def discard(mapping: dict[Any, Any], key: Hashable) -> None:
    mapping.pop(key, None)
    if isinstance(mapping, LocatedDict):
        mapping.marks.pop(key, None)
