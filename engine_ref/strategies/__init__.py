"""Decoding strategies: each turns a batch into one step that a graph can hold."""

from collections.abc import Sequence

from cgconfig.graphs.plan import GraphPlan
from engine_ref.models import Decoder, DraftHead, Model
from engine_ref.request_table import RequestTable
from engine_ref.strategies.base import Strategy, Target
from engine_ref.strategies.draft_heads import ChainedHeads, RecurrentHead
from engine_ref.strategies.draft_target import DraftTarget
from engine_ref.strategies.suffix import SuffixMatching
from engine_ref.strategies.vanilla import Vanilla

__all__ = ["Strategy", "Target", "Vanilla", "choose_strategy"]


def choose_strategy(plan: GraphPlan, table: RequestTable, target: Target, drafts: Sequence[Model]) -> Strategy:
    if not plan.config["speculative_config"]:
        return Vanilla(plan, table, target)
    if not drafts:
        return SuffixMatching(plan, table, target)
    if isinstance(drafts[0], Decoder):
        return DraftTarget(plan, table, target, drafts[0])
    heads = [draft for draft in drafts if isinstance(draft, DraftHead)]
    return (RecurrentHead if len(heads) == 1 else ChainedHeads)(plan, table, target, heads)
