"""What the engine tells its user: counters, progress, warnings and the iteration log."""

import logging
import sys
from dataclasses import dataclass, field

log = logging.getLogger("engine_ref")


@dataclass
class Stats:
    """One rank's counters. Steps are decode steps."""

    graph_kind: str = ""
    graphs_captured: int = 0
    prefill_graphs_captured: int = 0
    graphs_prefetched: int = 0
    graphs_evicted: int = 0
    graphs_held: int = 0
    graph_nodes: int = 0
    graph_bytes: int = 0
    """The device memory that captures took. The driver keeps it for later graphs when one is evicted."""
    capture_seconds: float = 0.0
    steps_replayed: int = 0
    steps_eager: int = 0
    prefills_replayed: int = 0
    replays_by_variant: dict[str, int] = field(default_factory=dict)
    padding_rows: int = 0
    speculative_rows: int = 0
    speculative_tokens: int = 0
    system_prompt_hits: int = 0
    system_prompt_misses: int = 0

    @property
    def accepted_length(self) -> float:
        """Tokens for each row of a speculative step: the accepted drafts and the target's own token."""
        return self.speculative_tokens / max(self.speculative_rows, 1)


class Reporter:
    def __init__(self, rank: int) -> None:
        self.stats = Stats()
        self._rank = rank
        self.prints_iterations = False
        self._iterations = 0
        self._warned: set[str] = set()

    def warn_once(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            log.warning(message)

    def progress(self, task: str, done: int, total: int) -> None:
        if self._rank == 0 and sys.stderr.isatty():
            print(f"\r{task}: {done}/{total}", end="\n" if done == total else "", file=sys.stderr, flush=True)
        elif done == total or done % max(total // 4, 8) == 0:
            log.info("%s: %d/%d", task, done, total)

    def iteration(self, requests: int, prompt_tokens: int, decode_tokens: int, seconds: float) -> None:
        """TensorRT-LLM's line. As there, `decode_tokens` includes padding and drafts."""
        self._iterations += 1
        if self.prints_iterations and self._rank == 0:
            states = {
                "num_ctx_requests": requests if prompt_tokens else 0,
                "num_ctx_tokens": prompt_tokens,
                "num_generation_tokens": decode_tokens,
            }
            print(
                f"[engine_ref] [RANK 0] [I] iter = {self._iterations}, global_rank = 0, rank = 0, "
                f"num_scheduled_requests = {requests}, host_step_time = {seconds * 1000:.2f}ms, states = {states}",
                file=sys.stderr,
            )
