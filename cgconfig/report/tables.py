"""Aligned rows and numbers, for the reports on graphs."""

from collections.abc import Iterable, Iterator, Sequence
from textwrap import wrap

WIDTH = 100


def table(rows: Sequence[Sequence[str]], alignment: str) -> Iterator[str]:
    """`alignment` has < or > for each column."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (f"{cell:{side}{width}}" for cell, side, width in zip(row, alignment, widths, strict=True))
        yield f"  {'  '.join(cells)}".rstrip()


def labelled(label: str, text: str) -> list[str]:
    return wrap(text, WIDTH, initial_indent=f"  {label:<15}", subsequent_indent=" " * 17, break_on_hyphens=False)


def bullets(sentences: Iterable[str]) -> list[str]:
    return [
        line
        for text in sentences
        for line in wrap(text, WIDTH, initial_indent="  - ", subsequent_indent="    ", break_on_hyphens=False)
    ]


def size_list(sizes: Sequence[int]) -> str:
    """With runs of four or more shortened, as in 1-32 64."""
    runs: list[list[int]] = []
    for size in sizes:
        if runs and runs[-1][-1] == size - 1:
            runs[-1].append(size)
        else:
            runs.append([size])
    return " ".join(f"{run[0]}-{run[-1]}" if len(run) > 3 else " ".join(map(str, run)) for run in runs)


def share(part: float, whole: float) -> str:
    """Neither a little nor nearly all is rounded away."""
    percent = round(100 * part / whole, 9)
    return "<0.1%" if 0 < percent < 0.1 else ">99.9%" if 99.9 < percent < 100 else f"{percent:.1f}%"


def paragraphs(*blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, map("\n".join, blocks)))
