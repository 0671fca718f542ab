"""The interface of a decoding strategy, and the prefill that all of them share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import torch
from torch import Tensor

from cgconfig.graphs.plan import GraphPlan
from engine_ref.graphs.backend import Backend, Graph
from engine_ref.kernels import TokenBatch
from engine_ref.models import Decoder, Model
from engine_ref.request import SamplingParams
from engine_ref.request_table import RequestTable
from engine_ref.rows import PromptRows, Rows, Step
from engine_ref.sampling import Sampler

PromptPass = Callable[[Tensor, TokenBatch], tuple[Tensor, Tensor]]
"""`Strategy.run_prompts`, or a graph of it."""


class Target(NamedTuple):
    model: Decoder
    cache: Tensor


class Strategy(ABC):
    name: str
    speculative = False
    reads_history = False
    """Whether the cost of a graph's step follows `Step.pages`, whichever attention kernel runs."""
    taps: tuple[int, ...] = ()

    def __init__(self, plan: GraphPlan, table: RequestTable, target: Target) -> None:
        self.plan, self.table, self.target = plan, table, target
        self._slot_states: list[Tensor] = []

    @abstractmethod
    def unsupported_reason(self, params: SamplingParams) -> str | None:
        """Why this strategy's graphs cannot give a request the sampling that it asks for."""

    @abstractmethod
    def decode(self, step: Step) -> None:
        """One step for the table's selected rows, without host synchronisation."""

    def finish(self, step: Step) -> None:  # noqa: B027
        """The eager rest of a step whose graph ends at the logits."""

    def capture(self, backend: Backend, step: Step) -> Graph:
        return backend.capture(partial(self.decode, step))

    def evict(self, slot: int) -> None:
        """Forget a finished request. The other rows keep their slots, so their state stays where it is."""
        for state in self._slot_states:
            state[slot].zero_()

    def reset(self) -> None:
        for state in self._slot_states:
            state.zero_()

    def prefill(self, rows: PromptRows, run_prompts: PromptPass) -> Tensor:
        """Run a chunk of each prompt and sample the token after those that end. Returns the draft's features."""
        hidden, features = run_prompts(rows.prompt_tokens(), rows.prompt_batch)
        sampler = self.target_sampler(self.target.model.shard_logits(hidden[rows.last_indices]), rows, rows.lengths)
        ended = rows.lengths + 1 >= sampler.settings.prompt_length[:, None]
        rows.commit(torch.where(ended, sampler.pick(rows.step.variant), rows.read(rows.lengths + 1)))
        return features

    def run_prompts(self, tokens: Tensor, batch: TokenBatch) -> tuple[Tensor, Tensor]:
        return self.target.model.forward(tokens, batch, self.target.cache, self.taps)

    def run_target(self, rows: Rows, positions: Tensor) -> tuple[Tensor, Tensor]:
        """This rank's logits at a span of each row, and the draft's features."""
        model, cache = self.target
        hidden, features = model.forward(rows.read(positions).flatten(), rows.batch(positions), cache, self.taps)
        return model.shard_logits(hidden), features

    def target_sampler(self, logits: Tensor, rows: Rows, positions: Tensor) -> Sampler:
        sampler = Sampler(self.target.model, logits, rows, positions)
        if rows.step.penalties:
            sampler.penalize()
        return sampler

    def new_cache(self, model: Model) -> Tensor:
        return model.new_cache(self.table.layout.pages, self.table.layout.page_size)

    def new_slot_state(self, *shape: int, dtype: torch.dtype) -> Tensor:
        """A tensor with a row for each slot, which `evict` and `reset` clear."""
        self._slot_states.append(torch.zeros((len(self.table.lengths), *shape), dtype=dtype, device=self.table.device))
        return self._slot_states[-1]
