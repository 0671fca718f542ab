"""Keys and values as text on one line, spelled like their neighbours."""

import json
from typing import Any

import yaml

from cgconfig.editing.layout import Entry, Layout, Section
from cgconfig.sources.plain import plain_copy


def spell(value: Any, quote: str = "") -> str:
    """With double quotes, the text is JSON as well."""
    if quote == '"':
        return json.dumps(value, default=str)
    style = quote if quote and isinstance(value, str) else None
    dumped: str = yaml.safe_dump([value], default_flow_style=True, default_style=style, width=1 << 30, sort_keys=False)
    return dumped.strip()[1:-1]


def quote_at(layout: Layout, offset: int) -> str:
    return layout.text[offset] if layout.text[offset] in "\"'" else ""


def key_quote(layout: Layout, section: Section) -> str:
    if entries := layout.entries(section):
        return quote_at(layout, entries[0].start) if isinstance(section.values, dict) else ""
    return quote_at(layout, section.holder.start) if section.holder else '"'  # a bare {} may be JSON


def one_line_value(layout: Layout, entry: Entry, quote: str) -> str:
    """An entry's value as it is written, if that can stand between braces."""
    text = layout.text[entry.value_start : layout.end(entry)]
    plain = not entry.holds_section and not entry.is_alias and not entry.first_event.style
    if entry.holds_block or len(text.splitlines()) != 1 or (plain and set(text) & set(",[]{}?")):
        return spell(plain_copy({"": entry.value})[""], quote)
    return text
