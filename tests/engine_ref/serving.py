"""Engines, workloads and oracles that the tests share. They run on a GPU if there is one."""

import json
import math
import random
from functools import cache
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file

from engine_ref import LLM, EngineOptions, SamplingParams
from tests.engine_ref.checkpoints import VOCAB_SIZE, target_forward

SPECULATIVE = ["sa", "draft_target", "mtp_eagle", "mtp_vanilla", "eagle3"]
STRATEGIES = ["vanilla", *SPECULATIVE]
SAMPLED = {"temperature": 0.9, "top_k": 20, "top_p": 0.95, "min_p": 0.01}


class Setup(NamedTuple):
    model: Path
    speculation: dict | None

    @classmethod
    def of(cls, model, decoding_type, **settings):
        return cls(model, {"decoding_type": decoding_type, "max_draft_len": 3, **settings})

    def speculating(self, **settings):
        return self._replace(speculation=self.speculation | settings)

    def config(self, variants=None, sizes=(1, 2, 4), padding=True, **settings):
        graphs = {"batch_sizes": list(sizes), "enable_padding": padding, "sampling_variants": variants}
        return {
            "max_batch_size": 6,
            "max_seq_len": 96,
            "kv_cache_config": {"tokens_per_block": 8},
            "cuda_graph_config": graphs if sizes else None,
            "speculative_config": self.speculation,
        } | settings

    def start(self, options=None, **settings):
        return LLM(self.model, self.config(**settings), EngineOptions(**options or {}))


def prompts(count, seed=0, longest=14):
    generator = random.Random(seed)
    lengths = [1, *(generator.randint(2, longest) for _ in range(count - 1))]
    return [[generator.randrange(VOCAB_SIZE) for _ in range(length)] for length in lengths]


def traffic(scale=1, **sampling):
    """Requests as (step of arrival, prompt, params). The batch grows past the largest graph and shrinks to one."""
    arrivals, lengths = (0, 0, 1, 3, 3, 3, 9), (30, 16, 18, 9, 12, 7, 1)
    return [
        (arrival, prompt, SamplingParams(max_tokens=math.ceil(scale * length), **sampling))
        for arrival, prompt, length in zip(arrivals, prompts(7), lengths, strict=True)
    ]


def serve(llm, requests):
    """The tokens of each request, submitted at its step."""
    ids, tokens, step = [], {}, 0
    while len(ids) < len(requests) or llm.busy:
        ids += [llm.submit(prompt, params) for arrival, prompt, params in requests if arrival == step]
        tokens |= {output.request_id: output.token_ids for output in llm.step()}
        step += 1
    return [tokens[request_id] for request_id in ids]


def tokens_of(outputs):
    return [output.token_ids for output in outputs]


@cache
def weights_of(model):
    return json.loads((model / "config.json").read_text()), load_file(model / "model.safetensors")


def next_logits(model, sequences):
    """From a forward pass that has no cache and shares no code with the engine."""
    return target_forward(*weights_of(model), torch.as_tensor(sequences))[0][:, -1]


@cache
def _greedy(model, prompt, count):
    tokens = list(prompt)
    for _ in range(count):
        tokens.append(int(next_logits(model, [tokens]).argmax()))
    return tokens[len(prompt) :]


def greedy(model, prompt, count):
    return _greedy(model, tuple(prompt), count)


def greedy_tokens(model, requests):
    return [greedy(model, prompt, params.max_tokens) for _, prompt, params in requests]


def assert_distribution(model, prompt, samples, temperature, top_k=VOCAB_SIZE):
    """A chi-squared test of three-token samples against their exact joint distribution."""
    sequences, joint = torch.tensor([prompt]), torch.ones(1, dtype=torch.float64)
    for _ in range(3):
        logits, tokens = (next_logits(model, sequences).double() / temperature).topk(top_k)
        joint = (joint[:, None] * logits.softmax(-1)).flatten()
        sequences = torch.cat([sequences.repeat_interleave(top_k, dim=0), tokens.reshape(-1, 1)], dim=1)
        likely = joint * len(samples) >= 8
        sequences, joint = sequences[likely], joint[likely]
    counts = [samples.count(sequence) for sequence in sequences[:, -3:].tolist()]
    observed = torch.tensor([*counts, len(samples) - sum(counts)])
    expected = torch.cat([joint, 1 - joint.sum()[None]]) * len(samples)
    assert len(counts) >= 12, "too few cells to test anything"
    chi_squared = ((observed - expected).square() / expected.clamp(min=1e-6)).sum()
    assert chi_squared < len(counts) + 4 * (2 * len(counts)) ** 0.5
