"""What the caller says about a config, checked once."""

import os
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from cgconfig import catalog
from cgconfig.findings import UsageError
from cgconfig.releases import Release, newest_first, parse_release
from cgconfig.sources.checkpoint import checkpoint_facts, read_checkpoint
from cgconfig.sources.gpus import gpu_facts
from cgconfig.wording import names

KINDS = ("serve", "disagg")
ENGINES = ("trtllm", "reference")

Model = str | os.PathLike[str] | Mapping[str, Any]


class Options(NamedTuple):
    args: Sequence[str] | None = None
    release: Release | None = None
    kind: str | None = None
    engine: str = "trtllm"
    facts: Mapping[str, Any] = MappingProxyType({})
    reads_checkpoints: bool = False
    isolated: bool = False


def make_options(
    args: Sequence[Any] | None = None,
    release: str | None = None,
    kind: str | None = None,
    model: Model | None = None,
    gpu: str | None = None,
    engine: str = "trtllm",
    facts: Mapping[str, Any] | None = None,
    isolated: bool = False,
) -> Options:
    if isinstance(args, str | bytes):
        raise UsageError("args is a list of words: split the command line with shlex.split")
    for name, value, choices in (("kind", kind or "serve", KINDS), ("engine", engine, ENGINES)):
        if value not in choices:
            raise UsageError(f"unknown {name} {value!r}: choose {names(choices, 'or')}")
    pinned = None if release is None else parse_release(release)
    if engine == "reference":
        if pinned not in (None, newest_first()[0]):
            raise UsageError(f"the reference engine follows release {newest_first()[0].name}")
        pinned = newest_first()[0]
    known: dict[str, Any] = {}
    if model is not None:
        known |= checkpoint_facts(model if isinstance(model, Mapping) else read_checkpoint(model))
    if gpu is not None:
        if not gpu_facts(gpu):
            raise UsageError(f"unknown GPU {gpu!r}: name one such as H100 or GB300, or its capability, as in sm_90")
        known |= gpu_facts(gpu)
    if facts and (unknown := facts.keys() - catalog.load("general")["facts"].keys()):
        raise UsageError(f"no fact is called {names(sorted(unknown), 'or')}")
    words = None if args is None else [str(word) for word in args]
    return Options(words, pinned, kind, engine, known | dict(facts or {}), model is not None, isolated)
