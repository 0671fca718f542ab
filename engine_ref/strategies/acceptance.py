"""Which drafts to keep. Each rule gives [rows, drafts + 1] tokens, and how many of them each row emits."""

import torch
from torch import Tensor
from torch.nn import functional

from engine_ref.kernels import Kernels
from engine_ref.sampling import Purpose, Sampler

Verdict = tuple[Tensor, Tensor]


def accept_strictly(drafts: Tensor, picks: Tensor) -> Verdict:
    """Keep the drafts that the target picked too. Every emitted token is the target's own, so this is exact."""
    return picks, _leading(drafts == picks[:, :-1]) + 1


def accept_by_rejection(drafts: Tensor, draft_probabilities: Tensor, target: Sampler, kernels: Kernels) -> Verdict:
    """Keep a draft with probability p / q, and replace the first refused one by a draw from what is left of p."""
    p = target.probabilities()
    q = functional.pad(draft_probabilities, (0, 0, 0, 1))
    seeds = target.settings.seed.view(p.shape[:2])
    thresholds = kernels.uniform(target.settings.seed, target.counters(Purpose.ACCEPTANCE)).view_as(seeds)[:, :-1]
    kept = _leading(thresholds * _at(q, drafts) <= _at(p, drafts))
    p, q = (x.take_along_dim(kept[..., None], dim=1)[:, 0] for x in (p, q))
    residual = (p - q).clamp(min=0) + p * 1e-20  # rounding can refuse a draft although p equals q
    counters = target.counters(Purpose.TARGET).view_as(seeds).gather(1, kept)[:, 0]
    last = kernels.draw(residual.log(), p.new_ones(len(p)), seeds[:, 0].contiguous(), counters)[1]
    return functional.pad(drafts, (0, 1)).scatter(1, kept, last[:, None]), kept + 1


def accept_relaxed(drafts: Tensor, picks: Tensor, logits: Tensor, top_k: int, delta: Tensor) -> Verdict:
    """Also keep a draft among the `top_k` whose probability is within its row's `delta` of the best. Lossy."""
    p = logits.float().softmax(dim=-1).view(*picks.shape, -1)[:, :-1]
    drafted = _at(p, drafts)
    close = ((p > drafted[..., None]).sum(dim=-1) < top_k) & (drafted >= p.amax(dim=-1) - delta)
    kept = _leading(close | (drafts == picks[:, :-1]))
    return functional.pad(drafts, (0, 1)).scatter(1, kept, picks.gather(1, kept)), kept + 1


def _leading(passed: Tensor) -> Tensor:
    return passed.cumprod(dim=1).sum(dim=1, keepdim=True)


def _at(probabilities: Tensor, tokens: Tensor) -> Tensor:
    return torch.gather(probabilities, 2, tokens[..., None])[..., 0]
