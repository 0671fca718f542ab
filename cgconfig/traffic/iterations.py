"""Decode steps, from the lines that print_iter_log writes."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

JSON_STARTS = "{ \t\ufeff"
"""A line that starts so may be a request, whose prompt can quote a log."""

_MOST_RANKS = 1024
_WINDOW = 2048  # how many steps one rank's lines may lag behind another's
_WITH_PROMPT = "prompt"

# The fields' order differs between releases. num_generation_tokens is of no use, since it includes padding.
_find_rows = re.compile(r"num_scheduled_requests *[:=] *([0-9]{1,6})(?![0-9.])").search
_find_prompts = re.compile(r"num_ctx_requests\\?['\"]? *: *([0-9]+)").search
_find_step = re.compile(r"iter = ([0-9]{1,20}+), global_rank = [0-9]++, rank = ([0-9]{1,9}+)").search


class StepShape(NamedTuple):
    """The rows of the least and of the most busy rank that logged a step."""

    fewest: int
    most: int


class IterationLog:
    def __init__(self) -> None:
        self.decode_steps: Counter[StepShape] = Counter()
        self.prompt_steps = self.idle_steps = 0
        self.ranks = 0
        """The most that logged one step."""
        self._open: dict[str, dict[str, str]] = {}  # each rank's rows, by iteration

    def take(self, lines: Iterable[str]) -> Iterator[tuple[int, str]]:
        """Count the iteration lines, and yield each other one with its index. This loop is the cost of a long log."""
        open_steps = self._open
        for index, line in enumerate(lines):
            if not (found := _find_rows(line)) or line[0] in JSON_STARTS:
                yield index, line
                continue
            if "'num_ctx_requests': 0," in line:
                rows = found[1]
            elif prompts := _find_prompts(line):
                rows = found[1] if prompts[1] == "0" else _WITH_PROMPT
            else:
                yield index, line
                continue
            iteration, rank = step.groups() if (step := _find_step(line)) else ("", "")
            if iteration not in open_steps:
                open_steps[iteration] = {rank: rows}
                if len(open_steps) > 2 * _WINDOW:
                    self._close(list(islice(open_steps, _WINDOW)))
            elif rank in (ranks := open_steps[iteration]) or len(ranks) > _MOST_RANKS:  # a restart, or another worker
                self._record(ranks.values(), 1)
                open_steps[iteration] = {rank: rows}
            else:
                ranks[rank] = rows

    def end_file(self) -> None:
        self._close(list(self._open))

    def _close(self, iterations: list[str]) -> None:
        for rows, steps in Counter(map(tuple, map(dict.values, map(self._open.pop, iterations)))).items():
            self._record(rows, steps)

    def _record(self, rows: Collection[str], steps: int) -> None:
        self.ranks = max(self.ranks, len(rows))
        if _WITH_PROMPT in rows:
            self.prompt_steps += steps
        elif most := max(map(int, rows)):
            self.decode_steps[StepShape(min(map(int, rows)), most)] += steps
        else:
            self.idle_steps += steps
