"""Splices for mappings and lists that are written with indentation."""

import re
from collections.abc import Iterable
from typing import Any

from cgconfig.editing.layout import Entry, Layout, Refused, Section, Splice
from cgconfig.editing.spelling import key_quote, quote_at, spell
from cgconfig.keypaths import KeyPath

_COLON = re.compile(r"[ \t]*:(?:[ \t]+[&!]\S*)*")  # with the value's anchor and tag


def after_colon(layout: Layout, entry: Entry) -> int:
    if colon := _COLON.match(layout.text, entry.key_end):
        return colon.end()
    raise Refused("the key is not written as key: value")


def span(layout: Layout, entry: Entry) -> tuple[int, int]:
    """The whole lines that an entry takes."""
    if not layout.starts_line(entry.start):
        raise Refused("the key shares its line with something else")
    end = offset = layout.next_line(layout.end(entry) - 1)
    while line := layout.text[offset : layout.next_line(offset)]:  # a << entry has no marks of its own
        offset += len(line)
        if line.strip() and not line.lstrip().startswith("#"):
            if _indent(line) <= layout.column(entry.start):
                break
            end = offset
    return layout.line_start(entry.start), end


def heading_start(layout: Layout, entry: Entry) -> int:
    """The start of the comment lines right above an entry. Those at the top of a file are about the file."""
    start = own = layout.line_start(entry.start)
    while start and layout.line(start - 1).startswith(" " * layout.column(entry.start) + "#"):
        start = layout.line_start(start - 1)
    return start or own


def remove(layout: Layout, entry: Entry, with_comments: bool = False) -> list[Splice]:
    start, end = span(layout, entry)
    kept = [] if with_comments else layout.comments(entry, start, end)
    splices = []
    if len(entry.section.values) == 1:  # a section without keys would read as null
        if holder := entry.section.holder:
            splices.append(Splice(after_colon(layout, holder), after_colon(layout, holder), " {}"))
        else:
            kept.append("{}")
    start = heading_start(layout, entry) if with_comments else start
    return [*splices, Splice(start, end, lines_at(layout, entry, kept))]


def lines_at(layout: Layout, entry: Entry, lines: Iterable[str]) -> str:
    return "".join(" " * layout.column(entry.start) + line + layout.newline for line in lines)


def lifted(layout: Layout, entry: Entry, key: Any) -> str:
    """An entry's lines and its comments, under another key and moved to the left margin."""
    text = layout.text[heading_start(layout, entry) : entry.start] + spell(key, quote_at(layout, entry.start))
    text += layout.text[entry.key_end : span(layout, entry)[1]]
    margin = layout.column(entry.start)
    return "".join(line[min(margin, _indent(line)) :] for line in text.splitlines(keepends=True))


def insert(layout: Layout, section: Section, sections: KeyPath, lines: str, near: Entry | None) -> list[Splice]:
    """Add lines beneath the new `sections`: above `near`, or else at the end."""
    entries, holder, step = layout.entries(section), section.holder, _indent_step(layout, section)
    splices = []
    if entries:
        margin = layout.column(entries[0].start)
        at = heading_start(layout, near) if near else span(layout, entries[-1])[1]
        if near and not layout.starts_line(near.start):
            raise Refused("the key shares its line with something else")
    elif holder:
        at = span(layout, holder)[1]
        margin = layout.column(holder.start) + step
        if section.is_flow:
            braces = Splice(after_colon(layout, holder), layout.end(holder))
            splices.append(braces)
            kept = layout.comments(holder, braces.start, braces.end)
            lines = "".join(comment + layout.newline for comment in kept) + lines
    else:
        raise Refused("the config is empty")
    for key in reversed(sections):
        lines = f"{spell(key, key_quote(layout, section))}:{layout.newline}{_indented(lines, step)}"
    return [*splices, Splice(at, at, _indented(lines, margin))]


def replace_items(layout: Layout, entry: Entry, items: list[Any]) -> list[Splice]:
    """An item that stays keeps its line. The comments of the others gather at the top."""
    old = layout.entries(Section(entry.value, entry))
    start, end = layout.line_start(old[0].start), span(layout, entry)[1]
    lines = {spell(item.value): (item, layout.line(item.start)) for item in old if not item.holds_section}
    dash = layout.text[start : old[0].start]
    comments, body = layout.comments(entry, start, end), ""
    for text in map(spell, items):
        if text not in lines:
            body += dash + text + layout.newline
            continue
        item, line = lines.pop(text)
        body += line
        for comment in layout.comments(item, item.start, layout.next_line(item.start)):
            comments.remove(comment)
    return [Splice(start, end, "".join(" " * _indent(dash) + text + layout.newline for text in comments) + body)]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _indented(lines: str, width: int) -> str:
    return "".join(" " * width + line if line.strip() else line for line in lines.splitlines(keepends=True))


def _indent_step(layout: Layout, section: Section) -> int:
    """As deep as the nearest nested mapping is indented."""
    for entry in layout.entries(section):
        if entry.holds_block and isinstance(entry.value, dict):
            for child in layout.entries(Section(entry.value, entry)):
                return layout.column(child.start) - layout.column(entry.start)
    return _indent_step(layout, section.holder.section) if section.holder else 2
