"""The options that the commands which read a config share."""

from collections.abc import Callable
from typing import Any

import click

from cgconfig.judging.options import ENGINES, KINDS
from cgconfig.sources.command_line import parse_command

_OPTIONS = (
    click.option(
        "--release", metavar="R", help="Judge for this release: 1.2, 1.3, 1.4, or a candidate such as 1.3.0rc22."
    ),
    click.option(
        "--kind", type=click.Choice(KINDS), help="Read the named files as this kind, whatever they look like."
    ),
    click.option("--model", metavar="DIR", help="A checkpoint's folder. Only its config.json is read."),
    click.option("--gpu", metavar="NAME", help="The GPU, such as H100 or GB300."),
    click.option("--gpu-count", type=click.IntRange(1), metavar="N", help="How many GPUs each worker gets."),
    click.option("--engine", type=click.Choice(ENGINES), default="trtllm", help="The engine to judge for."),
    click.option("--isolated", is_flag=True, help="Disregard settings files and ignore comments."),
)


class ConfigCommand(click.Command):
    """Passes what follows `--` to the command as `args`, which is None without it."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        try:
            rest = super().parse_args(ctx, args[:end])
        except click.NoSuchOption as error:
            if not parse_command([error.option_name, "0"]).flags:
                raise
            raise click.UsageError(f"{error.option_name} is a flag of trtllm-serve: put it after --", ctx) from None
        count = ctx.params.pop("gpu_count", None)
        ctx.params["facts"] = count and {"launch.gpus": count}
        ctx.params["args"] = args[end + 1 :] if end < len(args) else None
        return rest

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return [*super().collect_usage_pieces(ctx), "[-- FLAGS OF trtllm-serve]"]


def config_command(function: Callable[..., Any]) -> click.Command:
    """The function receives these options, and `args`, under the names that `make_options` takes."""
    for option in reversed(_OPTIONS):
        function = option(function)
    return click.command(cls=ConfigCommand)(function)
