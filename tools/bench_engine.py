"""Time the engine on a GPU, beside compiled transformers and the hardware's floor. Prints Markdown tables."""

import multiprocessing
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from typing import TypeVar

import click
import torch
from speed import device, shapes
from speed.engine import Results, time_engine
from speed.peer import time_transformers
from speed.shapes import ALONE, BATCH, OTHER_CASES, SAMPLED_BATCH, SHAPES, Case, Timing

T = TypeVar("T")
SPAWN = multiprocessing.get_context("spawn")
COMPARED = (("0.6B", ALONE), ("0.6B", BATCH), ("0.6B", SAMPLED_BATCH), ("8B", ALONE), ("8B", BATCH))


def in_fresh_process(function: Callable[..., T], *arguments: object) -> T:
    """Each measurement gets the whole GPU, and pays for its own start."""
    with ProcessPoolExecutor(1, SPAWN) as pool:
        return pool.submit(function, *arguments).result()


def time_peers() -> dict[tuple[str, Case], Timing]:
    with SPAWN.Manager() as manager, ProcessPoolExecutor(len(COMPARED), SPAWN) as pool:
        turns = manager.Barrier(len(COMPARED)), manager.Lock()
        jobs = {(name, case): pool.submit(time_transformers, SHAPES[name], case, *turns) for name, case in COMPARED}
        return {key: job.result() for key, job in jobs.items()}


def print_table(header: str, rows: Iterable[Iterable[object]]) -> None:
    columns = header.split("; ")
    for row in (columns, ["---"] * len(columns), *rows):
        print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in row), "|")
    print(flush=True)


def print_profiles(name: str, results: Results) -> None:
    for case, profile in results.profiles.items():
        kinds = ", ".join(f"{kind} {time:.0f} ({launches:.0f})" for kind, launches, time in profile)
        print(f"{name}, {case.name}, microseconds (launches) a step: {kinds}\n")


@click.command(help=__doc__)
@click.option("--peer/--no-peer", default=True, help="Also time transformers, which compiles for a minute or two.")
@click.option("--profile", is_flag=True, help="Also show where each decode step's time goes.")
def main(peer: bool, profile: bool) -> None:
    if not torch.cuda.is_available():
        raise click.ClickException("this benchmark needs a CUDA GPU with 80 GB of memory")
    ceilings = device.measure_ceilings()
    whole_ms, split_ms = device.attention_ms()
    torch.cuda.empty_cache()
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}:", end=" ")
    print(f"copies {ceilings.bytes_per_ms / 1e9:.2f} TB/s, multiplies {ceilings.flops_per_ms / 1e9:.0f} TFLOP/s\n")

    cases = (ALONE, BATCH, SAMPLED_BATCH, *OTHER_CASES)
    plain = {name: in_fresh_process(time_engine, shape, cases, False, profile) for name, shape in SHAPES.items()}
    rows = []
    for name, results in plain.items():
        print_profiles(name, results)
        for case, timing in results.timings.items():
            floor = shapes.floor(SHAPES[name], case, ceilings)
            rows.append((name, case.name, timing.step_ms, floor.step_ms, timing.prefill_ms, floor.prefill_ms))
    print_table("model; requests; ms a step; floor; ms to prefill; floor", rows)

    in_fresh_process(time_engine, SHAPES["8B"], (), True, False)  # fills Triton's cache
    mtp = in_fresh_process(time_engine, SHAPES["8B"], (ALONE,), True, profile)
    print_profiles("8B with MTP", mtp)
    small, mtp_ms = plain["0.6B"].timings, mtp.timings[ALONE].step_ms
    measures = {
        "top-p against greedy, 0.6B, batch 32": f"{small[SAMPLED_BATCH].step_ms / small[BATCH].step_ms:.3f}x",
        "MTP step against plain, 8B": f"{mtp_ms / plain['8B'].timings[ALONE].step_ms:.3f}x ({mtp_ms:.2f} ms)",
        f"ready, 8B with MTP, {mtp.graphs} graphs": f"{mtp.ready_s:.2f} s",
        "3D against 2D attention": f"{whole_ms / split_ms:.1f}x ({1000 * split_ms:.1f} and {1000 * whole_ms:.1f} us)",
    }
    print_table("measure; engine", measures.items())

    if peer:
        print_table(
            "model; requests; transformers, ms a step; ms to prefill",
            ((name, case.name, timing.step_ms, timing.prefill_ms) for (name, case), timing in time_peers().items()),
        )


if __name__ == "__main__":
    main()
