"""Which sampling variant a request needs, and which captured variant serves it."""

from collections.abc import Collection, Iterable
from enum import StrEnum


class Variant(StrEnum):
    GREEDY = "greedy"
    ADVANCED = "advanced"
    TEMPERATURE_ONLY = "temperature_only"
    ANY = "any"  # the graph ends at the logits, so sampling does not choose it


# What a batch can need, from the least to the most demanding. Each variant also serves those before it.
BATCH_KINDS = (Variant.GREEDY, Variant.TEMPERATURE_ONLY, Variant.ADVANCED)


def classify_request(
    temperature: float | None = None,
    top_k: int | None = None,
    top_p: float | None = None,
    min_p: float | None = None,
    seed: int | None = None,
) -> Variant:
    """The variant that one request needs. None stands for a setting that the request leaves out."""
    if temperature == 0 or top_k == 1 or top_p == 0 or min_p == 1:
        return Variant.GREEDY
    if temperature is None and top_k is None and top_p is None and not min_p:
        return Variant.GREEDY
    if not top_k and top_p in (None, 1) and not min_p and seed is None:
        return Variant.TEMPERATURE_ONLY
    return Variant.ADVANCED


def classify_batch(requests: Iterable[Variant]) -> Variant:
    """The most demanding request decides for the whole batch."""
    return max(set(requests), key=BATCH_KINDS.index, default=Variant.GREEDY)


def serving_variant(needed: Variant, captured: Collection[Variant]) -> Variant | None:
    """The captured variant that a batch replays, or None if it runs eagerly."""
    candidates = (*BATCH_KINDS[BATCH_KINDS.index(needed) :], Variant.ANY)
    return next((variant for variant in candidates if variant in captured), None)
