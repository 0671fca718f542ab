"""Match a config with a field table: typed values for the rules, and the keys that do not fit."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from pydantic_core import ErrorDetails, SchemaValidator, ValidationError

from cgconfig.hits import Hit
from cgconfig.surface.core_schema import section_validator, top_validator
from cgconfig.surface.table import Table


class Typed(NamedTuple):
    values: dict[str, Any]
    """Coerced and with every default filled. A field in `unknown` holds its default."""
    hits: list[Hit]
    unknown: dict[str, bool]
    """The fields without a usable value: True where a placeholder stands, False where a hit says what is wrong."""
    unknown_keys: int = 0


def check_fields(table: Table, model: str, given: dict[Any, Any], extra_keys: Collection[str] = ()) -> Typed:
    errors: list[ErrorDetails] = []

    def typed(part: dict[Any, Any], validator: Callable[..., SchemaValidator], *which: str | None) -> Any:
        try:
            return validator(table.name, model, *which, False).validate_python(part)
        except ValidationError as error:
            errors.extend(error.errors(include_url=False, include_context=False))
            return validator(table.name, model, *which, True).validate_python(part)

    fields, values = table.fields(model), typed(given, top_validator)
    for key, value in given.items():
        if "section" in fields.get(key, ()):
            values |= typed({key: value}, section_validator, key, table.model_of(fields[key], value))
    if not errors:
        return Typed(values, [], {})

    from cgconfig.surface.misfits import Misfits

    misfits = Misfits(table, model, given, extra_keys)
    misfits.explain(errors)
    return Typed(values, misfits.hits, misfits.unknown, misfits.unknown_keys)
