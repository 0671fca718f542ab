from types import SimpleNamespace

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from engine_ref.graphs.cache import GraphCache

KEYS = st.integers(0, 7)


class CacheMachine(RuleBasedStateMachine):
    """The model is a list of (key, nodes), of which the longest recent run that fits is held."""

    @initialize(max_nodes=st.sampled_from([0, 10, 25]), max_graphs=st.sampled_from([0, 1, 3]))
    def create(self, max_nodes, max_graphs):
        self.cache, self.held, self.evictions = GraphCache(max_nodes, max_graphs), [], 0

    def fits(self, held):
        nodes, cache = sum(nodes for _, nodes in held), self.cache
        return len(held) == 1 or (nodes <= (cache.max_nodes or nodes) and len(held) <= (cache.max_graphs or 99))

    @rule(key=KEYS, nodes=st.integers(1, 14))
    def use(self, key, nodes):
        entry = next((entry for entry in self.held if entry[0] == key), (key, nodes))
        assert (self.cache.get(key) is not None) == (entry in self.held)
        wanted = [*(other for other in self.held if other != entry), entry]
        self.held = next(wanted[first:] for first in range(len(wanted)) if self.fits(wanted[first:]))
        self.evictions += len(wanted) - len(self.held)
        if key not in self.cache:
            held_at_instantiation = []
            self.cache.warmups[key] += 1
            graph = SimpleNamespace(nodes=nodes, instantiate=lambda: held_at_instantiation.append(len(self.cache)))
            self.cache.add(key, graph)
            assert held_at_instantiation == [len(self.held) - 1]
            assert not self.cache.warmups[key]

    @rule(key=KEYS)
    def discard(self, key):
        self.cache.discard(key)
        self.held = [entry for entry in self.held if entry[0] != key]

    @invariant()
    def holds_what_the_model_holds(self):
        assert {key for key in range(8) if key in self.cache} == {key for key, _ in self.held}
        assert (self.cache.nodes, self.cache.evictions) == (sum(nodes for _, nodes in self.held), self.evictions)


TestCache = CacheMachine.TestCase
TestCache.settings = settings(max_examples=40, derandomize=True, deadline=None, database=None)
