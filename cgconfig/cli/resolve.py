import json
from typing import Any

import click
import yaml

from cgconfig import api
from cgconfig.cli.options import config_command
from cgconfig.report.terminal import echo
from cgconfig.sources.secrets import masked


@config_command
@click.argument("file")
@click.option("--format", type=click.Choice(["json", "yaml"]), default="json", help="How to print the config.")
@click.option("--show-secrets", is_flag=True, help="Print auth keys and environment values instead of masking them.")
def resolve(file: str, format: str, show_secrets: bool, **config_options: Any) -> None:
    """Print a config as the engine will see it."""
    config = api.resolve(file, **config_options)
    config = config if show_secrets else masked(config)
    echo(json.dumps(config, indent=2) if format == "json" else yaml.safe_dump(config, sort_keys=False).rstrip())
