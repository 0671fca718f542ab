"""A launcher's command line, taken apart by the flag table."""

import re
import shlex
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

from cgconfig import catalog
from cgconfig.catalog import Record
from cgconfig.sources.placeholders import is_placeholder
from cgconfig.wording import names, show

SERVE = "trtllm-serve"
DYNAMO = "dynamo.trtllm"
DYNAMO_SETTING = "--trtllm."
_SHELL_OPERATOR = r"[;&|<>]+"


class TypedFlag(NamedTuple):
    spelling: str
    flag: Record
    value: Any


class Command(NamedTuple):
    program: str
    flags: list[TypedFlag]
    problems: list[tuple[str, str]]
    """Each with its help."""
    model: str | None

    @property
    def config(self) -> str | None:
        return next((typed.value for typed in reversed(self.flags) if typed.flag["takes"] == "config"), None)


def words(value: Any) -> list[str]:
    """A list of arguments as it is, or one string as a shell would split it."""
    if isinstance(value, list):
        return [show(item) if isinstance(item, bool) else str(item) for item in value]
    if not isinstance(value, str):
        return []
    lexer = shlex.shlex(value.replace("\\\n", " ").replace("\n", "\n ; "), posix=True, punctuation_chars=";&|<>")
    lexer.whitespace_split = True
    try:
        return list(lexer)
    except ValueError:
        return []


def _is_program(word: str) -> bool:
    return word == DYNAMO or word.rpartition("/")[2] == SERVE


def engine_command(args: Sequence[str], inside_script: bool = False) -> list[str] | None:
    """The engine's part of a container's command, which may be a shell script."""
    for start, word in enumerate(args):
        if _is_program(word):
            end = next((i for i in range(start, len(args)) if re.fullmatch(_SHELL_OPERATOR, args[i])), len(args))
            redirected = end < len(args) and args[end].startswith(">") and args[end - 1] == "2"
            return [word.rpartition("/")[2], *args[start + 1 : end - redirected]]
        if not inside_script and (SERVE in word or DYNAMO in word) and (found := engine_command(words(word), True)):
            return found
    return None


@cache
def _flag_table(program: str) -> dict[str, Record]:
    return {name: flag for flag in catalog.load("general")["flags"][program] for name in flag["names"]}


def parse_command(args: Sequence[str]) -> Command:
    """`args` may be the flags alone, or start with the program, its subcommand and the model."""
    start = next((index + 1 for index, word in enumerate(args) if _is_program(word)), 0)
    program = DYNAMO if start and args[start - 1] == DYNAMO else SERVE
    table = _flag_table(program)
    flags: list[TypedFlag] = []
    problems: list[tuple[str, str]] = []
    positional: list[str] = []
    rest = list(args[start:])[::-1]
    while rest:
        word = rest.pop()
        if not word.startswith("-"):
            positional.append(word)
            continue
        spelling, has_value, text = word.partition("=")
        flag = table.get("--config" if spelling == "-c" else spelling)
        if program == DYNAMO and spelling.startswith(DYNAMO_SETTING):
            flag = {"names": [spelling], "takes": "setting"}
        if flag is None:
            if not has_value and rest and not rest[-1].startswith("--"):
                rest.pop()
            if program == SERVE and not is_placeholder(word):
                problems.append(_unknown_flag(spelling, table))
        elif flag["takes"] == "nothing":
            flags.append(TypedFlag(spelling, flag, flag.get("value", True)))
            if has_value:
                problems.append((f"{spelling} takes no value", "Write the flag alone."))
        elif not has_value and not rest:
            problems.append((f"{spelling} needs a value", "Write one after it."))
        else:
            text = text if has_value else rest.pop()
            try:
                flags.append(TypedFlag(spelling, flag, _convert(flag, text)))
            except ValueError:
                wanted = {"int": "an integer", "float": "a number"}.get(flag["takes"]) or names(flag["choices"], "or")
                problems.append((f"{spelling} takes {wanted}, not {show(text)}", "Correct the value."))
    if program == DYNAMO:
        return Command(program, flags, problems, None)
    positional = positional[1:] if positional[:1] in (["serve"], ["disaggregated"]) else positional
    if len([word for word in positional if not is_placeholder(word)]) > 1:
        problems.append(
            (f"{SERVE} takes one model, and got {len(positional)} words that are no flags", "Remove the others.")
        )
    return Command(program, flags, problems, positional[0] if positional else None)


def _convert(flag: Record, text: str) -> Any:
    if is_placeholder(text):
        return text
    if "choices" in flag and text not in flag["choices"]:
        raise ValueError
    return int(text) if flag["takes"] == "int" else float(text) if flag["takes"] == "float" else text


def _unknown_flag(spelling: str, table: dict[str, Record]) -> tuple[str, str]:
    from difflib import get_close_matches

    near = get_close_matches(spelling[:80].replace("-", "_").replace("__", "--", 1), table, 1, 0.75)
    help = f"Did you mean {near[0]}?" if near else "Remove it, or put the setting in the file."
    return f"{SERVE} has no flag {show(spelling)}", help
