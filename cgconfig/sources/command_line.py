"""A launcher's command line, taken apart by the flag table."""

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
UNREAD_COMMAND = (SERVE, "$MODEL", "$FLAGS")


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
    complete: bool
    """False if a placeholder may stand for more flags."""

    @property
    def role(self) -> str | None:
        roles = (
            typed.flag["roles"].get(typed.value.lower()) for typed in reversed(self.flags) if "roles" in typed.flag
        )
        return next(roles, None)

    @property
    def config(self) -> str | None:
        return next((typed.value for typed in reversed(self.flags) if typed.flag["takes"] == "config"), None)


def is_program(word: str) -> bool:
    return word in (DYNAMO, "tensorrt_llm.commands.serve") or word.rpartition("/")[2] == SERVE


@cache
def _flag_table(program: str) -> dict[str, Record]:
    return {name: flag for flag in catalog.load("general")["flags"][program] for name in flag["names"]}


def parse_command(args: Sequence[str]) -> Command:
    """`args` may be the flags alone, or start with the program, its subcommand and the model."""
    start = next((index + 1 for index, word in enumerate(args) if is_program(word)), 0)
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
    positional = positional[1:] if positional[:1] in (["serve"], ["disaggregated"]) else positional
    named = [word for word in positional if not is_placeholder(word)]
    if program == DYNAMO:
        return Command(program, flags, problems, None, complete=len(named) == len(positional))
    if len(named) > 1:
        problems.append((f"{SERVE} takes one model, and got {names(named)}", "Remove all but the model."))
    model = next(iter(named or positional), None)
    return Command(program, flags, problems, model, complete=len(positional) <= max(len(named), 1))


def settable_fields(program: str) -> set[str]:
    return {flag["sets"] for flag in _flag_table(program).values() if "sets" in flag}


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
