"""The step that all speculative strategies share: draft, verify, accept.

Drafting comes first, so that no draft outlives its step: the draft length and the variant are free to change.
Drafts are written after a row's newest token, and rolling back is leaving `lengths` short of them.
"""

from abc import abstractmethod

import torch
from torch import Tensor

from cgconfig.graphs.plan import GraphPlan
from cgconfig.graphs.variants import Variant
from engine_ref.models import Model
from engine_ref.request import SamplingParams
from engine_ref.request_table import RequestTable
from engine_ref.rows import PromptRows, Rows, Step
from engine_ref.sampling import Purpose, Sampler
from engine_ref.strategies.acceptance import Verdict, accept_by_rejection, accept_relaxed, accept_strictly
from engine_ref.strategies.base import PromptPass, Strategy, Target


class Drafts:
    """One step's draft tokens, and under rejection sampling the distribution that each was drawn from."""

    def __init__(self, rows: Rows, sampled: bool) -> None:
        self.rows, self.sampled = rows, sampled
        self.positions = rows.span(rows.lengths, rows.step.draft_len + 1)
        """The newest token's, then the drafts'."""
        self.probabilities: list[Tensor] = []

    def pick(self, index: int, model: Model, hidden: Tensor) -> Tensor:
        sampler = Sampler(model, model.shard_logits(hidden), self.rows, self.positions[:, index, None])
        tokens = sampler.pick(Variant.ADVANCED if self.sampled else Variant.GREEDY, Purpose.DRAFT)
        if self.sampled:
            self.probabilities.append(sampler.probabilities())
        self.rows.write(self.positions[:, index + 1, None], tokens)
        return tokens[:, 0]

    def tokens(self) -> Tensor:
        return self.rows.read(self.positions[:, 1:]).long()


class Speculative(Strategy):
    speculative = True

    def __init__(self, plan: GraphPlan, table: RequestTable, target: Target) -> None:
        super().__init__(plan, table, target)
        self.settings = plan.config["speculative_config"]
        self.name = self.settings["decoding_type"]
        self.reads_history = self.settings["enable_penalty"]
        self._relaxed = self.settings.get("use_relaxed_acceptance_for_thinking")
        self._thinking = self.new_slot_state(dtype=torch.bool)

    @abstractmethod
    def propose(self, rows: Rows, drafts: Drafts) -> None:
        """Catch up with the tokens accepted last step, and draft `rows.step.draft_len` more, which may be none."""

    def remember(self, rows: Rows, positions: Tensor, features: Tensor) -> None:
        """Keep what the next step's drafting needs of the target's pass."""

    def unsupported_reason(self, params: SamplingParams) -> str | None:
        if params.has_penalties and not self.settings["enable_penalty"]:
            return "penalties need speculative_config.enable_penalty"
        if params.min_p and self.settings["advanced_sampling_mode"] != "full":
            return "min_p needs speculative_config.advanced_sampling_mode: full"
        return None

    def prefill(self, rows: PromptRows, run_prompts: PromptPass) -> Tensor:
        if self._relaxed:
            history = rows.history()
            in_prompt = self.table.offsets[: history.shape[1]] <= rows.lengths
            begun = in_prompt & (history == self.settings["begin_thinking_phase_token"])
            self._thinking[rows.slots] = begun.any(dim=1, keepdim=True)
        features = super().prefill(rows, run_prompts)
        if self._relaxed:
            self._follow_thinking(rows, rows.read(rows.lengths + 1), rows.live)
        return features

    def decode(self, step: Step) -> None:
        rows = Rows(self.table, step._replace(penalties=self.settings["enable_penalty"]))
        drafts = Drafts(rows, self.settings["use_rejection_sampling"] and step.variant is not Variant.GREEDY)
        self.propose(rows, drafts)
        logits, features = self.run_target(rows, drafts.positions)
        self.remember(rows, drafts.positions, features)
        tokens, counts = self._accept(rows, drafts, self.target_sampler(logits, rows, drafts.positions))
        if self._relaxed:
            self._follow_thinking(rows, tokens, counts)
        rows.commit(tokens, counts)

    def _accept(self, rows: Rows, drafts: Drafts, target: Sampler) -> Verdict:
        if drafts.probabilities:
            probabilities = torch.cat(drafts.probabilities, dim=1)
            return accept_by_rejection(drafts.tokens(), probabilities, target, self.target.model.place.kernels)
        picks = target.pick(rows.step.variant)
        if not self._relaxed:
            return accept_strictly(drafts.tokens(), picks)
        # No draft is within a negative delta, so sampled requests keep their exact distribution.
        sampled = target.settings.temperature.view_as(picks)[:, :1] > 0
        delta = torch.where(sampled, -1.0, self._thinking[rows.slots] * self.settings["relaxed_delta"])
        return accept_relaxed(drafts.tokens(), picks, target.logits, self.settings["relaxed_topk"], delta)

    def _follow_thinking(self, rows: Rows, tokens: Tensor, counts: Tensor) -> None:
        order = self.table.offsets[1 : tokens.shape[1] + 1]
        last_begin, last_end = (
            (order * ((tokens == self.settings[f"{edge}_thinking_phase_token"]) & (order <= counts))).amax(1, True)
            for edge in ("begin", "end")
        )
        self._thinking[rows.slots] = (last_begin > last_end) | (self._thinking[rows.slots] & (last_end == 0))
