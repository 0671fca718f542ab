"""Traffic files, streamed line by line into counts."""

import gzip
import io
import json
import os
import re
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TextIO, cast

from cgconfig.findings import UsageError
from cgconfig.judging.paths import STDIN
from cgconfig.traffic.iterations import JSON_STARTS, IterationLog
from cgconfig.traffic.requests import BadSetting, Request, read_request

LONGEST_LINE = 8 << 20

_BLOCK = 1 << 16
_TOO_LONG = "\ud800"  # stands in for such a line, since no decoded text holds a surrogate
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_EXPECTED = (
    "Expected UTF-8 text, plain or gzipped: the log of a server with print_iter_log: true, whose lines hold "
    "num_scheduled_requests and num_ctx_requests, or one OpenAI request body in JSON on each line"
)


@dataclass
class Unused:
    lines: int
    first_line: int


@dataclass
class TrafficFile:
    file: str
    iteration_lines: int = 0
    requests: int = 0
    unused: dict[str, Unused] = field(default_factory=dict)
    """By cause. Blank lines do not count."""

    def unused_causes(self) -> list[str]:
        return [f"{cause}: {lines.lines:,}, from line {lines.first_line}" for cause, lines in self.unused.items()]


@dataclass
class Traffic:
    log: IterationLog = field(default_factory=IterationLog)
    requests: Counter[Request] = field(default_factory=Counter)
    files: list[TrafficFile] = field(default_factory=list)


def read_traffic(*files: str | os.PathLike[str]) -> Traffic:
    """Iteration logs and JSON Lines of requests, in any mix. - is standard input."""
    traffic = Traffic()
    for file in dict.fromkeys(os.fspath(file) for file in files):
        tally = TrafficFile(STDIN if file == "-" else file)
        try:
            with _opened(file) as stream:
                _count(stream, traffic, tally)
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise UsageError(f"{tally.file}: the gzip data is damaged or cut short") from None
        if not tally.iteration_lines and not tally.requests:
            found = "; ".join(tally.unused_causes()) or "it is empty"
            raise UsageError(f"{tally.file} has no usable line ({found}). {_EXPECTED}.")
        traffic.log.end_file()
        traffic.files.append(tally)
    return traffic


@contextmanager
def _opened(file: str) -> Iterator[TextIO]:
    if file == "-" and sys.stdin is None:
        raise UsageError("standard input is closed")
    with io.BufferedReader(cast(io.RawIOBase, sys.stdin.buffer) if file == "-" else io.FileIO(file)) as raw:
        # No text starts with gzip's first byte, and a pipe promises to show no more than one.
        data = gzip.GzipFile(fileobj=raw) if raw.peek(1)[:1] == b"\x1f" else raw
        with io.TextIOWrapper(data, "utf-8-sig", errors="replace") as stream:
            yield stream


def _count(stream: TextIO, traffic: Traffic, tally: TrafficFile) -> None:
    lines_before = 0
    for lines in _blocks(stream):
        tally.iteration_lines += len(lines)
        for index, line in traffic.log.take(lines):
            tally.iteration_lines -= 1
            # Joining files with cat keeps each one's byte-order mark.
            if cause := _count_other(line.removeprefix("\ufeff").strip(), traffic, tally):
                tally.unused.setdefault(cause, Unused(0, lines_before + index + 1)).lines += 1
        lines_before += len(lines)


def _blocks(stream: TextIO) -> Iterator[list[str]]:
    """Whole lines, many at a time. One that is too long is never held whole."""
    while text := stream.read(_BLOCK):
        lines = text.split("\n")
        last = lines.pop()
        if last:
            last += stream.readline(LONGEST_LINE + 1 - len(last))
            if len(last) > LONGEST_LINE and not last.endswith("\n"):
                while (piece := stream.readline(_BLOCK)) and not piece.endswith("\n"):
                    pass
                last = _TOO_LONG
            lines.append(last)
        yield lines


def _count_other(line: str, traffic: Traffic, tally: TrafficFile) -> str | None:
    """Why the line is of no use, if it is not."""
    if line == _TOO_LONG:
        return f"longer than {LONGEST_LINE >> 20} MiB"
    if is_json := line.startswith("{"):
        try:
            request = read_request(json.loads(line))
        except (ValueError, RecursionError):
            return "not valid JSON"
        except BadSetting as setting:
            return f"requests with a {setting} that the server rejects"
        if request:
            traffic.requests[request] += 1
            tally.requests += 1
            return None
    # Colours may split the fields, and a container runtime wraps each line in JSON.
    if "num_" in line and not list(traffic.log.take([_COLOUR.sub("", line).lstrip(JSON_STARTS)])):
        tally.iteration_lines += 1
        return None
    if "num_scheduled_requests" in line or "num_ctx_requests" in line:
        return "incomplete iteration lines"
    return "JSON that is no request" if is_json else "other output" if line else None
