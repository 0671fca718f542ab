"""Start the engine on one rank, serve a workload, and note what each step did."""

from typing import NamedTuple

import cgconfig
from engine_ref import LLM, EngineOptions, SamplingParams
from engine_ref.graphs.runner import GraphRunner

# Each with the variant that it needs.
SAMPLINGS = [
    ({}, "greedy"),
    ({"temperature": 0.8}, "temperature_only"),
    ({"temperature": 0.8, "top_p": 0.9}, "advanced"),
    ({"temperature": 0.8, "top_k": 1, "seed": 3}, "greedy"),
    ({"temperature": 1.0, "seed": 3}, "advanced"),
    ({"top_k": 0, "top_p": 1.0}, "temperature_only"),
]


class DecodeStep(NamedTuple):
    needs: list[str]
    """Of each request in this rank's batch."""
    replayed: tuple[int, str] | None


class Ran(NamedTuple):
    refused_by: list[str] | None = None
    captured: list[tuple[int, str]] | None = None
    steps: list[DecodeStep] | None = None


def run_engine(model, config, requests):
    """`requests` holds (step of arrival, prompt length, tokens to generate, index into SAMPLINGS)."""
    try:
        # Under a cap a CPU records every graph at start-up, as a GPU does.
        llm = LLM(model, config, EngineOptions(device="cpu", max_graph_nodes=10**9, seed=0))
    except cgconfig.ConfigError as refusal:
        return Ran(refused_by=sorted(finding.rule for finding in refusal.findings))
    captured = [(step.rows, step.variant) for step in llm.executor.runner.cache._graphs]
    assert llm.stats.graphs_captured == len(captured)
    needs, steps, outputs, clock = {}, [], [], 0
    while len(needs) < len(requests) or llm.busy:
        for arrival, length, tokens, kind in requests:
            if arrival == clock:
                settings, variant = SAMPLINGS[kind]
                needs[llm.submit(list(range(length)), SamplingParams(max_tokens=tokens, **settings))] = variant
        batch = [needs[request.output.request_id] for request in llm.executor.scheduler.decoding(falls_back=False)]
        outputs += _step(llm, batch, steps)
        clock += 1
        assert clock < 1000, "the engine makes no progress"
    assert len(outputs) == len(requests) and all(output.token_ids or output.error for output in outputs)
    failure, GraphRunner.capture_failure = GraphRunner.capture_failure, None
    assert failure is None
    return Ran(captured=captured, steps=steps)


def _step(llm, batch, steps):
    stats = llm.stats
    eager, replays, padding = stats.steps_eager, dict(stats.replays_by_variant), stats.padding_rows
    outputs = llm.step()
    for variant, times in stats.replays_by_variant.items():
        if times > replays.get(variant, 0):
            steps.append(DecodeStep(batch, (max(len(batch), 1) + stats.padding_rows - padding, variant)))
    if stats.steps_eager > eager:
        steps.append(DecodeStep(batch, None))
    return outputs
