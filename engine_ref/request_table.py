"""The running requests as the device sees them, one slot each. These are every graph's static buffers.

A step finds all that it needs here and leaves its tokens here, so the host can launch the next one without waiting.
Rows name their slots, so nothing moves when a request leaves.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from cgconfig.graphs.variants import Variant
from engine_ref.kv_cache import CacheLayout
from engine_ref.request import Request

PADDING_SLOT = 0
"""The slot of padding rows and of an idle rank's row: greedy, one token long for ever, and without pages."""


class Settings(NamedTuple):
    """Sampling settings, with one entry for each slot or each row of logits."""

    temperature: Tensor
    top_p: Tensor
    min_p: Tensor
    repetition_penalty: Tensor
    presence_penalty: Tensor
    frequency_penalty: Tensor
    top_k: Tensor
    seed: Tensor
    prompt_length: Tensor


class RequestTable:
    def __init__(self, layout: CacheLayout, device: torch.device, max_rows: int) -> None:
        def zeros(*shape: int, dtype: torch.dtype = torch.int64) -> Tensor:
            return torch.zeros(shape, dtype=dtype, device=device)

        slots = layout.slots + 1
        self.layout, self.device = layout, device
        self.page_table = zeros(slots, layout.max_pages, dtype=torch.int32)
        self.tokens = zeros(slots, layout.max_pages * layout.page_size + 1, dtype=torch.int32)
        self.lengths = zeros(slots) + 1
        """The tokens whose KV the target has, which is also the position of the newest token."""
        self._real_settings = zeros(6, slots, dtype=torch.float32) + 1
        self._real_settings[0] = 0
        self._integer_settings = zeros(3, slots)
        self.offsets = torch.arange(self.tokens.shape[1], device=device)
        self.row_slots = zeros(max_rows)
        self.results = zeros(max_rows, layout.max_draft_len + 2)
        """For each row, how many tokens the step gave it, and then those tokens."""
        self._selected: list[int] = []

    def upload(self, values: Any, dtype: torch.dtype = torch.int64) -> Tensor:
        """Copy to the device without waiting for the work that is queued there."""
        host = torch.from_numpy(np.asarray(values)).to(dtype)
        return host.pin_memory().to(self.device, non_blocking=True) if self.device.type == "cuda" else host

    def select(self, slots: list[int], rows: int) -> None:
        """Make `slots`, and padding after them, the rows of the next step."""
        slots = slots + [PADDING_SLOT] * (rows - len(slots))
        if slots != self._selected:
            self.row_slots[:rows] = self.upload(slots)
            self._selected = slots

    def admit(self, requests: Sequence[Request]) -> None:
        slots = self.upload([request.slot for request in requests])
        reals, integers = zip(*map(_settings_of, requests), strict=True)
        self._real_settings[:, slots] = self.upload(reals, torch.float32).T
        self._integer_settings[:, slots] = self.upload(integers).T
        for target, lists in (
            (self.page_table, [r.pages for r in requests]),
            (self.tokens, [r.prompt for r in requests]),
        ):
            padded = np.zeros((len(lists), max(map(len, lists))), dtype=np.int32)
            for row, values in zip(padded, lists, strict=True):
                row[: len(values)] = values
            target[slots, : padded.shape[1]] = self.upload(padded, torch.int32)

    def settings(self, slots: Tensor) -> Settings:
        return Settings(*self._real_settings.index_select(1, slots), *self._integer_settings.index_select(1, slots))


def _settings_of(request: Request) -> tuple[list[float], list[int]]:
    params = request.params
    temperature = 0.0 if request.needs is Variant.GREEDY else params.temperature or 1.0
    penalties = params.repetition_penalty, params.presence_penalty, params.frequency_penalty
    reals = [float(value) for value in (temperature, params.top_p or 1, params.min_p or 0, *penalties)]
    return reals, [int(params.top_k or 0), request.seed, len(request.prompt)]
