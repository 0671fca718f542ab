"""Match a config with a field table: typed values for the rules, and the keys that do not fit."""

from collections.abc import Collection
from typing import Any, NamedTuple

from pydantic_core import ValidationError

from cgconfig.hits import Hit
from cgconfig.surface.core_schema import validator
from cgconfig.surface.table import Table


class Typed(NamedTuple):
    values: dict[str, Any]
    """Coerced and with every default filled. A field in `unknown` holds its default."""
    hits: list[Hit]
    unknown: dict[str, bool]
    """The fields without a usable value: True where a placeholder stands, False where a hit says what is wrong."""
    unknown_keys: int = 0


def check_fields(table: Table, model: str, given: dict[Any, Any], extra_keys: Collection[str] = ()) -> Typed:
    fields = table.fields(model)
    sections = frozenset(
        (key, table.model_of(fields[key], value)) for key, value in given.items() if "section" in fields.get(key, ())
    )
    try:
        return Typed(validator(table.name, model, False, sections).validate_python(given), [], {})
    except ValidationError as error:
        errors = error.errors(include_url=False, include_context=False)

    from cgconfig.surface.misfits import Misfits

    misfits = Misfits(table, model, given, extra_keys)
    misfits.explain(errors)
    values = validator(table.name, model, True, sections).validate_python(given)
    return Typed(values, misfits.hits, misfits.unknown, misfits.unknown_keys)
