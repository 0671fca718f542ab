"""Printing."""

import os

import click

from cgconfig.wording import printable


def echo(text: str, to_stderr: bool = False) -> None:
    """Colour reaches only a terminal, and not even that under NO_COLOR."""
    text = text.replace("##[", "##\\u005b")  # a CI runner acts on this anywhere in a line; JSON reads it the same
    click.echo(text, err=to_stderr, color=False if os.environ.get("NO_COLOR") else None)


def echo_problem(error: Exception) -> None:
    named = isinstance(error, OSError) and error.filename is not None
    text = f"{error.filename}: {error.strerror}" if isinstance(error, OSError) and named else str(error)
    echo(f"error: {printable(text)}", to_stderr=True)
