"""The sampling mix of the requests that a worker admits, and what it makes of whole batches."""

from collections import Counter
from dataclasses import dataclass, field

from cgconfig.graphs.variants import BATCH_KINDS, Variant
from cgconfig.rules.scope import Scope
from cgconfig.rules.undecided import Undecided
from cgconfig.traffic.requests import MIN_P, PENALTIES, Request


@dataclass
class Mix:
    admitted: Counter[Variant] = field(default_factory=Counter)
    refused: int = 0
    refused_for: Counter[str] = field(default_factory=Counter)
    """A request can have several causes."""
    defaults_from_model: bool = False

    def chances(self, requests: float) -> dict[Variant, float]:
        """What a batch of so many independent requests needs. Without any request, it is taken to be greedy."""
        if not self.admitted:
            return {Variant.GREEDY: 1.0}
        chances, served, chance_below = {}, 0, 0.0
        for kind in BATCH_KINDS:
            if self.admitted[kind]:
                served += self.admitted[kind]
                chance = (served / self.admitted.total()) ** requests
                chances[kind], chance_below = chance - chance_below, chance
        return chances


def mix_of(requests: Counter[Request], scope: Scope) -> Mix:
    mix = Mix(defaults_from_model=scope.config.get("generation_config") == "auto")
    for (needs, features), times in requests.items():
        if causes := [feature for feature in features if _refuses(feature, scope)]:
            mix.refused += times
            mix.refused_for.update(dict.fromkeys(causes, times))
        elif needs is Variant.TEMPERATURE_ONLY and mix.defaults_from_model:
            mix.admitted[Variant.ADVANCED] += times  # the model may add a top_p or a top_k
        else:
            mix.admitted[needs] += times
    return mix


def _refuses(feature: str, scope: Scope) -> bool:
    try:
        if not scope["one_engine"]:
            return False
        if feature == MIN_P:
            return scope["speculative_config.advanced_sampling_mode"] not in (None, "full")
        return feature != PENALTIES or not scope["speculative_config.enable_penalty"] or scope["dynamic_tree"]
    except Undecided:
        return False
