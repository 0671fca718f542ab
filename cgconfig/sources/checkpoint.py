"""What a checkpoint's config.json says about the model."""

import os
from collections.abc import Mapping
from typing import Any

from cgconfig import catalog
from cgconfig.findings import UsageError
from cgconfig.keypaths import lookup, split

_TYPES = {"int": int, "str": str, "bool": bool, "list": list}


def read_checkpoint(model: str | os.PathLike[str]) -> dict[str, Any]:
    import json

    path = os.path.join(model, "config.json") if os.path.isdir(model) else os.fspath(model)
    try:
        with open(path, encoding="utf-8-sig") as file:
            settings = json.load(file)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}. Name a local folder with a config.json.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not JSON in UTF-8: {error}") from None
    if not isinstance(settings, dict):
        raise UsageError(f"{path} does not hold a JSON object")
    return settings


def checkpoint_facts(settings: Mapping[str, Any], about: str = "checkpoint") -> dict[str, Any]:
    facts = {}
    sections = dict(settings), settings.get("text_config")
    for name, fact in catalog.load("general")["facts"].items():
        if name.startswith(f"{about}."):
            stated = (lookup(section, split(key)) for section in sections for key in fact["keys"])
            usable = [value for value in stated if type(value) is _TYPES[fact["type"]]]
            if usable or "default" in fact:
                facts[name] = usable[0] if usable else fact["default"]
    return facts
