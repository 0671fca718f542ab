"""The file that `trtllm-serve --config` reads."""

import re
from functools import cache
from typing import Any

from cgconfig import catalog
from cgconfig.sources.deployment import Deployment, Worker


def deployment(values: dict[Any, Any] | None) -> Deployment:
    if values is None:
        return Deployment((Worker({}, facts={"launch.empty_file": True}),))
    return Deployment((Worker(values),))


@cache
def _key_sets() -> tuple[frozenset[str], ...]:
    discovery = catalog.load("general")["discovery"]
    return tuple(frozenset(discovery[name]) for name in ("known_keys", "shared_keys", "weak_keys"))


def has_serve_keys(keys: Any) -> bool:
    """Whether top-level keys that nobody vouched for are those of a serve config."""
    known, shared, weak = _key_sets()
    ours = known.intersection(keys)
    if len(ours) == len(keys):
        return bool(ours - weak)
    return bool(ours - shared) and 3 * len(ours) >= len(keys)


def reads_like_config(text: str) -> bool:
    """The same question for text that is not parsed, or does not parse."""
    return has_serve_keys(set(re.findall(r"^([\w-]+)[ \t]*:", text, re.MULTILINE)))


def mentions_serve_key(text: str) -> bool:
    return not _key_sets()[0].isdisjoint(re.findall(r"\b(\w++)[\"']?[ \t]*+:", text))


def has_telltale_key(text: str) -> bool:
    """Whether a key that only TensorRT-LLM has stands at any depth, as in a recipe or a ConfigMap."""
    return (
        re.search(r"^[ \t]*(trtllm_config|cuda_graph_config|kv_cache_config|context_servers):", text, re.MULTILINE)
        is not None
    )
