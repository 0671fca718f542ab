"""One worker, judged for one release."""

import os
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from cgconfig import catalog, limits
from cgconfig.catalog import Record
from cgconfig.findings import UsageError
from cgconfig.hits import Hit
from cgconfig.judging.merge import Merged, merge
from cgconfig.judging.options import Options
from cgconfig.judging.settings import Settings
from cgconfig.keypaths import ABSENT, lookup, split
from cgconfig.releases import Release
from cgconfig.rules.run import Run, Step, select, steps_for
from cgconfig.rules.scope import Scope
from cgconfig.rules.undecided import PLACEHOLDER
from cgconfig.sources.checkpoint import checkpoint_facts, read_checkpoint
from cgconfig.sources.command_line import SERVE, parse_command, settable_fields
from cgconfig.sources.deployment import Worker
from cgconfig.sources.forms.disaggregated import ROLES
from cgconfig.surface.check import check_fields
from cgconfig.surface.table import table
from cgconfig.wording import names


class Judged(NamedTuple):
    worker: Worker
    merged: Merged
    scope: Scope
    hits: list[Hit]
    unchecked: list[tuple[str, str]]
    unknown_keys: int


@cache
def _names() -> dict[str, Record]:
    general = catalog.load("general")
    return dict(general["facts"] | general["terms"])


def steps(about: str, release: Release, options: Options, settings: Settings) -> list[Step]:
    built_in = steps_for(release.table, about, options.engine)
    if not settings.custom_rules:
        return built_in
    custom = select(settings.custom_rules, release.table, about, options.engine)
    return sorted(built_in + custom, key=lambda step: step[1]["phase"])


def judge_worker(
    worker: Worker, release: Release, options: Options, settings: Settings, arguments_only: bool = False
) -> Judged:
    is_router = worker.root_model == "DisaggConfig"
    args = next((args for args in (worker.args, options.args, settings.args) if args is not None), None)
    command = None if args is None or is_router else parse_command(args)
    fields = table(release.table)
    merged = merge(worker.values, command, release, fields)
    extra_keys = settings.extra_keys
    if is_router:
        extra_keys |= {f"{role}.{key}" for role in ROLES for key in extra_keys}
    typed = check_fields(fields, worker.root_model, merged.values, extra_keys)
    facts = {
        "release": release.name,
        "candidate": release.is_candidate,
        "engine.name": options.engine,
        "launch.program": command.program if command else SERVE,
        "launch.flags_unused": bool(options.args) and worker.args is not None,
        "launch.flags_known": command is not None and command.complete,
        "launch.flags": merged.flags,
        "launch.overruled": merged.overruled,
        "launch.role": command and command.role,
        **worker.facts,
        **(_drafter_facts(typed.values) if options.reads_checkpoints else {}),
        **options.facts,
    }
    unknown = typed.unknown
    if command and not command.complete:
        unset = (
            path for path in settable_fields(command.program) if lookup(merged.values, split(path), ABSENT) is ABSENT
        )
        unknown = dict.fromkeys(unset, True) | unknown
    scope = Scope(fields, worker.root_model, typed.values, merged.values, unknown, facts, _names())
    ordered = steps("router" if is_router else "worker", release, options, settings)
    if arguments_only:
        ordered = [step for step in ordered if step[1]["phase"] <= catalog.load("general")["last_arguments_phase"]]
    run = Run(scope).through(ordered)
    placeholders = [path for path, held in typed.unknown.items() if held]
    routine = [(step["id"], need) for step, needs in run.undecided if "unchecked" in step for need in needs]
    hits = merged.hits + typed.hits + run.hits + list(_not_checked(run, placeholders))
    if len(hits) > limits.FINDINGS_OF_A_WORKER:
        hits = sorted(hits, key=lambda hit: hit.severity != "error")[: limits.FINDINGS_OF_A_WORKER]
    return Judged(worker, merged, scope, hits, routine, typed.unknown_keys)


def _drafter_facts(config: dict[str, Any]) -> dict[str, Any]:
    section = config.get("speculative_config")
    folder = lookup(section, ("speculative_model",)) or lookup(section, ("speculative_model_dir",))
    try:
        return checkpoint_facts(read_checkpoint(folder), "drafter") if folder and os.path.isdir(folder) else {}
    except UsageError:
        return {}


def _not_checked(run: Run, placeholders: list[str]) -> Iterator[Hit]:
    """An error that cannot be ruled out is never silence: one note for placeholders, one for missing facts."""
    undecided = [(step, needs) for step, needs in run.undecided if "unchecked" not in step]
    waiting = [step for step, needs in undecided if PLACEHOLDER in needs]
    if placeholders or waiting:
        unchecked = names([*placeholders, *dict.fromkeys(step["id"] for step in waiting)], most=4)
        message = f"could not check {unchecked} without knowing what a placeholder or script supplies"
        help = "Check the file again once it is filled in: cgconfig validate - reads standard input."
        at = (split(placeholders[0] if placeholders else waiting[0]["at"][0][0]),)
        if run.scope["engine.ranks"] is None:
            yield Hit("not-checked", message, help, at, "note")
        else:  # the engine is starting, so nothing will fill it in
            yield Hit("not-checked", message, "Fill in the placeholders before starting the engine.", at)
    if lacking := [(step, needs) for step, needs in undecided if PLACEHOLDER not in needs]:
        rules = names(dict.fromkeys(step["id"] for step, _ in lacking))
        wanted = names(dict.fromkeys(need for _, needs in lacking for need in needs))
        first = lacking[0][0]
        at = (split(first["at"][0][0]),)
        yield Hit(
            "not-checked", f"could not check {rules} without {wanted}", f"Supply {wanted}.", at, "note", first["stage"]
        )
