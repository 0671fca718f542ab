"""A config as the engine will see it, ready for JSON."""

import math
from typing import Any

from cgconfig.judging.files import Outcome, worker_name
from cgconfig.judging.options import Options
from cgconfig.judging.worker import judge_worker
from cgconfig.keypaths import ABSENT, lookup, split
from cgconfig.rules.scope import Scope
from cgconfig.rules.undecided import PLACEHOLDER
from cgconfig.surface.table import Table


def resolve_outcome(outcome: Outcome, options: Options) -> dict[str, Any]:
    """One worker's config, a disaggregated file with both roles filled in, or each of several by its name."""
    resolved: dict[str, Any] = {}
    for verdict in outcome.verdicts:
        deployment = verdict.deployment
        configs = {
            worker.name: config_of(judge_worker(worker, verdict.release, options, outcome.settings, True).scope)
            for worker in deployment.workers
        }
        if deployment.router:
            router = judge_worker(deployment.router, verdict.release, options, outcome.settings, True).scope
            own = router.table.models["DisaggConfig"]["fields"]
            top = {key: value for key, value in config_of(router).items() if key in own or key in router.raw}
            resolved[deployment.name] = top | configs
        else:
            resolved |= {worker_name(deployment, name): config for name, config in configs.items()}
    return next(iter(resolved.values())) if len(resolved) == 1 else resolved


def config_of(scope: Scope) -> dict[str, Any]:
    """Placeholders stay as they were written. A value that depends on one is left out."""
    config: dict[str, Any] = _without_aliases(scope.table, scope.model, scope.config)
    for path, needs in scope.unknown.items():
        *section, key = keys = split(path)
        if PLACEHOLDER in needs and isinstance(parent := lookup(config, tuple(section)), dict):
            parent.pop(key, None)
            if (written := lookup(scope.raw, keys, ABSENT)) is not ABSENT:
                parent[key] = _json_ready(written)
    return config


def _without_aliases(table: Table, model: str, values: dict[str, Any]) -> dict[str, Any]:
    fields = table.fields(model)
    config = {}
    for key, value in values.items():
        field = fields.get(key)
        if field is None or "like" not in field:
            inner = field and table.model_of(field, value)
            config[str(key)] = _without_aliases(table, inner, value) if inner else _json_ready(value)
    return config


def _json_ready(value: Any) -> Any:
    """Integer keys stay, as in a draft_len_schedule, since json.dumps takes them."""
    if isinstance(value, dict):
        return {key if type(key) is int else str(key): _json_ready(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_json_ready(item) for item in value]
    plain = math.isfinite(value) if isinstance(value, float) else value is None or isinstance(value, int | str)
    return value if plain else str(value)
