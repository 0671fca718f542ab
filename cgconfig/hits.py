"""A finding before it has a place in a file."""

from typing import NamedTuple

from cgconfig.findings import Edit
from cgconfig.keypaths import KeyPath


class Hit(NamedTuple):
    rule: str
    message: str
    help: str
    at: tuple[KeyPath, ...] = ((),)
    """Paths from the root of the engine config: the one to blame, then those that it conflicts with."""
    severity: str = "error"
    stage: str = "arguments"
    fix: tuple[Edit, ...] = ()
