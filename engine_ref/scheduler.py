"""Continuous batching, first come first served.

A request starts only when pages for its whole output are free, so a running request never waits for memory.
"""

from collections import deque
from typing import NamedTuple

from engine_ref.kv_cache import CacheLayout, PagePool
from engine_ref.reporting import Stats
from engine_ref.request import Request
from engine_ref.system_prompts import SystemPromptCache


class Chunk(NamedTuple):
    """The part of a prompt that one step prefills."""

    request: Request
    start: int
    end: int


class Scheduler:
    def __init__(self, layout: CacheLayout, max_num_tokens: int, system_prompt_tokens: int, stats: Stats) -> None:
        self.waiting: deque[Request] = deque()
        self.running: list[Request] = []
        self._layout = layout
        self._max_num_tokens = max_num_tokens
        self._stats = stats
        self._pool = PagePool(layout.pages)
        self._free_slots = list(range(layout.slots, 0, -1))
        self._system_prompts = SystemPromptCache(self._pool, layout, system_prompt_tokens)

    def next_chunks(self) -> list[Chunk]:
        """Start the requests that fit. Only a prompt above `max_num_tokens` is split."""
        chunks: list[Chunk] = []
        budget = self._max_num_tokens
        while self.waiting and budget:
            request = self.waiting[0]
            if chunks and not self._can_join(request, chunks, budget):
                break
            if not request.slot and not self._allocate(request):
                break
            end = min(len(request.prompt), request.prefilled + budget)
            chunks.append(Chunk(request, request.prefilled, end))
            budget -= end - request.prefilled
            request.prefilled = end
            if end == len(request.prompt):
                self.running.append(self.waiting.popleft())
        for request, _, end in chunks:
            if end == len(request.prompt):
                self._system_prompts.save(request.system_prompt, request.pages)
        return chunks

    def decoding(self, falls_back: bool) -> list[Request]:
        return [request for request in self.running if request.falls_back == falls_back and request.wants_step]

    def release(self, request: Request) -> None:
        self.running.remove(request)
        self._pool.release(request.pages)
        self._free_slots.append(request.slot)

    def _can_join(self, request: Request, chunks: list[Chunk], budget: int) -> bool:
        system_prompt = request.system_prompt
        cached = len(self._system_prompts.find(system_prompt)) * self._layout.page_size
        about_to_be_cached = (
            not cached
            and self._system_prompts.shareable_pages(system_prompt)
            and any(chunk.request.system_prompt == system_prompt for chunk in chunks)
        )
        return len(request.prompt) - cached <= budget and not about_to_be_cached

    def _allocate(self, request: Request) -> bool:
        if not self._free_slots:
            return False
        shared = self._pool.share(self._system_prompts.find(request.system_prompt))
        missing = self._layout.pages_for(len(request.prompt) + request.max_tokens) - len(shared)
        # While others run, their pages will come back, and that is cheaper than losing a system prompt.
        while missing > len(self._pool.free) and not self.running and self._system_prompts.evict_oldest():
            pass
        if missing > len(self._pool.free):
            self._pool.release(shared)
            return False
        request.slot, request.pages = self._free_slots.pop(), shared + self._pool.take(missing)
        request.prefilled = len(shared) * self._layout.page_size
        self._stats.system_prompt_hits += bool(shared)
        self._stats.system_prompt_misses += bool(request.system_prompt and not shared)
        return True
