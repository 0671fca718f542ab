"""Splices for mappings that are written between braces, JSON included."""

import re

from cgconfig.editing.layout import Entry, Layout, Refused, Section, Splice
from cgconfig.editing.spelling import key_quote, spell
from cgconfig.keypaths import KeyPath

_COMMA = re.compile(r"(?:\s|#[^\r\n]*+)*+(,)")
_SPACE = re.compile(r"\s*")


def remove(layout: Layout, entry: Entry) -> list[Splice]:
    text, end = layout.text, layout.end(entry)
    if layout.comments(entry, entry.start, end):
        raise Refused("a comment stands inside its value")
    siblings = layout.entries(entry.section)
    index = [sibling.start for sibling in siblings].index(entry.start)
    if comma := _COMMA.match(text, end):
        if "#" in comma[0]:
            return [Splice(entry.start, end), Splice(*comma.span(1))]
        return [Splice(entry.start, _past_space(text, comma.end()))]
    if index and (comma := _COMMA.match(text, layout.end(siblings[index - 1]))):
        if "#" in text[comma.start() : entry.start]:
            return [Splice(*comma.span(1)), Splice(entry.start, end)]
        return [Splice(comma.start(), end)]
    return [Splice(entry.start, _past_space(text, end))]


def insert(layout: Layout, section: Section, path: KeyPath, value: str) -> list[Splice]:
    opening, closing = _braces(layout, section, path)
    text = f"{opening}: {value}{closing}"
    if not (entries := layout.entries(section)):
        inside = layout.inside_braces(section)
        return [Splice(inside, inside, text + ", " * bool(section.values))]
    last = entries[-1]
    margin = layout.text[layout.line_start(last.start) : last.start]
    gap = layout.newline + margin if layout.starts_line(last.start) else " "
    return [Splice(layout.end(last), layout.end(last), f",{gap}{text}")]


def nest(layout: Layout, entry: Entry, path: KeyPath) -> list[Splice]:
    """Wrap an entry, where it stands, in the new sections of `path`."""
    opening, closing = _braces(layout, entry.section, path)
    return [Splice(entry.start, entry.key_end, opening), Splice(layout.end(entry), layout.end(entry), closing)]


def _braces(layout: Layout, section: Section, path: KeyPath) -> tuple[str, str]:
    return ": {".join(spell(key, key_quote(layout, section)) for key in path), "}" * (len(path) - 1)


def _past_space(text: str, offset: int) -> int:
    space = _SPACE.match(text, offset)
    return space.end() if space else offset
