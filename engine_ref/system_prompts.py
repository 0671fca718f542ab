"""The KV pages of system prompts, keyed by token ids. A hit shares the pages; nothing is copied."""

from collections import OrderedDict

from engine_ref.kv_cache import CacheLayout, PagePool

TokenIds = tuple[int, ...]


class SystemPromptCache:
    def __init__(self, pool: PagePool, layout: CacheLayout, max_tokens: int) -> None:
        self._pool = pool
        self._layout = layout
        self._max_pages = max_tokens // layout.page_size
        self._entries: OrderedDict[TokenIds, list[int]] = OrderedDict()

    def shareable_pages(self, prompt: TokenIds) -> int:
        """Whole pages that no request will write: a draft head rereads its last tokens, and looks one ahead."""
        pages = (len(prompt) - self._layout.max_draft_len - 1) // self._layout.page_size
        return max(min(pages, self._max_pages), 0)

    def find(self, prompt: TokenIds) -> list[int]:
        if prompt in self._entries:
            self._entries.move_to_end(prompt)
        return self._entries.get(prompt, [])

    def save(self, prompt: TokenIds, pages: list[int]) -> None:
        """`pages` are those of a prefilled request that began with `prompt`."""
        if (count := self.shareable_pages(prompt)) and prompt not in self._entries:
            while sum(map(len, self._entries.values())) + count > self._max_pages:
                self.evict_oldest()
            self._entries[prompt] = self._pool.share(pages[:count])

    def evict_oldest(self) -> bool:
        if not self._entries:
            return False
        self._pool.release(self._entries.popitem(last=False)[1])
        return True
