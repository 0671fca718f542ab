"""Give one worker new settings in a section, and leave every other worker as it is."""

from collections.abc import Iterator
from typing import Any

from cgconfig.editing.draft import Draft, position_of
from cgconfig.editing.intent import same
from cgconfig.editing.layout import Address, Refused, key_address
from cgconfig.findings import Edit
from cgconfig.keypaths import ABSENT
from cgconfig.sources.deployment import Worker
from cgconfig.sources.plain import plain_copy


def with_section(draft: Draft, number: int, name: str, settings: dict[str, Any]) -> Draft:
    """The draft in which the worker of that number has `settings` as its whole section `name`."""
    worker, settings = draft.workers[number], plain_copy(settings)
    written = worker.values.get(name) or {}
    if same(written, settings):
        return draft
    meant = {number: [_setting((name,), settings)]}
    for index, other in enumerate(draft.workers):
        if other.root_model != worker.root_model and _routes_to(draft, other, worker):
            meant[index] = [_setting((*worker.prefix, name), settings)]
    refusal = Refused("the config is empty")
    for root in _roots(draft, worker):
        for edits in _ways((*root, name), written, settings):
            try:
                after = draft.edited([[edit] for edit in edits], meant)
            except Refused as error:
                refusal = error
                continue
            if errors := after.errors_beyond(draft):
                raise Refused(f"the file would then have an error, as {errors[0].message}")
            return after
    raise refusal


def _setting(path: Address, value: Any) -> Edit:
    return Edit(path, path, (value,))


def _routes_to(draft: Draft, router: Worker, worker: Worker) -> bool:
    deployments = (verdict.deployment for verdict in draft.outcome.verdicts)
    return any(found.router is router and any(own is worker for own in found.workers) for found in deployments)


def _roots(draft: Draft, worker: Worker) -> list[Address]:
    """The mappings that a worker's keys are written in, such as a recipe's override and its base."""
    own = draft.addresses.get((worker.place.line + 1, worker.place.column + 1)) if worker.place else (0,)
    keys = (draft.addresses.get(position) for key in worker.values if (position := position_of(worker.values, key)))
    return list(dict.fromkeys(filter(None, [own, *(key_address(key)[:-1] for key in keys if key)])))


def _ways(section: Address, written: dict[str, Any], settings: dict[str, Any]) -> Iterator[list[Edit]]:
    changed = {key: value for key, value in settings.items() if not same(value, written.get(key, ABSENT))}
    edits = [_setting((*section, key), value) for key, value in changed.items()]
    dropped = [(*section, key) for key in written if key not in settings]
    yield edits + [Edit(key, None) for key in dropped]
    yield edits + [_setting(key, None) for key in dropped]  # how an override deletes a key of the base
    yield [_setting(section, settings)]  # its own copy of a section that is inherited, or an alias
