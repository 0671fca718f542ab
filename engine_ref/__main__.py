"""python -m engine_ref generate"""

import json
import logging
import os
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import click
import torch

from cgconfig import ConfigError
from engine_ref import LLM, EngineOptions, RankError, RequestOutput, SamplingParams
from engine_ref.options import CHOICES
from engine_ref.reporting import Stats, log


@click.group()
def main() -> None:
    """The reference engine. Launch several ranks with torchrun."""


@main.command()
@click.option("--model", required=True, help="A checkpoint's folder, or its name on the Hugging Face hub.")
@click.option("--config", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="A trtllm-serve config.")
@click.option("--prompt", "prompts", required=True, multiple=True, help="Repeat it for a batch.")
@click.argument("more_prompts", nargs=-1, metavar="[PROMPT]...")
@click.option("--system-prompt", default="", help="Text before every prompt, whose KV is computed once.")
@click.option("--max-tokens", type=int, help=f"[default: {SamplingParams.max_tokens}]")
@click.option("--temperature", type=float, help="Decoding is greedy without this and the next three.")
@click.option("--top-k", type=int)
@click.option("--top-p", type=float)
@click.option("--min-p", type=float)
@click.option("--seed", type=int)
@click.option("--repetition-penalty", type=float)
@click.option("--presence-penalty", type=float)
@click.option("--frequency-penalty", type=float)
@click.option("--ignore-eos", is_flag=True)
@click.option("--device", type=click.Choice(CHOICES["device"]))
@click.option("--dtype", type=click.Choice(CHOICES["dtype"]))
@click.option("--kernels", type=click.Choice(CHOICES["kernels"]))
@click.option("--capture", type=click.Choice(CHOICES["capture"]), help="[default: startup]")
@click.option("--prefetch", is_flag=True, help="Capture the next page bucket's graph ahead of need.")
@click.option("--max-graph-nodes", type=int, help="0 for no cap.")
@click.option("--max-graphs", type=int, help="0 for no cap.")
@click.option("--vocabulary", help="A safetensors file with the token ids of a reduced vocabulary.")
@click.option("--format", "output_format", type=click.Choice(["text", "json"]), default="text")
def generate(
    model: str,
    config: Path | None,
    prompts: tuple[str, ...],
    more_prompts: tuple[str, ...],
    system_prompt: str,
    output_format: str,
    **flags: Any,
) -> None:
    """Continue each prompt. Results go to standard output, and progress to standard error."""
    first_rank = os.environ.get("RANK", "0") == "0"
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO if first_rank else logging.ERROR)
    try:
        params, options = SamplingParams(**_given(SamplingParams, flags)), EngineOptions(**_given(EngineOptions, flags))
        if problem := params.problem():
            raise ValueError(problem)
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    try:
        llm = LLM(model, config, options)
        outputs = llm.generate([*prompts, *more_prompts], params, system_prompt)
    except (ConfigError, ValueError, OSError, RankError, torch.OutOfMemoryError) as error:
        raise click.ClickException(str(error)) from None
    if first_rank:
        _show(outputs, llm.stats, output_format)
        if refusals := [f"prompt {output.request_id + 1}: {output.error}" for output in outputs if output.error]:
            raise click.ClickException("\n".join(refusals))


def _given(settings: type, flags: dict[str, Any]) -> dict[str, Any]:
    return {field.name: flags[field.name] for field in fields(settings) if flags.get(field.name) is not None}


def _show(outputs: list[RequestOutput], stats: Stats, output_format: str) -> None:
    if output_format == "json":
        counters = asdict(stats) | {"accepted_length": stats.accepted_length}
        click.echo(json.dumps({"outputs": list(map(asdict, outputs)), "stats": counters}))
        return
    click.echo("\n\n".join(output.text for output in outputs))
    accepted = f", accepted length {stats.accepted_length:.2f}" if stats.speculative_rows else ""
    log.info("Decode steps: %d replayed, %d eager%s", stats.steps_replayed, stats.steps_eager, accepted)


if __name__ == "__main__":
    main()
