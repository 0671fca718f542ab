from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click

from cgconfig.generate.drift import write_or_check
from cgconfig.releases import newest_first, parse_release
from cgconfig.report.terminal import echo
from cgconfig.wording import printable


def _writes_to(default: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    out = click.option("--out", metavar="DIR", default=default, show_default=True, help="The folder to write to.")
    check = click.option("--check", is_flag=True, help="Write nothing. Name what differs, and exit with 1 if any does.")
    return lambda function: out(check(function))


def _deliver(files: Mapping[str, str], out: str, check: bool) -> None:
    drift = write_or_check(Path(out), files, check)
    done = [f"{Path(out) / name} is {'up to date' if check else 'written'}" for name in files]
    for line in [*drift, "Run the same command without --check to mend that."] if drift else done:
        echo(printable(line))
    raise SystemExit(int(bool(drift)))


@click.command("gen-schema")
@click.option("--release", metavar="R", help="The release to describe. The newest by default.")
@_writes_to("schemas")
def gen_schema(release: str | None, out: str, check: bool) -> None:
    """Write the JSON Schemas that editors use."""
    from cgconfig.generate.schemas import schema_files

    _deliver(schema_files(parse_release(release) if release else newest_first()[0], verified=not check), out, check)


@click.command("gen-manifest")
@_writes_to("golden")
def gen_manifest(out: str, check: bool) -> None:
    """Write the golden manifest for telemetry."""
    from cgconfig.generate.manifest import manifest_files

    _deliver(manifest_files(), out, check)
