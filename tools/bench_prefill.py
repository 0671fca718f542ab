"""Time short prefills on a GPU, eager and with prefill graphs. Prints Markdown tables."""

from functools import partial
from typing import Any

import click
import torch
from bench_engine import print_table
from bench_graphs import MIB, engine
from speed.device import measure_ceilings, wall_ms
from speed.engine import CONFIG, requests_of
from speed.shapes import SHAPES, Case, Shape, floor

from engine_ref.reporting import Stats

SIZES = ((1, 20), (1, 128), (1, 300), (7, 128), (1, 2000))
CASES = [Case(f"{count} of {length}", (length,) * count) for count, length in SIZES]
GRAPHS = {"prefill_cuda_graph_backend": "breakable"}


def time_prefills(shape: Shape, settings: dict[str, Any]) -> tuple[list[float], Stats]:
    times = []
    with engine(shape, CONFIG | {"max_batch_size": 32, "cuda_graph_config": None} | settings) as llm:
        for case in CASES:
            first_token = partial(llm.generate, *requests_of(case, 1))
            first_token()
            times.append(wall_ms(first_token, repeats=9))
        if bool(settings) != bool(llm.stats.prefills_replayed):
            raise click.ClickException("the prefills did not run as the config says")
        return times, llm.stats


@click.command(help=__doc__)
@click.argument("models", nargs=-1, type=click.Choice(list(SHAPES)))
def main(models: tuple[str, ...]) -> None:
    if not torch.cuda.is_available():
        raise click.ClickException("this benchmark needs a CUDA GPU with 80 GB of memory")
    ceilings = measure_ceilings()
    for name in models or SHAPES:
        shape = SHAPES[name]
        time_prefills(shape, GRAPHS)  # compiles every bucket's kernels, which is no part of the capture time
        (eager, _), (replayed, stats) = time_prefills(shape, {}), time_prefills(shape, GRAPHS)
        floors = [floor(shape, case, ceilings).prefill_ms for case in CASES]
        rows = zip((case.name for case in CASES), eager, replayed, floors, strict=True)
        print_table(f"prompts, {name}; eager, ms; replayed, ms; floor", rows)
        cost = f"{stats.capture_seconds:.2f} s, {stats.graph_bytes / MIB:.0f} MiB"
        print(f"{stats.prefill_graphs_captured} graphs: {cost}\n")


if __name__ == "__main__":
    main()
