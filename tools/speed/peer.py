"""transformers with a static cache, which compiles its decode step."""

from functools import partial
from threading import Barrier, Lock

import torch

from speed.device import wall_ms
from speed.shapes import NEW_TOKENS, TOP_P, Case, Shape, Timing


def time_transformers(shape: Shape, case: Case, compiled: Barrier, gpu: Lock) -> Timing:
    """Compiles alongside the other cases' processes, waits for them all, and then has the GPU to itself."""
    try:
        from transformers import AutoConfig, AutoModelForCausalLM

        config = AutoConfig.for_model(**shape, eos_token_id=None, pad_token_id=0)
        with torch.device("cuda"):
            model = AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16).eval()  # type: ignore[no-untyped-call]
            prompts = torch.randint(1, 100_000, (len(case.prompt_lengths), case.prompt_lengths[0]))
        sampling = {"do_sample": True, "top_k": 0, **TOP_P} if case.sampled else {"do_sample": False}
        generate = partial(model.generate, prompts, cache_implementation="static", **sampling)
        whole, first_token = (partial(generate, max_new_tokens=tokens) for tokens in (NEW_TOKENS, 1))
        for warm_up in (whole, first_token, whole):
            warm_up()
    finally:
        compiled.wait()
    with gpu:
        step_and_prefill_ms, prefill_ms = wall_ms(whole), wall_ms(first_token)
    return Timing(prefill_ms, (step_and_prefill_ms - prefill_ms) / (NEW_TOKENS - 1))
