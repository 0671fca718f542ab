"""Time short prefills on a GPU, eager and with prefill graphs. Prints a Markdown table."""

from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import click
import torch
from bench_engine import print_table
from speed import shapes
from speed.device import wall_ms
from speed.engine import CONFIG, requests_of
from speed.shapes import SHAPES, Case, Shape

from engine_ref import LLM

CASES = [Case(f"{count} of {length}", (length,) * count) for count, length in ((1, 20), (1, 128), (1, 300), (7, 128))]


def prefill_ms(shape: Shape, settings: dict[str, Any]) -> list[float]:
    with TemporaryDirectory() as folder:
        llm = LLM(shapes.write(shape, folder), CONFIG | {"max_batch_size": 32, "cuda_graph_config": None} | settings)
    times = []
    for case in CASES:
        first_token = partial(llm.generate, *requests_of(case, 1))
        first_token()
        times.append(wall_ms(first_token, repeats=9))
    if bool(settings) != bool(llm.stats.prefills_replayed):
        raise click.ClickException("the prefills did not run as the config says")
    return times


@click.command(help=__doc__)
@click.argument("models", nargs=-1, type=click.Choice(list(SHAPES)))
def main(models: tuple[str, ...]) -> None:
    if not torch.cuda.is_available():
        raise click.ClickException("this benchmark needs a CUDA GPU with 80 GB of memory")
    for name in models or SHAPES:
        eager, replayed = (prefill_ms(SHAPES[name], x) for x in ({}, {"prefill_cuda_graph_backend": "breakable"}))
        print_table(
            f"prompts, {name}; eager, ms; replayed, ms", zip((c.name for c in CASES), eager, replayed, strict=True)
        )


if __name__ == "__main__":
    main()
