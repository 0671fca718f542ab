"""What real traffic does to a worker's graphs, and the graphs that would suit it."""

import os
from typing import Any

from cgconfig.api import ConfigSource, one_outcome
from cgconfig.judging.options import make_options
from cgconfig.traffic.reading import Traffic, read_traffic
from cgconfig.traffic.subject import choose_subject
from cgconfig.traffic.tuning import Tuning, tune_file
from cgconfig.traffic.usage import Usage, usage_of

__all__ = ["Traffic", "Tuning", "Usage", "assess", "read_traffic", "tune"]


def assess(source: ConfigSource, traffic: Traffic, *, worker: str | None = None, **options: Any) -> Usage:
    """How the traffic runs on a config's graphs. Takes the options of `cgconfig.validate`."""
    return usage_of(choose_subject(one_outcome(source, make_options(**options)), worker), traffic)


def tune(
    file: str | os.PathLike[str],
    traffic: Traffic,
    *,
    max_graphs: int | None = None,
    worker: str | None = None,
    **options: Any,
) -> Tuning:
    """The graph settings that suit the traffic. Nothing is written before the result's `write()`."""
    return tune_file(os.fspath(file), traffic, make_options(**options), max_graphs, worker)
