"""The arithmetic of graph sizes, which the rules call by name."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from cgconfig.wording import span


def _doubling(first: int, most: int) -> list[int]:
    return [first << shift for shift in range((most // first).bit_length())]


def _up_to(most: int | None, *runs: Iterable[int]) -> list[int] | None:
    return sorted({size for run in runs for size in run if size <= most} | {most}) if most else None


def batch_ladder(most: int, padding: bool, release: str) -> list[int] | None:
    """The batch sizes that are generated when none are listed."""
    if not padding:
        return _up_to(most, range(1, 33), _doubling(64, most))
    above_128 = _doubling(256, most) if release == "1.2" else range(192, most, 64)
    return _up_to(most, (1, 2, 4), range(8, 129, 8), above_128)


def token_ladder(most: int, padding: bool) -> list[int] | None:
    small = [] if padding else [*range(16, 65, 16), *range(64, 257, 32), *range(256, 1025, 128)]
    return _up_to(most, _doubling(1, 128), small, range(256, 3073, 256), _doubling(4096, most))


def length_ladder(most: int, padding: bool) -> list[int] | None:
    small = [] if padding else [*range(1, 9), *range(8, 65, 8), *range(64, 257, 32), *range(256, 513, 64)]
    return _up_to(most, _doubling(1, 64), small, range(128, 1025, 128), _doubling(2048, most))


def with_sizes(sizes: Sequence[int], extra: Iterable[int]) -> list[int]:
    """Add those of `extra` that lie within the sizes."""
    largest = max(sizes)
    return sorted([*sizes, *({size for size in extra if size <= largest} - set(sizes))])


def capped_sizes(sizes: Sequence[int], cap: int, padding: bool) -> list[int]:
    """The sizes that are really captured. With padding, the cap stands in for those above it."""
    kept = {size for size in sizes if 0 < size <= cap}
    if padding and 0 < cap < max(sizes):
        kept.add(cap)
    return sorted(kept)


def _gaps(sizes: Sequence[int], largest_batch: int) -> list[tuple[int, int]]:
    """The smallest batch that each graph serves only with padding, and that graph's size."""
    return [(below + 1, size) for below, size in pairwise([0, *sizes]) if below + 1 < size and below < largest_batch]


def holes(sizes: Sequence[int], largest_batch: int) -> list[str]:
    return [span(first, min(size - 1, largest_batch)) for first, size in _gaps(sizes, largest_batch)]


def widest_gap(sizes: Sequence[int], largest_batch: int) -> list[int]:
    return list(max(_gaps(sizes, largest_batch), key=lambda gap: gap[1] - gap[0], default=()))
