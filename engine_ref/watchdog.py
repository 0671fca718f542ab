"""Ends this rank, naming the cause, when another one raises or dies. A rank stuck in a collective cannot do so."""

import atexit
import os
import sys
import threading
import time

from torch._C._distributed_c10d import PrefixStore, Store

BEAT_SECONDS = 0.2
LINGER_SECONDS = 1.0  # the store may live in the process that is leaving, and the peers have yet to read it
SILENCE_SECONDS = 10.0
SILENCE_AFTER_LOST_CONTACT_SECONDS = 2.0


class Watchdog:
    def __init__(self, store: Store, rank: int, size: int) -> None:
        self._store = PrefixStore("engine_ref", store)
        self._rank = rank
        self._size = size
        self._patience = SILENCE_SECONDS
        self.active = False
        """Whether the ranks depend on each other now. At other times a peer is free to finish and exit."""
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="engine_ref watchdog", daemon=True)
        self._thread.start()
        atexit.register(self._stop)

    def announce(self, cause: str) -> None:
        """Tell the peers why this rank will join no more collectives."""
        self.active = False
        self._store.compare_set("failure", "", cause)
        time.sleep(LINGER_SECONDS)

    def lost_contact(self) -> None:
        """A collective failed, most likely because a peer is gone. Give the watch the time to say which."""
        self._patience = SILENCE_AFTER_LOST_CONTACT_SECONDS
        time.sleep(2 * self._patience + LINGER_SECONDS)

    def _watch(self) -> None:
        heard: dict[int, tuple[int, float]] = {}
        cause = None
        while not self._stopping.wait(BEAT_SECONDS):
            try:
                cause = cause or self._find_failure(heard)
            except RuntimeError:
                cause = "rank 0 or the launcher died, and its store with it"
                self._stopping.wait(LINGER_SECONDS)  # it may only have been the first to finish
            if cause and self.active:
                print(f"error: rank {self._rank} stops because {cause}", file=sys.stderr, flush=True)
                time.sleep(LINGER_SECONDS)
                os._exit(1)

    def _find_failure(self, heard: dict[int, tuple[int, float]]) -> str | None:
        now = time.monotonic()
        for rank in range(self._size):
            beats = self._store.add(f"beats/{rank}", int(rank == self._rank))
            if rank not in heard or beats != heard[rank][0] or not self.active:
                heard[rank] = beats, now
            elif now - heard[rank][1] > self._patience:
                self._store.compare_set("failure", "", f"rank {rank} died or stopped answering")
        return self._store.get("failure").decode() if self._store.check(["failure"]) else None

    def _stop(self) -> None:
        self._stopping.set()
        self._thread.join(timeout=LINGER_SECONDS)
