"""SA: draft what followed the first earlier occurrence of the text's longest repeated suffix."""

import torch
from torch import Tensor
from torch.nn import functional

from cgconfig.graphs.plan import GraphPlan
from engine_ref.request_table import RequestTable
from engine_ref.rows import Rows
from engine_ref.strategies.base import Target
from engine_ref.strategies.speculative import Drafts, Speculative

LONGEST_SUFFIX = 32
"""Longer matches tie with each other, which bounds the work at each position."""


def match_suffix(history: Tensor, newest: Tensor, count: int, longest: int = LONGEST_SUFFIX) -> tuple[Tensor, Tensor]:
    """The length of each row's match, [rows, 1], and `count` tokens. `newest` is where each row's text ends.

    A continuation that reaches the end of the text goes round again, as the repetition itself would.
    """
    windows = functional.pad(history, (longest - 1, 0), value=-1).unfold(1, longest, 1)
    suffix = windows.take_along_dim(newest[..., None], dim=1)
    places = torch.arange(1, longest + 1, dtype=torch.uint8, device=history.device)
    matched = longest - ((windows != suffix) * places).amax(dim=-1).int()
    earlier = torch.arange(history.shape[1], device=history.device) < newest
    lengths, ends = (matched * earlier).max(dim=1, keepdim=True)
    following = ends + 1 + torch.arange(count, device=history.device) % (newest - ends)
    return lengths, history.gather(1, following)


class SuffixMatching(Speculative):
    def __init__(self, plan: GraphPlan, table: RequestTable, target: Target) -> None:
        super().__init__(plan, table, target)
        self.reads_history = True
        limit = self.settings["max_matching_ngram_size"]
        self._longest = limit if 0 < limit < LONGEST_SUFFIX else LONGEST_SUFFIX

    def propose(self, rows: Rows, drafts: Drafts) -> None:
        if count := rows.step.draft_len:
            rows.write(drafts.positions[:, 1:], match_suffix(rows.history(), rows.lengths, count, self._longest)[1])
