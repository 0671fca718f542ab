"""The command line. A command's module is imported only when that command runs."""

import io
import sys
from importlib import import_module
from typing import Any

import click

from cgconfig.findings import ConfigError, Report, UsageError
from cgconfig.report.terminal import echo, echo_problem

_COMMANDS = {
    "validate": "validate",
    "resolve": "resolve",
    "plan": "plan",
    "tune": "tune",
    "explain": "explain",
    "gen-schema": "generate",
    "gen-manifest": "generate",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{_COMMANDS[cmd_name]}"), cmd_name.replace("-", "_"))
        return command

    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except ConfigError as error:
            from cgconfig.report.text import render_findings

            echo(render_findings(Report(error.findings)), to_stderr=True)
            ctx.exit(2 if error.findings[0].rule == "no-config" else 1)
        except BrokenPipeError:
            raise  # click ends quietly on it
        except (UsageError, OSError) as error:
            echo_problem(error)
            ctx.exit(2)
        except KeyboardInterrupt:
            ctx.exit(130)


@click.group("cgconfig", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cgconfig")
def main() -> None:
    """Check TensorRT-LLM serve configs and plan their CUDA graphs, without a GPU."""
