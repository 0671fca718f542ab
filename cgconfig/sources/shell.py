"""Finding a command in a shell script, as far as that can be done without running it."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from cgconfig.sources.secrets import is_secret
from cgconfig.wording import show

_OPERATOR = r"[;&|<>]+"
_VARIABLE = r"\$(?:\{(\w+)(?::?-[^}]*)?\}|\((\w+)\)|(\w+))"
# Output of other programs, arithmetic and the script's own arguments. $(NAME) is Kubernetes' spelling of a variable.
_COMPUTED = r"`[^`\n]*`|\$\((?!\w+\))(?:[^()\n]|\((?:[^()\n]|\([^()\n]*\))*+\))*+\)|\$[@*\d]"
_HEREDOC = r"(?s)<<-?[ \t]*['\"]?(\w+)['\"]?([^\n]*)\n.{0,20000}?\n[ \t]*\1(?=\n|$)"


class Invocation(NamedTuple):
    args: list[str]
    folder: str
    """Where the script has moved to by then."""


def words(value: Any) -> list[str]:
    """A list of arguments as it is, or one string as a shell would split it."""
    if isinstance(value, list):
        return [show(item) if isinstance(item, bool) else str(item) for item in value]
    if not isinstance(value, str):
        return []
    import shlex

    script = re.sub(_COMPUTED, "${COMPUTED}", re.sub(_HEREDOC, r"\2", value, count=20).replace("\\\n", " "))
    script = re.sub(r"(?<=\s)[12](?=>)", "", script)  # the stream of a redirection is no argument
    lexer = shlex.shlex(script.replace("\n", "\n ; "), posix=True, punctuation_chars=";&|<>")
    lexer.whitespace_split = True
    try:
        return list(lexer)
    except ValueError:
        return []


def invocations(
    args: Sequence[str], variables: Mapping[str, str], is_program: Callable[[str], bool]
) -> Iterator[Invocation]:
    """Each run of a program in a container's command, from the program's name on."""
    known, folder = dict(variables), ""
    for command in _commands(args):
        for word in command:
            if assignment := re.fullmatch(r"([A-Za-z_]\w*)=(.*)", word):
                known[assignment[1]] = _filled(assignment[2], known)
            elif word != "export":
                break
        if command[0] == "cd" and len(command) == 2:
            folder = posixpath.join(folder, _filled(command[1], known))
        start = next((index for index, word in enumerate(command) if is_program(word)), None)
        if start is not None:
            yield Invocation([part for word in command[start:] for part in _expanded(word, known)], folder)


def _commands(args: Sequence[str]) -> Iterator[list[str]]:
    """The command itself or, if it hands a script to a shell, that script's commands."""
    script = next(
        (after for flag, after in pairwise(args) if re.fullmatch(r"-[a-z]*c", flag) and " " in after),
        None,
    )
    command: list[str] = []
    for word in [*(args if script is None else words(script)), ";"]:
        if not re.fullmatch(_OPERATOR, word):
            command.append(word)
            continue
        if command:
            yield command
        command = []


def _filled(word: str, variables: Mapping[str, str]) -> str:
    """A secret stays a placeholder, so that no finding can repeat it."""

    def value(match: re.Match[str]) -> str:
        name = match[1] or match[2] or match[3]
        return match[0] if is_secret((name,)) or len(variables.get(name, "")) > 4096 else variables.get(name, match[0])

    return re.sub(_VARIABLE, value, word, count=50)


def _expanded(word: str, variables: Mapping[str, str]) -> list[str]:
    """A variable that stands alone may hold several flags, or none."""
    filled = _filled(word, variables)
    return words(filled) if re.fullmatch(_VARIABLE, word) and filled[:1] in ("", "-") else [filled]
