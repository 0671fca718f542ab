"""The pages of the KV cache. A page number stands for the same tokens in the target's cache and in every draft's."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import torch

from cgconfig.graphs.plan import GraphPlan
from engine_ref.models import Model
from engine_ref.process_group import ProcessGroup

CPU_CACHE_BYTES = 512 * 2**20


@dataclass(frozen=True)
class CacheLayout:
    pages: int
    page_size: int
    max_seq_len: int
    """The config's or the model's limit, lowered to what the cache can hold."""
    max_draft_len: int
    slots: int
    """How many requests can run at once."""

    @classmethod
    def fit(cls, plan: GraphPlan, models: Sequence[Model], group: ProcessGroup) -> Self:
        """As many pages as the config and the memory allow, and no more than full batches can use."""
        settings = plan.config["kv_cache_config"]
        page_size, headroom = settings["tokens_per_block"], _headroom(plan.max_draft_len)
        max_seq_len = plan.config["max_seq_len"] or models[0].config.max_positions
        tokens = _token_budget(settings, sum(model.cache_bytes_per_token for model in models), group)
        pages = min(*group.exchange(tokens // page_size), plan.batch_limit * -(-(max_seq_len + headroom) // page_size))
        max_seq_len = min(max_seq_len, pages * page_size - headroom)
        if max_seq_len < 2:
            raise ValueError(f"the KV cache has room for {pages * page_size} tokens, too few for a request")
        return cls(pages, page_size, max_seq_len, plan.max_draft_len, min(plan.batch_limit, pages))

    @property
    def max_pages(self) -> int:
        return self.pages_for(self.max_seq_len)

    def pages_for(self, tokens: int) -> int:
        return -(-(tokens + _headroom(self.max_draft_len)) // self.page_size)

    def bucket_for(self, tokens: int) -> int:
        """The power of two of pages that a step needs, when its longest row has this many tokens."""
        return min(1 << (self.pages_for(tokens) - 1).bit_length(), self.max_pages)


def _headroom(max_draft_len: int) -> int:
    # A step writes its drafts past a request's end, and one more step is launched before the host sees that end.
    return 2 * max_draft_len


def _token_budget(settings: Mapping[str, Any], token_bytes: int, group: ProcessGroup) -> int:
    limits: list[int] = [settings["max_tokens"]] if settings["max_tokens"] else []
    if settings["max_gpu_total_bytes"] > 0:
        limits.append(settings["max_gpu_total_bytes"] // token_bytes)
    if group.device.type == "cuda":
        torch.cuda.empty_cache()
        share = settings["free_gpu_memory_fraction"] / group.ranks_per_device
        limits.append(int(torch.cuda.mem_get_info(group.device)[0] * share) // token_bytes)
    return min(limits, default=CPU_CACHE_BYTES // token_bytes)


class PagePool:
    """Counts each page's holders, since requests share the pages of a system prompt."""

    def __init__(self, pages: int) -> None:
        self.free = list(range(pages))[::-1]
        self._holders: Counter[int] = Counter()

    def take(self, count: int) -> list[int]:
        return self.share([self.free.pop() for _ in range(count)])

    def share(self, pages: list[int]) -> list[int]:
        self._holders.update(pages)
        return pages

    def release(self, pages: list[int]) -> None:
        self._holders.subtract(pages)
        self.free += [page for page in pages if not self._holders[page]]
