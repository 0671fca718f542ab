"""The engine containers of a Kubernetes resource, with their command lines."""

import posixpath
from collections.abc import Iterator
from typing import Any, NamedTuple

from cgconfig.keypaths import lookup
from cgconfig.sources.command_line import is_program, parse_command
from cgconfig.sources.forms.stated import environment, items_of, whole_number
from cgconfig.sources.located import Place, place_of
from cgconfig.sources.shell import invocations, words

# Other kinds may spread one worker over several pods, so a pod's GPUs need not be the worker's.
_KINDS_WITH_KNOWN_GPUS = ("DynamoGraphDeployment", "Deployment", "Pod")


class Container(NamedTuple):
    name: str
    args: list[str]
    place: Place | None
    config: str
    """The absolute path that the config flag names."""
    image: Any
    mounts: list[dict[Any, Any]]
    volumes: list[dict[Any, Any]]
    facts: dict[str, Any]


def containers(resource: dict[Any, Any]) -> Iterator[Container]:
    shared = environment(lookup(resource, ("spec", "envs"))) | environment(lookup(resource, ("spec", "env")))
    for name, owner, pod, specs in _pods(resource):
        for spec in specs:
            variables = shared | environment(owner.get("envs")) | environment(spec.get("env"))
            runs = invocations(words(spec.get("command")) + words(spec.get("args")), variables, is_program)
            configured = ((run, config) for run in runs if (config := parse_command(run.args).config))
            if (found := next(configured, None)) is None:
                continue
            facts: dict[str, Any] = {"launch.env": variables}
            if (gpus := _gpus(owner) or _gpus(spec)) and resource.get("kind") in _KINDS_WITH_KNOWN_GPUS:
                facts["launch.gpus"] = gpus * (whole_number(lookup(owner, ("multinode", "nodeCount"))) or 1)
            yield Container(
                name=str(name or spec.get("name", "")),
                args=found[0].args,
                place=place_of(spec, "args") or place_of(spec, "command"),
                config=posixpath.normpath(posixpath.join(str(spec.get("workingDir", "/")), found[0].folder, found[1])),
                image=spec.get("image"),
                mounts=items_of(spec.get("volumeMounts")),
                volumes=items_of(lookup(pod, ("volumes",))),
                facts=facts,
            )


def sections_with(key: str, value: Any) -> Iterator[dict[Any, Any]]:
    """Every mapping at any depth that has a key."""
    if isinstance(value, dict) and key in value:
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from sections_with(key, inner)


def _pods(resource: dict[Any, Any]) -> Iterator[tuple[Any, dict[Any, Any], Any, list[dict[Any, Any]]]]:
    """Each pod's name, the section that sizes it, its spec and its containers."""
    services = lookup(resource, ("spec", "services"))
    for name, service in services.items() if isinstance(services, dict) else ():
        if isinstance(pod := lookup(service, ("extraPodSpec",)), dict):
            yield name, service, pod, items_of([pod.get("mainContainer")])
    components = items_of(lookup(resource, ("spec", "components")))
    for owner in components or [{}]:
        for pod in sections_with("containers", owner if components else resource.get("spec")):
            yield owner.get("name"), owner, pod, items_of(pod["containers"])


def _gpus(section: dict[Any, Any]) -> int | None:
    limits = lookup(section, ("resources", "limits"))
    return whole_number(lookup(limits, ("gpu",)) or lookup(limits, ("nvidia.com/gpu",)))
