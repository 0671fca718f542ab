"""Values that a launcher fills in later: $NAME, ${NAME}, ${{ name }}, {{ name }} and a whole-value {name}."""

import re
from typing import Any

_PLACEHOLDER = r"\$[A-Za-z_{(]|\{\{.*\}\}|^\{[A-Za-z_]\w*\}$"
_BRACED = r"\$?\{\{[^\n{}]*\}\}|\$\{(?:[^\n{}]|\{[^\n{}]*\})*\}"
_TEMPLATE_LINE = r"(?m)^[ \t-]*\{[{%#]|\{%"

# Private-use stand-ins of the same length, so that `[${SIZES}]` parses and no column moves.
_SYNTAX = "{}[],:#"
_STAND_INS = "".join(map(chr, range(0xF8F0, 0xF8F0 + len(_SYNTAX))))
_HIDE = str.maketrans(_SYNTAX, _STAND_INS)
REVEAL = str.maketrans(_STAND_INS, _SYNTAX)


def is_placeholder(value: Any) -> bool:
    return type(value) is str and ("$" in value or "{" in value) and re.search(_PLACEHOLDER, value[:1000]) is not None


def hide_braces(text: str) -> str:
    if "${" not in text and "{{" not in text:
        return text
    return re.sub(_BRACED, lambda match: match[0].translate(_HIDE), text)


def is_template(text: str) -> bool:
    """Whether whole lines are made by Jinja or Helm, so that the text is not YAML yet."""
    return re.search(_TEMPLATE_LINE, text) is not None
