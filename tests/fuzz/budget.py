"""How many examples a property gets, and a tally of those that it really ran. `tools/fuzz` sets the variables."""

import hashlib
import os
from collections import Counter, defaultdict

from hypothesis import HealthCheck, Phase, given, seed, settings

DEEP = "FUZZ_CHUNK" in os.environ
SEED = int(os.environ.get("FUZZ_CHUNK", 0))

tally = defaultdict(Counter)
fingerprints = set()


def fuzzed(strategy, quick, chunk):
    """Gives a test its `case`: `quick` examples in CI, and `chunk` in each chunk of the deep profile."""
    limits = settings(
        max_examples=chunk if DEEP else quick,
        phases=[Phase.generate, Phase.shrink],
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    # The test's name is in the seed, so that no two properties spend their examples on the same configs.
    return lambda test: seed(f"{test.__name__} {SEED}")(limits(given(case=strategy)(test)))


def count(what, times=1):
    tally[os.environ["PYTEST_CURRENT_TEST"].split("::")[1].split()[0].partition("[")[0]][what] += times


def count_config(case):
    count("configs")
    fingerprints.add(hashlib.blake2b(repr(case).encode(), digest_size=8).hexdigest())
