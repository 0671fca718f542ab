"""Where the entries of a YAML text stand, as offsets into it."""

import re
from bisect import bisect_right
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from yaml.events import AliasEvent

from cgconfig.keypaths import KeyPath
from cgconfig.sources.located import LocatedDict, LocatedList, Source
from cgconfig.sources.yaml_reader import ReadError, read, single_mapping

Address = KeyPath
"""A document's number, then keys and list indexes. It runs on through a block string that holds YAML."""

_COMMENT = re.compile(r"(?<!\S)#[^\r\n]*")
_OPENING_BRACE = re.compile(r"(?:\s|#[^\r\n]*+|---|[&!]\S*+)*+\{")


class Refused(Exception):
    """An edit cannot be made safely. The argument says why."""


class Splice(NamedTuple):
    start: int
    end: int
    text: str = ""


class Section(NamedTuple):
    """A mapping or a list, with the entry whose value it is, unless it is a whole document."""

    values: Any
    holder: "Entry | None"

    @property
    def is_flow(self) -> bool:
        if self.holder:
            return bool(self.holder.first_event.flow_style)
        return _OPENING_BRACE.match(self.values.source.text) is not None


class Entry(NamedTuple):
    section: Section
    key: Hashable
    start: int
    key_end: int
    value_start: int
    first_event: Any
    """The value's."""

    @property
    def value(self) -> Any:
        return self.section.values[self.key]

    @property
    def is_alias(self) -> bool:
        return isinstance(self.first_event, AliasEvent)

    @property
    def holds_section(self) -> bool:
        return isinstance(self.value, LocatedDict | LocatedList) and not self.is_alias

    @property
    def holds_block(self) -> bool:
        return self.holds_section and not self.first_event.flow_style


def key_address(address: Address) -> Address:
    """The items of a zipped list share that list's key."""
    return address[:-1] if type(address[-1]) is int else address


def written_keys(values: Any) -> list[Hashable]:
    """Those that stand in a mapping itself, rather than come through <<."""
    return [key for key in values.marks if (id(values), key) not in values.source.merged]


class Layout:
    def __init__(self, text: str) -> None:
        """`text` ends in a line break."""
        self.text, self._source = text, Source(text)
        self._inner: dict[int, Any] = {}
        read(self._source)
        self._starts = [0]
        for line in self._source.lines[:-1]:
            end = self._starts[-1] + len(line)
            self._starts.append(end + (2 if text.startswith("\r\n", end) else 1))
        self.newline = text[len(self._source.lines[0]) : self._starts[1]]

    def section(self, address: Address) -> Section:
        if len(address) == 1:
            assert isinstance(address[0], int)
            return Section(self._source.documents[address[0]], None)
        entry = self.entry(address)
        if entry is None or entry.is_alias:
            raise Refused("its section is an alias, which other keys share")
        if isinstance(entry.value, str) and entry.first_event.style == "|":
            return Section(self._inner_document(entry), None)
        if not entry.holds_section:
            raise Refused(f"{entry.key} is written, and is no section")
        return Section(entry.value, entry)

    def entry(self, address: Address) -> Entry | None:
        section = self.section(address[:-1])
        values, key = section.values, address[-1]
        if not isinstance(values, LocatedDict | LocatedList):
            raise Refused("the config is empty")
        return (
            self._entry(section, key) if key in values.marks and (id(values), key) not in values.source.merged else None
        )

    def entries(self, section: Section) -> list[Entry]:
        found = (self._entry(section, key) for key in written_keys(section.values))
        return sorted(found, key=lambda entry: entry.start)

    def end(self, entry: Entry) -> int:
        """Just past the value's last character."""
        if entry.holds_block:
            children = self.entries(Section(entry.value, entry))
            return self.end(children[-1]) if children else entry.value_start
        values = entry.section.values
        mark = values.marks[entry.key][2].end_mark
        end = self._offset(values.source, mark)
        end = end if mark.column else self._starts[values.source.place(mark, mark).line]
        while end > entry.value_start and self.text[end - 1].isspace():  # a block string takes the blank lines below
            end -= 1
        return end

    def inside_braces(self, section: Section) -> int:
        if section.holder:
            return self.text.index("{", section.holder.value_start) + 1
        opening = _OPENING_BRACE.match(self.text)
        if opening is None or section.values.source.outer:
            raise Refused("the config is empty")
        return opening.end()

    def line_start(self, offset: int) -> int:
        return self._starts[bisect_right(self._starts, offset) - 1]

    def next_line(self, offset: int) -> int:
        return self._starts[min(bisect_right(self._starts, offset), len(self._starts) - 1)]

    def line(self, offset: int) -> str:
        return self.text[self.line_start(offset) : self.next_line(offset)]

    def column(self, offset: int) -> int:
        return offset - self.line_start(offset)

    def starts_line(self, offset: int) -> bool:
        return not self.text[self.line_start(offset) : offset].strip()

    def comments(self, entry: Entry, start: int, end: int) -> list[str]:
        """Those between two offsets, where nothing but this entry is written."""
        bare = list(self.text[start:end])
        for first, last in self._scalars(entry):
            first, last = max(first, start) - start, min(last, end) - start
            bare[first : max(first, last)] = "x" * (last - first)
        return [self.text[start + found.start() : start + found.end()] for found in _COMMENT.finditer("".join(bare))]

    def _scalars(self, entry: Entry) -> Iterator[tuple[int, int]]:
        if isinstance(entry.section.values, dict):
            yield entry.start, entry.key_end
        if entry.holds_section:
            for child in self.entries(Section(entry.value, entry)):
                yield from self._scalars(child)
        elif getattr(entry.first_event, "style", None) in ("|", ">"):  # its first line may carry a comment
            yield self.next_line(entry.value_start), self.end(entry)
        else:
            yield entry.value_start, self.end(entry)

    def _entry(self, section: Section, key: Hashable) -> Entry:
        key_event, first, last = section.values.marks[key]
        first = last if isinstance(last, AliasEvent) else first
        marks = key_event.start_mark, key_event.end_mark, first.start_mark
        start, key_end, value_start = (self._offset(section.values.source, mark) for mark in marks)
        return Entry(section, key, start, key_end, value_start, first)

    def _offset(self, source: Source, mark: Any) -> int:
        line, column = source.place(mark, mark)[:2]
        return self._starts[line] + column

    def _inner_document(self, entry: Entry) -> Any:
        if entry.start not in self._inner:
            try:
                self._inner[entry.start] = single_mapping(read(Source(entry.value, self._source, entry.first_event)))
            except ReadError:
                raise Refused(f"{entry.key} is written, and is no section") from None
        return self._inner[entry.start]
