"""What the graph runner needs from a device."""

from collections.abc import Callable
from typing import Protocol


class Graph(Protocol):
    nodes: int

    def instantiate(self) -> None: ...

    def replay(self) -> None: ...


class Backend(Protocol):
    kind: str
    """What its graphs are called in the log."""

    def capture(self, step: Callable[[], None]) -> Graph:
        """The step's graph, not yet instantiated. No rank is contacted, and the device stays usable on failure."""

    def free_bytes(self) -> int | None:
        """Free device memory, if that is known."""
