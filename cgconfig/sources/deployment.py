"""What every form of file is turned into."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from cgconfig.keypaths import KeyPath
from cgconfig.releases import Release
from cgconfig.sources.located import Place
from cgconfig.sources.yaml_reader import ReadError


class Worker(NamedTuple):
    """The settings of one engine process, as written."""

    values: dict[Any, Any]
    name: str = ""
    root_model: str = "ServeConfig"
    prefix: KeyPath = ()
    """The keys above `values` in the file."""
    place: Place | None = None
    """Where to point when a finding's key is not written."""
    args: Sequence[str] | None = None
    """The command line, if the file states it."""
    args_place: Place | None = None
    facts: Mapping[str, Any] = MappingProxyType({})
    inherited: frozenset[Any] = frozenset()
    """The keys that are written at the top of the file rather than under `prefix`."""


class Deployment(NamedTuple):
    """Workers that run together, and so on one release."""

    workers: tuple[Worker, ...]
    name: str = ""
    router: Worker | None = None
    release: Release | None = None
    unreadable: ReadError | None = None
    """Why a config inside the file gave no workers. The file's other configs are still judged."""


class NotOurs(Exception):
    """A file is of a form that we read, but holds no TensorRT-LLM config. The argument says why."""
