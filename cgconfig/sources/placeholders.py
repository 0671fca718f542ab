"""Values that a launcher fills in later: $NAME, ${NAME}, ${{ name }}, {{ name }} and a whole-value {name}."""

import re
from typing import Any

_PLACEHOLDER = re.compile(r"\$[A-Za-z_{(]|\{\{.*\}\}|^\{[A-Za-z_]\w*\}$")
_BRACED = re.compile(r"\$?\{\{[^\n{}]*\}\}|\$\{(?:[^\n{}]|\{[^\n{}]*\})*\}")
_TEMPLATE_LINE = re.compile(r"^[ \t-]*\{[{%#]|\{%", re.MULTILINE)

# Private-use stand-ins of the same length, so that `[${SIZES}]` parses and no column moves.
_SYNTAX = "{}[],:#"
_STAND_INS = "".join(map(chr, range(0xF8F0, 0xF8F0 + len(_SYNTAX))))
_HIDE = str.maketrans(_SYNTAX, _STAND_INS)
REVEAL = str.maketrans(_STAND_INS, _SYNTAX)


def is_placeholder(value: Any) -> bool:
    return type(value) is str and ("$" in value or "{" in value) and _PLACEHOLDER.search(value[:1000]) is not None


def hide_braces(text: str) -> str:
    if "${" not in text and "{{" not in text:
        return text
    return _BRACED.sub(lambda match: match[0].translate(_HIDE), text)


def is_template(text: str) -> bool:
    """Whether whole lines are made by Jinja or Helm, so that the text is not YAML yet."""
    return _TEMPLATE_LINE.search(text) is not None
