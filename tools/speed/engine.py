"""The engine, timed through LLM.generate."""

import time
from collections.abc import Sequence
from functools import partial
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import torch

from engine_ref import LLM, SamplingParams
from speed import shapes
from speed.device import kernel_profile, wall_ms
from speed.shapes import NEW_TOKENS, TOP_P, Case, Shape, Timing

CONFIG = {
    "load_format": "DUMMY",
    "max_batch_size": 256,
    "max_seq_len": 4352,
    "cuda_graph_config": {"max_batch_size": 256, "enable_padding": True},
}
MTP = {"max_seq_len": 512, "speculative_config": {"decoding_type": "MTP", "max_draft_len": 3}}


class Results(NamedTuple):
    ready_s: float
    """From a bare CUDA context to the first request's second token, making the random weights included."""
    graphs: int
    timings: dict[Case, Timing]
    profiles: dict[Case, list[tuple[str, float, float]]]


def time_engine(shape: Shape, cases: Sequence[Case], speculative: bool, profiled: bool) -> Results:
    torch.zeros(1, device="cuda")
    with TemporaryDirectory() as folder:
        started = time.perf_counter()
        llm = LLM(shapes.write(shape, folder, num_nextn_predict_layers=1), CONFIG | (MTP if speculative else {}))
        llm.generate(*requests_of(shapes.ALONE, 2))
        ready_s = time.perf_counter() - started
    timings = {case: _time_case(llm, case) for case in cases}
    profiles = {case: _profile_case(llm, case) for case in cases if profiled}
    return Results(ready_s, llm.stats.graphs_captured, timings, profiles)


def requests_of(case: Case, tokens: int) -> tuple[list[list[int]], SamplingParams]:
    random = Random(0)
    sampling: dict[str, Any] = TOP_P if case.sampled else {}
    prompts = [random.choices(range(100_000), k=length) for length in case.prompt_lengths]
    return prompts, SamplingParams(max_tokens=tokens, ignore_eos=True, **sampling)


def _time_case(llm: LLM, case: Case) -> Timing:
    """A step is what a whole generation takes beyond its first token, over its decode steps."""
    whole, first_token = (partial(llm.generate, *requests_of(case, tokens)) for tokens in (NEW_TOKENS, 1))
    before = llm.stats.steps_replayed
    if any(len(output.token_ids) != NEW_TOKENS for output in whole()):
        raise RuntimeError(f"{case.name}: a request was refused or cut short")
    if llm.stats.steps_eager:
        raise RuntimeError(f"{case.name}: steps ran eagerly, so this would not time the graphs")
    steps = llm.stats.steps_replayed - before
    repeats = 1 if sum(case.prompt_lengths) > 10_000 else 3
    prefill_ms = wall_ms(first_token, repeats)
    return Timing(prefill_ms, (wall_ms(whole, repeats) - prefill_ms) / steps)


def _profile_case(llm: LLM, case: Case) -> list[tuple[str, float, float]]:
    prompts, params = requests_of(case, NEW_TOKENS)
    for prompt in prompts:
        llm.submit(prompt, params)
    for _ in range(10):
        llm.step()
    torch.cuda.synchronize()
    profile = kernel_profile(llm.step, calls=8)
    llm.reset()
    return profile
