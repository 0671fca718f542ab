"""Edits, addressed from the top of a file, carried out on its text."""

import codecs
import re
from collections.abc import Iterable, Sequence
from typing import Any

from cgconfig.editing import block, flow
from cgconfig.editing.intent import is_covered_by
from cgconfig.editing.layout import Address, Entry, Layout, Refused, Section, Splice
from cgconfig.editing.spelling import key_quote, one_line_value, quote_at, spell
from cgconfig.findings import Edit
from cgconfig.sources.yaml_reader import ReadError, decode

_ANCHOR = re.compile(r"(?:&\S+[ \t]+)?")


def rewrite(data: bytes, waves: Iterable[Sequence[Edit]]) -> bytes:
    """The edits of a wave must lie apart. Each one sets a value, or else moves or removes a key."""
    text = decode(data)
    added = "" if text.endswith(("\n", "\r")) else "\r\n" if "\r\n" in text else "\n"
    text += added
    for wave in waves:
        try:
            layout = Layout(text)
        except ReadError:
            raise Refused("the edited text would not be valid YAML") from None
        text = _spliced(text, [splice for edit in wave for splice in _splices(layout, edit)])
    return codecs.BOM_UTF8 * data.startswith(codecs.BOM_UTF8) + text.removesuffix(added).encode()


def _spliced(text: str, splices: list[Splice]) -> str:
    parts, done = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        if start < done:
            raise Refused("two edits touch the same text")
        parts += [text[done:start], new]
        done = end
    return "".join(parts) + text[done:]


def _splices(layout: Layout, edit: Edit) -> list[Splice]:
    if edit.value:
        return _set(layout, edit.source, edit.value[0])
    if (entry := layout.entry(edit.source)) is None:
        raise Refused("the key comes from another place in the file")
    return _remove(layout, entry) if edit.target is None else _move(layout, entry, edit.source, edit.target)


def _written_depth(layout: Layout, address: Address) -> int:
    """How many of an address's steps lead to something written."""
    return next((depth - 1 for depth in range(2, len(address) + 1) if not layout.entry(address[:depth])), len(address))


def _mapping(layout: Layout, address: Address) -> Section:
    section = layout.section(address)
    if not isinstance(section.values, dict):
        raise Refused(f"{address[-1]} is written, and is no section")
    return section


def _takes_lines(section: Section) -> bool:
    """An empty {} among indented lines turns into such lines."""
    return not section.is_flow or bool(not section.values and section.holder and not section.holder.section.is_flow)


def _set(layout: Layout, address: Address, value: Any) -> list[Splice]:
    depth = _written_depth(layout, address)
    if depth == len(address) and (entry := layout.entry(address)):
        return _replace_value(layout, entry, value)
    section = _mapping(layout, address[:depth])
    return _add(layout, section, address[depth:], spell(value, key_quote(layout, section)))


def _add(layout: Layout, section: Section, path: Address, value: str, near: Entry | None = None) -> list[Splice]:
    if not _takes_lines(section):
        return flow.insert(layout, section, path, value)
    line = f"{spell(path[-1], key_quote(layout, section))}: {value}{layout.newline}"
    return block.insert(layout, section, path[:-1], line, near)


def _replace_value(layout: Layout, entry: Entry, value: Any) -> list[Splice]:
    if entry.holds_block and isinstance(entry.value, list) and isinstance(value, list) and value:
        return block.replace_items(layout, entry, value)
    end = layout.end(entry)
    if entry.holds_block or end == entry.value_start:
        start, gap = block.after_colon(layout, entry), " "
    else:
        anchor = _ANCHOR.match(layout.text, entry.value_start)
        start, gap = anchor.end() if anchor else entry.value_start, ""
    quote = quote_at(layout, start) or key_quote(layout, entry.section) * entry.holds_section
    splices = [Splice(start, max(start, end), gap + spell(value, quote))]
    if comments := layout.comments(entry, start, end):
        above = block.span(layout, entry)[0]
        splices.append(Splice(above, above, block.lines_at(layout, entry, comments)))
    return splices


def _remove(layout: Layout, entry: Entry) -> list[Splice]:
    return flow.remove(layout, entry) if entry.section.is_flow else block.remove(layout, entry)


def _move(layout: Layout, entry: Entry, source: Address, target: Address) -> list[Splice]:
    depth = _written_depth(layout, target)
    if depth == len(target) and (occupant := layout.entry(target)):
        if not is_covered_by(entry.value, occupant.value):
            raise Refused(f"{target[-1]} is written already, with another value")
        return _remove(layout, entry)
    if source[:-1] == target[:-1]:
        return [Splice(entry.start, entry.key_end, spell(target[-1], quote_at(layout, entry.start)))]
    section, path = _mapping(layout, target[:depth]), target[depth:]
    near = layout.entry(source[: depth + 1]) if source[:depth] == target[:depth] else None
    stays = section.values is entry.section.values
    if not entry.section.is_flow and _takes_lines(section):
        added = block.insert(layout, section, path[:-1], block.lifted(layout, entry, path[-1]), near)
        if stays:
            return [added[0]._replace(end=block.span(layout, entry)[1])]
        return added + block.remove(layout, entry, with_comments=True)
    if stays:
        return flow.nest(layout, entry, path)
    value = one_line_value(layout, entry, key_quote(layout, section))
    return _add(layout, section, path, value, near) + _remove(layout, entry)
