"""The batch sizes with the least padding."""

from collections import deque
from collections.abc import Collection, Mapping
from itertools import accumulate, pairwise
from math import isqrt

from cgconfig.findings import UsageError

MOST_CHOICES = 1 << 23


def best_sizes(steps: Mapping[int, int], count: int, required: Collection[int]) -> list[int]:
    """At most `count` sizes, with all of `required`, that pad the steps least. Steps above the largest are left out.

    Only a size that occurs is worth capturing. Each round adds one size, and finds for every candidate the cheapest
    choice that ends there. That cost is linear in the candidate for each predecessor, so the best predecessor lies
    on a lower envelope of lines which is walked once: exact, in time proportional to candidates times count.
    """
    limit = max(required)
    sizes = [0, *sorted({size for size, times in steps.items() if times and size <= limit}.union(required))]
    if len(sizes) - 1 <= count:
        return sizes[1:]
    if len(sizes) * count > MOST_CHOICES:
        raise UsageError(f"choosing {count:,} of {len(sizes) - 1:,} batch sizes is too much: lower --max-graphs")
    steps_up_to = list(accumulate((steps.get(size, 0) for size in sizes[1:]), initial=0))
    rows = {0: 0}  # the rows that are run, padding included, by the index of the largest size so far
    rounds = []
    for _ in range(count):
        rows, predecessors = _add_size(sizes, steps_up_to, set(required), rows)
        rounds.append(predecessors)
    chosen, index = [], len(sizes) - 1
    for predecessors in reversed(rounds):
        chosen.append(sizes[index])
        index = predecessors[index]
    return chosen[::-1]


def _add_size(
    sizes: list[int], steps_up_to: list[int], required: set[int], rows: dict[int, int]
) -> tuple[dict[int, int], list[int]]:
    new_rows, predecessors = {}, [0] * len(sizes)
    lines: deque[tuple[int, int, int]] = deque()  # rows so far, steps so far, index; the cost is rows - steps * size
    for index, size in enumerate(sizes):
        if lines:
            while len(lines) > 1 and lines[1][0] - lines[1][1] * size <= lines[0][0] - lines[0][1] * size:
                lines.popleft()
            rows_before, steps_before, predecessors[index] = lines[0]
            new_rows[index] = rows_before + (steps_up_to[index] - steps_before) * size
        if size in required:  # nothing may skip it
            lines.clear()
        if index in rows:
            own_rows, own_steps = rows[index], steps_up_to[index]
            while len(lines) > 1:
                (rows_a, steps_a, _), (rows_b, steps_b, _) = lines[-2], lines[-1]
                if (rows_b - rows_a) * (own_steps - steps_b) < (own_rows - rows_b) * (steps_b - steps_a):
                    break
                lines.pop()
            lines.append((own_rows, own_steps, index))
    return new_rows, predecessors


def doubling_gaps(sizes: list[int]) -> list[tuple[int, int]]:
    """The smallest batch of each graph that more than doubles it, with that graph's size."""
    return [(below + 1, size) for below, size in pairwise([0, *sizes]) if size > 2 * (below + 1)]


def with_spares(sizes: list[int], count: int) -> list[int]:
    """Spend what is left of `count` on batches that the log did not see, until padding doubles none."""
    while len(sizes) < count and (gaps := doubling_gaps(sizes)):
        rows, size = max(gaps, key=lambda gap: gap[1] / gap[0])
        sizes = sorted([*sizes, isqrt(rows * size)])
    return sizes
