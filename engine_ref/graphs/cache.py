"""The graphs that are held, least recently used first, bounded by their nodes and their number."""

from collections import Counter, OrderedDict
from collections.abc import Hashable

from engine_ref.graphs.backend import Graph


class GraphCache:
    def __init__(self, max_nodes: int = 0, max_graphs: int = 0) -> None:
        """A cap of 0 is no cap."""
        self.max_nodes = max_nodes
        self.max_graphs = max_graphs
        self.nodes = 0
        self.evictions = 0
        self.warmups: Counter[Hashable] = Counter()
        """The eager steps run by each key that has no graph. An evicted key starts again."""
        self._graphs: OrderedDict[Hashable, Graph] = OrderedDict()

    def __len__(self) -> int:
        return len(self._graphs)

    def __contains__(self, key: Hashable) -> bool:
        return key in self._graphs

    def get(self, key: Hashable) -> Graph | None:
        if key in self._graphs:
            self._graphs.move_to_end(key)
        return self._graphs.get(key)

    def add(self, key: Hashable, graph: Graph) -> None:
        """Evict, then instantiate, so that the caps hold at the peak too. A graph above the cap is kept alone."""
        while self._graphs and (0 < self.max_nodes < self.nodes + graph.nodes or 0 < self.max_graphs <= len(self)):
            self.nodes -= self._graphs.popitem(last=False)[1].nodes
            self.evictions += 1
        graph.instantiate()
        self._graphs[key] = graph
        self.nodes += graph.nodes
        del self.warmups[key]

    def discard(self, key: Hashable) -> None:
        if key in self._graphs:
            self.nodes -= self._graphs.pop(key).nodes

    def clear(self) -> None:
        self._graphs.clear()
        self.nodes = 0
