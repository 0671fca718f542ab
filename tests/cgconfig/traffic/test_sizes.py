import random
from collections import Counter
from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from cgconfig.graphs.sizes import batch_ladder
from cgconfig.traffic.sizes import best_sizes, with_spares


def padding(sizes, steps):
    return sum(
        times * (min(s for s in sizes if s >= rows) - rows) for rows, times in steps.items() if rows <= max(sizes)
    )


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(
    st.lists(st.integers(0, 40), min_size=13, max_size=13),
    st.sets(st.integers(1, 11), max_size=2),
    st.integers(6, 12),
    st.integers(0, 4),
)
def test_the_choice_equals_brute_force(weights, bounds, limit, free):
    steps, required = dict(enumerate(weights, start=1)), {limit, *(bound for bound in bounds if bound < limit)}
    others = [size for size in range(1, limit) if size not in required]
    least = min(padding([*required, *more], steps) for n in range(free + 1) for more in combinations(others, n))
    chosen = best_sizes(steps, len(required) + free, required)
    assert padding(chosen, steps) == least
    assert required <= set(chosen) and len(chosen) <= len(required) + free and chosen[-1] == limit


def test_tuned_sizes_beat_the_default_ladder_on_fresh_uniform_traffic():
    seen, fresh = (Counter(random.Random(seed).choices(range(1, 257), k=20_000)) for seed in (1, 2))
    default = padding(batch_ladder(256, True, "1.4"), fresh)
    assert padding(best_sizes(seen, 21, [256]), fresh) <= default / 2
    assert padding(best_sizes(seen, 11, [256]), fresh) <= default


def test_spare_graphs_cover_unseen_batches_and_no_more():
    sizes = with_spares([3, 2048], 64)
    assert {3, 2048} <= set(sizes) and len(sizes) < 20
    assert all(padding(sizes, {rows: 1}) <= rows for rows in range(1, 2049))
    assert len(with_spares([3, 2048], 4)) == 4
