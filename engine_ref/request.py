"""What a caller asks for, what it gets back, and a request's progress in between."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Literal

from cgconfig.graphs.variants import Variant, classify_request

LARGE = 1e6  # beyond any use, and small enough that no logit overflows
RANGES: dict[str, tuple[type, float, float, str]] = {
    "max_tokens": (Integral, 1, float("inf"), "a positive integer"),
    "temperature": (Real, 0, LARGE, "a number from 0 to 1e6"),
    "top_k": (Integral, 0, 2**31 - 1, "an integer from 0 to 2**31 - 1"),
    "top_p": (Real, 0, 1, "a number from 0 to 1"),
    "min_p": (Real, 0, 1, "a number from 0 to 1"),
    "seed": (Integral, -(2**63), 2**64 - 1, "a 64-bit integer"),
    "repetition_penalty": (Real, 1 / LARGE, LARGE, "a number from 1e-6 to 1e6"),
    "presence_penalty": (Real, -LARGE, LARGE, "a number from -1e6 to 1e6"),
    "frequency_penalty": (Real, -LARGE, LARGE, "a number from -1e6 to 1e6"),
}


@dataclass(frozen=True, kw_only=True)
class SamplingParams:
    """As in TensorRT-LLM, a request that sets none of temperature, top_k, top_p and min_p is greedy."""

    max_tokens: int = 32
    temperature: float | None = None
    top_k: int | None = None
    top_p: float | None = None
    min_p: float | None = None
    seed: int | None = None
    repetition_penalty: float = 1.0
    """Applies to the tokens of the prompt and of the output. The other two count only the output."""
    presence_penalty: float = 0.0
    frequency_penalty: float = 0.0
    stop_token_ids: Sequence[int] = ()
    ignore_eos: bool = False

    @property
    def needs(self) -> Variant:
        return classify_request(self.temperature, self.top_k, self.top_p, self.min_p, self.seed)

    @property
    def has_penalties(self) -> bool:
        return (self.repetition_penalty, self.presence_penalty, self.frequency_penalty) != (1, 0, 0)

    def problem(self) -> str | None:
        """Why a request with these settings is refused."""
        for name, (kind, lowest, highest, wanted) in RANGES.items():
            value = getattr(self, name)
            left_out = value is None and getattr(SamplingParams, name) is None
            if not left_out and not (isinstance(value, kind) and lowest <= value <= highest):  # type: ignore[operator]
                return f"{name} must be {wanted}, not {value!r}"
        if not are_token_ids(self.stop_token_ids):
            return f"stop_token_ids must be a list of token ids, not {self.stop_token_ids!r}"
        return None


def are_token_ids(value: object) -> bool:
    return isinstance(value, Sequence) and all(type(item) is int or isinstance(item, Integral) for item in value)


@dataclass
class RequestOutput:
    request_id: int
    prompt_token_ids: list[int]
    token_ids: list[int] = field(default_factory=list)
    """With the stop token, if one ended the request."""
    text: str = ""
    finish_reason: Literal["length", "stop", "refused"] | None = None
    error: str | None = None
    """Why the request was refused."""


@dataclass(eq=False)
class Request:
    output: RequestOutput
    params: SamplingParams
    needs: Variant
    seed: int
    max_tokens: int
    stop_token_ids: frozenset[int]
    system_prompt: tuple[int, ...]
    falls_back: bool
    """The engine's strategy cannot serve it, so it decodes in eager vanilla steps."""
    slot: int = 0
    pages: list[int] = field(default_factory=list)
    prefilled: int = 0
    steps_in_flight: int = 0

    @property
    def prompt(self) -> list[int]:
        return self.output.prompt_token_ids

    @property
    def wants_step(self) -> bool:
        """Every step that is still running will add at least one token."""
        return len(self.output.token_ids) + self.steps_in_flight < self.max_tokens

    def extend(self, tokens: list[int]) -> None:
        for token in tokens:
            self.output.token_ids.append(token)
            if token in self.stop_token_ids or len(self.output.token_ids) == self.max_tokens:
                self.output.finish_reason = "stop" if token in self.stop_token_ids else "length"
                return
