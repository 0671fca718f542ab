"""A record with `cases` stands for several that share its id."""

import re
from typing import Any

from cgconfig.compiler.records import RuleRecord, SpecError, check


def expand(record: Any, where: str) -> list[RuleRecord]:
    """Each case adds its `when` to the record's and replaces its other keys. Its own names fill in `<name>`."""
    if not isinstance(record, dict):
        raise SpecError(f"{where}: each rule must be a mapping")
    where = f"{where}: {record.get('id', 'a rule')}"
    shared = {key: value for key, value in record.items() if key != "cases"}
    expanded = []
    for case in check(list[str | dict[str, Any]], record.get("cases", [{}]), where):
        own = {"key": case} if isinstance(case, str) else case
        blanks = {name: str(text) for name, text in own.items() if name not in RuleRecord.model_fields}
        merged = shared | {name: value for name, value in own.items() if name not in blanks}
        if "when" in shared and "when" in own:
            merged["when"] = f"({shared['when']}) and ({own['when']})"
        if unused := [name for name in blanks if f"<{name}>" not in repr(merged)]:
            raise SpecError(f"{where}: a case has the unknown key {unused[0]}")
        expanded.append(check(RuleRecord, _fill(merged, blanks), where))
    return expanded


def _fill(value: Any, blanks: dict[str, str]) -> Any:
    if isinstance(value, str):
        return re.sub(r"<(\w+)>", lambda match: blanks.get(match[1], match[0]), value)
    if isinstance(value, dict):
        return {_fill(key, blanks): _fill(item, blanks) for key, item in value.items()}
    return [_fill(item, blanks) for item in value] if isinstance(value, list) else value
