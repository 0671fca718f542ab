"""Measure what graphs cost on a GPU, with random bfloat16 weights. Name experiments, or run them all.

Under torchrun, `variants` uses tensor parallelism over the ranks.
"""

import gc
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import click
import torch
from speed.shapes import LLAMA_8B, QWEN3_SMALL, Shape, write

from engine_ref import LLM, EngineOptions, SamplingParams

MIB = 2**20
REPEATS = 3
RANKS = int(os.environ.get("WORLD_SIZE", 1))
MTP = {"max_seq_len": 512, "speculative_config": {"decoding_type": "MTP", "max_draft_len": 3}}
PADDED = {"max_batch_size": 256, "enable_padding": True}


@contextmanager
def engine(shape: Shape, config: dict[str, Any], **options: Any) -> Iterator[LLM]:
    config = {"load_format": "DUMMY", "max_batch_size": 256, "kv_cache_config": {"max_tokens": 16384}} | config
    with TemporaryDirectory() as folder:
        llm = LLM(write(shape, folder, num_nextn_predict_layers=1), config, EngineOptions(**options))
    yield llm
    vars(llm).clear()  # the caller still names it, and the next engine needs its memory
    gc.collect()
    torch.cuda.empty_cache()


def prompt(length: int, seed: int = 0) -> list[int]:
    return Random(seed).choices(range(100_000), k=length)


def say(text: str) -> None:
    if os.environ.get("RANK", "0") == "0":
        print(text, flush=True)


def free_bytes() -> int:
    torch.cuda.synchronize()
    return torch.cuda.mem_get_info()[0]


def node_memory() -> None:
    """The driver's memory for each node. It must run first: the driver reuses what earlier graphs took."""
    config = {"max_seq_len": 64, "cuda_graph_config": {"batch_sizes": list(range(1, 65))}}
    with engine(QWEN3_SMALL, config, capture="on_demand", warmup_steps=1, max_graph_nodes=0) as llm:
        outside_torch = []
        for _ in ("warm up", "capture"):
            for rows in range(1, 65):
                llm.generate([[1]] * rows, SamplingParams(max_tokens=2))
            outside_torch.append(free_bytes() + torch.cuda.memory_reserved())
        taken, stats = outside_torch[0] - outside_torch[1], llm.stats
        say(f"{stats.graphs_held} graphs, {stats.graph_nodes} nodes: {taken / stats.graph_nodes / 1024:.2f} KiB a node")


def evictions() -> None:
    shape, config = {**QWEN3_SMALL, "num_hidden_layers": 4}, {"max_seq_len": 64}
    with engine(shape, config, capture="on_demand", warmup_steps=0, max_graphs=4) as llm:
        free = []
        for evicted in range(100, 1101, 100):
            while llm.stats.graphs_evicted < evicted:
                llm.generate([[1]] * (1 + llm.stats.graphs_captured % 10), SamplingParams(max_tokens=2))
            free.append(free_bytes())
        say(f"MiB taken since eviction 100, at every 100 more: {[(free[0] - now) / MIB for now in free[1:]]}")


def variants() -> None:
    """The capture time of every variant against that of one, after an untimed start that warms up each."""
    seconds: dict[str, list[float]] = {"default": [], "[greedy]": []}
    for name in ["default", *list(seconds) * REPEATS]:
        graphs = PADDED | {"sampling_variants": None if name == "default" else ["greedy"]}
        with engine(LLAMA_8B, MTP | {"cuda_graph_config": graphs, "tensor_parallel_size": RANKS}) as llm:
            stats = llm.stats
            seconds[name].append(stats.capture_seconds)
            held = f"{stats.graphs_held} graphs (plan: {llm.plan.graphs_per_rank}), {stats.graph_nodes} nodes"
            say(f"{name}: {held}, {stats.graph_bytes / MIB:.0f} MiB, {stats.capture_seconds:.3f} s")
    everything, one = median(seconds["default"][1:]), median(seconds["[greedy]"])
    say(f"medians: {one:.3f} s against {everything:.3f} s, {one / everything:.3f}x")


def boundary() -> None:
    """The gaps between tokens around 512 tokens, where the torch kernels go from 16 pages to 32."""
    for prefetch in (False, True):
        runs = []
        for _ in range(1 + REPEATS):
            with engine(QWEN3_SMALL, {}, capture="on_demand", kernels="torch", prefetch=prefetch) as llm:
                llm.submit(prompt(480), SamplingParams(max_tokens=48))
                gaps = []
                while llm.busy:
                    started = time.perf_counter()
                    llm.step()
                    gaps.append(1000 * (time.perf_counter() - started))
            runs.append((max(gaps[24:40]), sum(gaps[24:40]), median(gaps)))
        worst, total, usual = map(median, zip(*runs[1:], strict=True))
        say(f"prefetch {prefetch}: worst gap {worst:.1f} ms, usual {usual:.1f} ms, the 16 around it {total:.0f} ms")


def first_token() -> None:
    """From the constructor, which makes the weights too, to the first token and to the 32nd."""
    with engine(LLAMA_8B, MTP | {"cuda_graph_config": None}) as llm:
        llm.generate([prompt(128)], SamplingParams(max_tokens=2))
    for capture in ("startup", "on_demand"):
        runs = []
        for _ in range(REPEATS):
            started = time.perf_counter()
            with engine(LLAMA_8B, MTP | {"cuda_graph_config": PADDED}, capture=capture) as llm:
                llm.submit(prompt(128), SamplingParams(max_tokens=32))
                llm.step()
                first = time.perf_counter() - started
                while llm.busy:
                    llm.step()
                runs.append((first, time.perf_counter() - started))
        first, last = map(median, zip(*runs, strict=True))
        say(f"{capture}: first token after {first:.2f} s, the 32nd after {last:.2f} s")


def system_prompt() -> None:
    """Time to the first token with 2,048 tokens of system prompt and 32 of the user's."""
    with engine(LLAMA_8B, {"max_seq_len": 4096, "cuda_graph_config": None}) as llm:
        times = []
        for seed in range(1 + REPEATS):
            for user in (prompt(32, 100), prompt(32, 101)):
                system, started = prompt(2048, seed), time.perf_counter()
                llm.generate([user], SamplingParams(max_tokens=1), system)
                times.append(1000 * (time.perf_counter() - started))
        miss, hit = median(times[2::2]), median(times[3::2])
        say(f"miss {miss:.1f} ms, hit {hit:.1f} ms, {hit / miss:.2f}x ({llm.stats.system_prompt_hits} hits)")


EXPERIMENTS = {run.__name__: run for run in (node_memory, evictions, variants, boundary, first_token, system_prompt)}


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(EXPERIMENTS)))
def main(names: tuple[str, ...]) -> None:
    if not torch.cuda.is_available():
        raise click.ClickException("this benchmark needs a CUDA GPU with 40 GB of memory")
    say(f"{torch.cuda.get_device_name()}, torch {torch.__version__}, ranks: {RANKS}")
    for name in names or (EXPERIMENTS if RANKS == 1 else ["variants"]):
        say(f"\n{name}")
        EXPERIMENTS[name]()


if __name__ == "__main__":
    main()
