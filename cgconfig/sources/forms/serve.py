"""The file that `trtllm-serve --config` reads, and how to tell it from other YAML."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from cgconfig import catalog
from cgconfig.sources.deployment import Deployment, Worker

_MOST_SLIPS = 3
_TELLTALE = r"(?m)^[ \t]*(trtllm_config|cuda_graph_config|kv_cache_config|context_servers):"


def deployment(values: dict[Any, Any] | None) -> Deployment:
    if values is None:
        return Deployment((Worker({}, facts={"launch.empty_file": True}),))
    return Deployment((Worker(values),))


@cache
def _keys(name: str) -> frozenset[str]:
    return frozenset(catalog.load("general")["discovery"][name])


def has_serve_keys(values: Mapping[Any, Any]) -> bool:
    """Whether a mapping that nobody vouched for is a serve config."""
    ours = _keys("known_keys").intersection(values)
    others = values.keys() - ours
    if not others and ours <= _keys("vllm_keys"):
        speculation = values.get("speculative_config")
        if "kv_cache_dtype" in ours or (isinstance(speculation, dict) and "decoding_type" not in speculation):
            return False
    if not others:
        return bool(ours - _keys("weak_keys"))
    if len(others) <= _MOST_SLIPS and not ours - _keys("shared_keys"):
        from difflib import get_close_matches

        own_keys = _keys("known_keys") - _keys("shared_keys")
        ours |= {near for key in others for near in get_close_matches(str(key)[:80], own_keys, 1, 0.9)}
    return bool(ours - _keys("shared_keys")) and 3 * len(ours) >= len(values)


def reads_like_config(text: str) -> bool:
    """The same question for text that is not parsed, or does not parse."""
    return has_serve_keys(dict.fromkeys(re.findall(r"(?m)^([\w-]+)[ \t]*:", text)))


def is_worth_parsing(text: str) -> bool:
    """False only for text in which no serve config can be found."""
    return not _keys("known_keys").isdisjoint(re.findall(r"\b(\w++)[\"']?[ \t]*+:", text)) or reads_like_config(text)


def has_telltale_key(text: str) -> bool:
    """Whether a key that only TensorRT-LLM has stands at any depth, as in a recipe or a ConfigMap."""
    return re.search(_TELLTALE, text) is not None
