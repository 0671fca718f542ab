"""srt-slurm recipes, schemas 1 and 2."""

import re
from collections.abc import Iterator
from typing import Any

from cgconfig.keypaths import KeyPath, lookup
from cgconfig.releases import release_of_image
from cgconfig.sources.command_line import DYNAMO
from cgconfig.sources.deployment import Deployment, NotOurs, Worker
from cgconfig.sources.forms.recipe_variants import RecipeError, expand
from cgconfig.sources.forms.stated import environment, whole_number
from cgconfig.sources.gpus import gpu_facts
from cgconfig.sources.located import find, place_of
from cgconfig.sources.shell import words
from cgconfig.wording import show

MARKERS = ("trtllm", "sglang", "vllm")
_ROLES = {"prefill": "prefill", "decode": "decode", "agg": "aggregated"}
_SIGNPOSTS: dict[KeyPath, set[str]] = {
    ("backend",): {"trtllm_config"},
    ("backend", "trtllm_config"): set(_ROLES.values()),
    ("roles",): set(_ROLES),
    **{("roles", role): {"args"} for role in _ROLES},
}


def deployments(documents: list[Any]) -> list[Deployment] | None:
    if len(documents) != 1 or not _is_recipe(documents[0]):
        return None
    found = []
    for name, recipe in expand(documents[0]):
        _refuse_slips(recipe)
        if workers := tuple(_workers(recipe)):
            found.append(Deployment(workers, name, release=release_of_image(lookup(recipe, ("model", "container")))))
    if not found:
        raise NotOurs("a recipe with no TensorRT-LLM settings")
    return found


def _is_recipe(document: Any) -> bool:
    recipe = lookup(document, ("base",), document)
    backend = lookup(recipe, ("backend",))
    if isinstance(backend, dict):
        return "trtllm_config" in backend or "resources" in recipe
    return isinstance(lookup(recipe, ("roles",)), dict) and not recipe.keys().isdisjoint(("engine", "schema"))


def _refuse_slips(recipe: dict[Any, Any]) -> None:
    """A slip in a key on the way to a config would otherwise hide that config."""
    engine = recipe.get("engine") or lookup(recipe, ("backend", "type"))
    for path, keys in _SIGNPOSTS.items() if lookup(engine, ("type",), engine) == "trtllm" else ():
        section = lookup(recipe, path)
        if not isinstance(section, dict) or not (missing := [key for key in keys if key not in section]):
            continue
        for key in section.keys() - keys:
            from difflib import get_close_matches

            if isinstance(section[key], dict) and (near := get_close_matches(str(key)[:80], missing, 1, 0.8)):
                raise RecipeError(
                    f"unknown key {show(key)} in {path[-1]}", f"Did you mean {near[0]}?", place_of(section, key)
                )


def _workers(recipe: dict[Any, Any]) -> Iterator[Worker]:
    for short, role in _ROLES.items():
        if "roles" in recipe:
            section = lookup(recipe, ("roles", short))
            engine = lookup(section, ("engine",)) or recipe.get("engine")
            path: KeyPath = ("roles", short, "args")
            stated = {key: lookup(section, (key,)) for key in ("nodes", "workers", "gpus", "env", "extra_args")}
        else:
            engine = lookup(recipe, ("backend", "type"), "trtllm")
            path = ("backend", "trtllm_config", role)
            stated = {
                "nodes": lookup(recipe, ("resources", f"{short}_nodes")),
                "workers": lookup(recipe, ("resources", f"{short}_workers")),
                "gpus": lookup(recipe, ("resources", f"gpus_per_{short}")),
                "env": lookup(recipe, ("backend", f"{role}_environment")),
                "extra_args": None,
            }
        values = lookup(recipe, path)
        if lookup(engine, ("type",), engine) == "trtllm" and isinstance(values, dict):
            serves = lookup(recipe, ("frontend", "type")) == "trtllm_serve"
            args = [*([] if serves else [DYNAMO]), *words(stated["extra_args"])]
            facts = {"launch.role": role, **_facts(recipe, stated)}
            yield Worker(
                values,
                short if "roles" in recipe else role,
                prefix=path,
                place=find(recipe, path)[0],
                args=args,
                facts=facts,
            )


def _facts(recipe: dict[Any, Any], stated: dict[str, Any]) -> dict[str, Any]:
    nodes, workers = whole_number(stated["nodes"]), whole_number(stated["workers"])
    per_node = whole_number(lookup(recipe, ("resources", "gpus_per_node")))
    shared_out = nodes * per_node // workers if nodes and per_node and workers else None
    concurrencies = re.findall(r"\d{1,9}", str(_workload(recipe, "concurrencies", "CONC")))
    facts = {
        "launch.workers": workers,
        "launch.gpus": whole_number(stated["gpus"]) if stated["gpus"] is not None else shared_out,
        "launch.prompt_length": whole_number(_workload(recipe, "isl", "ISL")),
        "launch.concurrency": max(map(int, concurrencies), default=None),
        "launch.env": environment(recipe.get("environment")) | environment(stated["env"]),
        **gpu_facts(str(lookup(recipe, ("resources", "gpu_type")))),
    }
    return {name: value for name, value in facts.items() if value}


def _workload(recipe: dict[Any, Any], key: str, variable: str) -> Any:
    """A custom benchmark gets its workload through the environment."""
    return lookup(recipe, ("benchmark", key)) or lookup(recipe, ("benchmark", "env", variable))
