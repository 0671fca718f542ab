"""A rule's two examples, written out in full."""

from typing import Any

from cgconfig.catalog import Record
from cgconfig.compiler.records import RuleRecord


def example(record: RuleRecord, changes: dict[Any, Any], release: str) -> Record:
    """The config, and under `options` what `validate` is called with. `with` in a spec holds those options."""
    config: dict[Any, Any] = {}
    options: Record = {"release": release} | ({"engine": record.engine} if record.engine else {})
    for part in (record.base, changes):
        options = _merged(options, part.get("with", {}))
        config = _merged(config, _nested({key: value for key, value in part.items() if key != "with"}))
    return {"config": config, "options": options}


def _nested(value: Any) -> Any:
    """Dotted keys as sections."""
    if not isinstance(value, dict):
        return value
    result: dict[Any, Any] = {}
    for key, item in value.items():
        item = _nested(item)
        for part in reversed(key.split(".") if isinstance(key, str) else [key]):
            item = {part: item}
        result = _merged(result, item)
    return result


def _merged(base: dict[Any, Any], changes: dict[Any, Any]) -> dict[Any, Any]:
    return base | {
        key: _merged(base[key], value) if isinstance(value, dict) and isinstance(base.get(key), dict) else value
        for key, value in changes.items()
    }
