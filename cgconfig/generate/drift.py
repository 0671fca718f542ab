"""Writing generated files, or saying how those on disk differ."""

import json
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from cgconfig.wording import names


def write_or_check(folder: Path, files: Mapping[str, str], check: bool) -> list[str]:
    """One line for each file that drifted, if `check`."""
    drift = []
    for name, text in files.items():
        path = folder / name
        present = path.read_bytes().replace(b"\r\n", b"\n") if path.exists() else None
        if present == text.encode():
            continue
        if check:
            drift.append(f"{path} is missing" if present is None else f"{path} has drifted{_where(present, text)}")
        else:
            folder.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
    return drift


def _where(present: bytes, wanted: str) -> str:
    try:
        places = list(_differences(json.loads(present), json.loads(wanted), ""))
    except (ValueError, RecursionError):
        return ""
    return f" at {names(places)}" if places else " in its formatting"


def _differences(present: Any, wanted: Any, pointer: str) -> Iterator[str]:
    if isinstance(present, list) and isinstance(wanted, list):
        present, wanted = _by_name(present) or present, _by_name(wanted) or wanted
    if isinstance(present, dict) and isinstance(wanted, dict):
        for key in {**wanted, **present}:
            if key not in present or key not in wanted:
                yield f"{pointer}/{key} ({'missing' if key in wanted else 'extra'})"[-80:]
            else:
                yield from _differences(present[key], wanted[key], f"{pointer}/{key}")
    elif present != wanted:
        yield pointer[-80:] or "/"


def _by_name(rows: list[Any]) -> dict[str, Any] | None:
    """Rows that have names are told apart by them, so that one insertion is one difference."""
    for key in ("path", "id", "$comment"):
        if all(isinstance(row, dict) and isinstance(row.get(key), str) for row in rows):
            named: dict[str, Any] = {}
            for row in rows:  # the cases of one rule share a name
                named[next(name for times in count() if (name := row[key] + "'" * times) not in named)] = row
            return named
    return None
