"""Runs each step as the plan routes it, and captures the graphs: all at start-up, or each on demand."""

import time
from functools import partial
from typing import ClassVar

from torch import Tensor

from cgconfig.graphs.plan import EagerReason, GraphKey, GraphPlan, Route
from cgconfig.graphs.variants import Variant
from engine_ref.graphs.backend import Backend, Graph
from engine_ref.graphs.cache import GraphCache
from engine_ref.graphs.cpu import CpuBackend
from engine_ref.graphs.prefill import PaddedPrefill
from engine_ref.kernels import TokenBatch
from engine_ref.options import DEFAULT_MAX_GRAPH_NODES, EngineOptions
from engine_ref.process_group import ProcessGroup
from engine_ref.reporting import Reporter, log
from engine_ref.rows import Step
from engine_ref.strategies import Strategy

MIB = 2**20
Key = Step | int
"""A decode step, or a prefill's bucket of tokens."""


class GraphRunner:
    capture_failure: ClassVar[str | None] = None
    """Once a capture has failed, this process attempts no other."""

    def __init__(self, strategy: Strategy, options: EngineOptions, group: ProcessGroup, reporter: Reporter) -> None:
        self._strategy, self._options, self._group, self._reporter = strategy, options, group, reporter
        self._plan: GraphPlan = strategy.plan
        self._table, self._layout, self._stats = strategy.table, strategy.table.layout, reporter.stats
        self._backend = _backend_for(group)
        self._stats.graph_kind = self._backend.kind
        self._on_demand = options.capture == "on_demand"
        self._bucketed = strategy.reads_history or strategy.target.model.place.kernels.reads_whole_page_table
        self._prefetching = options.prefetch and self._bucketed
        self._planned: dict[GraphKey, Step] = {}
        self._prefill = PaddedPrefill(strategy)
        node_cap = DEFAULT_MAX_GRAPH_NODES if options.max_graph_nodes is None else options.max_graph_nodes
        self.cache = GraphCache(node_cap, options.max_graphs) if self._on_demand else GraphCache()

    def start(self) -> None:
        """Capture the plan, unless graphs are captured on demand."""
        if self.capture_failure:
            self._turn_off(self.capture_failure)
        if self._on_demand or self.capture_failure:
            return
        # A CPU recording costs as much as a step at full size, so it waits for its first use and covers only the pages
        # in use, unless a cap needs its nodes now.
        on_cpu = isinstance(self._backend, CpuBackend)
        deferred = on_cpu and not self._options.max_graph_nodes
        pages = self._layout.bucket_for(2) if on_cpu else self._layout.max_pages
        if not on_cpu:
            for key in self._plan.keys:
                if key.batch_size == self._plan.batch_sizes[0]:
                    self._rehearse(self._step_for(key, pages))
            for bucket in self._prefill.buckets[:1]:
                self._rehearse(bucket)
        largest_first = sorted(self._plan.keys, reverse=True)  # the smaller graphs then fit in the pool as it is
        for done, key in enumerate(largest_first, start=1):
            self._planned[key] = self._step_for(key, pages)
            if not deferred and not self._capture(self._planned[key]):
                return
            self._stats.graphs_captured += 1
            self._reporter.progress(f"Preparing {self._backend.kind}", done, len(largest_first))
        for done, bucket in enumerate(reversed(self._prefill.buckets), start=1):
            if not self._capture(bucket):
                return
            self._reporter.progress("Preparing prefill graphs", done, len(self._prefill.buckets))
        if self.cache:
            self._log_holdings()

    def run(self, route: Route, slots: list[int], eager: Step) -> Step:
        """Run `slots` as routed, and return the step that ran. `eager` is that step without padding or graph."""
        step, graph = eager, None
        if route.key and not self.capture_failure:
            step = self._keyed_step(route.key, eager.pages)
            graph = self.cache.get(step) or self._capture_when_warm(step)
        elif route.reason is EagerReason.VARIANT_NOT_CAPTURED:
            self._reporter.warn_once(
                f"Batches that need the {route.needs} sampling variant run eagerly: "
                f"cuda_graph_config.sampling_variants captures only [{', '.join(self._plan.variants)}]"
            )
        step = eager if self.capture_failure else step
        self._table.select(slots, step.rows)
        if graph:
            graph.replay()
            self._stats.steps_replayed += 1
            self._stats.replays_by_variant[step.variant] = self._stats.replays_by_variant.get(step.variant, 0) + 1
        else:
            self._strategy.decode(step)
            self._stats.steps_eager += 1
        if step.variant is Variant.ANY:
            self._strategy.finish(eager)
        self._stats.padding_rows += step.rows - eager.rows
        return step

    def run_prompts(self, tokens: Tensor, batch: TokenBatch) -> tuple[Tensor, Tensor]:
        if self.capture_failure or (bucket := self._prefill.bucket_for(batch)) is None:
            return self._strategy.run_prompts(tokens, batch)
        graph = self.cache.get(bucket) or self._capture_when_warm(bucket)
        self._prefill.load(bucket, tokens, batch)
        if graph:
            graph.replay()
            self._stats.prefills_replayed += 1
        else:
            self._prefill.run(bucket)
        return self._prefill.results(len(tokens))

    def prefetch(self, step: Step, tokens: int, final_tokens: int) -> None:
        """After a replay, do one part of preparing the next bucket, if the longest row is about to need it."""
        if not self._prefetching or step not in self.cache:
            return
        soon = min(tokens + (self._options.warmup_steps + 1) * (step.draft_len + 1), final_tokens)
        upcoming = step._replace(pages=min(2 * step.pages, self._layout.max_pages))
        if self._layout.bucket_for(soon) <= step.pages or upcoming in self.cache:
            return
        free, floor = self._backend.free_bytes(), self._options.prefetch_min_free_mib
        if any(self._group.exchange(free is not None and free < floor * MIB)):
            self._reporter.warn_once(f"Prefetch is skipped while less than {floor} MiB of device memory is free")
            return
        try:
            if self._warms_up(upcoming):
                with self._group.together():
                    self._rehearse(upcoming)
            else:
                self._add_graph(upcoming)
                self._stats.graphs_prefetched += 1
        except Exception as error:
            self._prefetching = False
            self.cache.discard(upcoming)
            self._reporter.warn_once(f"Prefetch failed and is now off: {_first_line(error)}")

    def _step_for(self, key: GraphKey, pages: int) -> Step:
        return Step(key.batch_size, key.variant, self._plan.draft_len(key.batch_size), pages)

    def _keyed_step(self, key: GraphKey, pages: int) -> Step:
        if self._on_demand:
            return self._step_for(key, pages if self._bucketed else self._layout.max_pages)
        if pages > self._planned[key].pages:  # only a CPU recording can be too narrow
            self.cache.discard(self._planned[key])
            self._planned[key] = self._step_for(key, pages)
        return self._planned[key]

    def _warms_up(self, step: Key) -> bool:
        self.cache.warmups[step] += 1
        return self.cache.warmups[step] <= self._options.warmup_steps

    def _capture_when_warm(self, step: Key) -> Graph | None:
        return None if self._on_demand and self._warms_up(step) else self._capture(step)

    def _select_padding(self, step: Key) -> None:
        if isinstance(step, int):
            self._prefill.clear(step)
        else:
            self._table.select([], step.rows)

    def _rehearse(self, step: Key) -> None:
        """An eager step of padding rows, alone: it compiles kernels and starts libraries, and touches no request."""
        self._select_padding(step)
        with self._group.diverted(lambda *_: None):
            if isinstance(step, int):
                self._prefill.run(step)
            else:
                self._strategy.decode(step)

    def _capture(self, step: Key) -> Graph | None:
        try:
            return self._add_graph(step)
        except Exception as error:
            self._turn_off(_first_line(error))
            return None

    def _add_graph(self, step: Key) -> Graph:
        """Raises on every rank if it fails on one."""
        started, free = time.perf_counter(), self._backend.free_bytes()
        with self._group.together():
            graph = self._record(step)
        graph.nodes = max(self._group.exchange(graph.nodes))  # so that all ranks evict alike
        with self._group.together():
            self.cache.add(step, graph)
        self._stats.graph_bytes += max((free or 0) - (self._backend.free_bytes() or 0), 0)
        self._stats.capture_seconds += time.perf_counter() - started
        self._count_holdings()
        if isinstance(step, int):
            self._stats.prefill_graphs_captured += 1
        elif self._on_demand:
            self._stats.graphs_captured += 1
        if self._on_demand:
            self._log_holdings()
        return graph

    def _record(self, step: Key) -> Graph:
        self._select_padding(step)  # the CPU records by running
        if isinstance(step, int):
            return self._backend.capture(partial(self._prefill.run, step))
        return self._strategy.capture(self._backend, step)

    def _turn_off(self, cause: str) -> None:
        GraphRunner.capture_failure = cause
        self.cache.clear()
        self._count_holdings()
        self._reporter.warn_once(f"A graph capture failed, so every step now runs eagerly: {cause}")

    def _count_holdings(self) -> None:
        stats, cache = self._stats, self.cache
        stats.graphs_held, stats.graph_nodes, stats.graphs_evicted = len(cache), cache.nodes, cache.evictions

    def _log_holdings(self) -> None:
        stats = self._stats
        held = stats.graphs_held, stats.graph_kind, stats.graph_nodes, stats.graph_bytes / MIB
        log.info("Holding %d %s: %d nodes, %.0f MiB of device memory", *held)


def _backend_for(group: ProcessGroup) -> Backend:
    if group.device.type != "cuda":
        return CpuBackend(group)
    from engine_ref.graphs.cuda import CudaBackend  # its CUDA bindings come only with a GPU build of torch

    return CudaBackend(group)


def _first_line(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".partition("\n")[0]
