"""The compiled specs. `tools/regenerate` writes them from specs/, so that a run parses no YAML but the user's."""

import os
from functools import cache
from typing import Any

from pydantic_core import from_json

Record = dict[str, Any]

FOLDER = os.path.join(os.path.dirname(__file__), "compiled")


@cache
def load(name: str) -> Any:
    with open(os.path.join(FOLDER, f"{name}.json"), "rb") as file:
        return from_json(file.read())
