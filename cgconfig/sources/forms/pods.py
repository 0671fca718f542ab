"""The engine containers of a Kubernetes resource, with their command lines."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from cgconfig.keypaths import lookup
from cgconfig.sources.command_line import engine_command, words
from cgconfig.sources.forms.stated import environment, items_of, whole_number

_VARIABLE = r"\$(?:\{(\w+)(?::?-[^}]*)?\}|\((\w+)\)|(\w+))"


class Container(NamedTuple):
    name: str
    args: list[str]
    image: Any
    working_folder: str
    mounts: list[dict[Any, Any]]
    volumes: list[dict[Any, Any]]
    facts: dict[str, Any]


def containers(resource: dict[Any, Any]) -> Iterator[Container]:
    shared = environment(lookup(resource, ("spec", "envs"))) | environment(lookup(resource, ("spec", "env")))
    for name, owner, pod, specs in _pods(resource):
        for spec in specs:
            variables = shared | environment(owner.get("envs")) | environment(spec.get("env"))
            if (args := _command(spec, variables)) is None:
                continue
            facts: dict[str, Any] = {"launch.env": variables}
            if gpus := _gpus(owner) or _gpus(spec):
                if resource.get("kind") == "DynamoGraphDeployment":
                    facts["launch.gpus"] = gpus * (whole_number(lookup(owner, ("multinode", "nodeCount"))) or 1)
                else:
                    facts["launch.gpus"] = gpus
            mounts, volumes = items_of(spec.get("volumeMounts")), items_of(lookup(pod, ("volumes",)))
            folder = str(spec.get("workingDir", "/"))
            yield Container(str(name or spec.get("name", "")), args, spec.get("image"), folder, mounts, volumes, facts)


def _pods(resource: dict[Any, Any]) -> Iterator[tuple[Any, dict[Any, Any], Any, list[dict[Any, Any]]]]:
    """Each pod's name, the section that sizes it, its spec and its containers."""
    services = lookup(resource, ("spec", "services"))
    for name, service in services.items() if isinstance(services, dict) else ():
        if isinstance(pod := lookup(service, ("extraPodSpec",)), dict):
            yield name, service, pod, items_of([pod.get("mainContainer")])
    for component in items_of(lookup(resource, ("spec", "components"))):
        pod = lookup(component, ("podTemplate", "spec"))
        yield component.get("name"), component, pod, items_of(lookup(pod, ("containers",)))
    pod = lookup(resource, ("spec", "template", "spec"), resource.get("spec"))
    yield None, {}, pod, items_of(lookup(pod, ("containers",)))


def _gpus(section: dict[Any, Any]) -> int | None:
    limits = lookup(section, ("resources", "limits"))
    return whole_number(lookup(limits, ("gpu",)) or lookup(limits, ("nvidia.com/gpu",)))


def _command(spec: dict[Any, Any], variables: dict[str, str]) -> list[str] | None:
    def filled(word: str) -> str:
        return re.sub(_VARIABLE, lambda match: variables.get(match[1] or match[2] or match[3], match[0]), word)

    args = engine_command(words(spec.get("command")) + words(spec.get("args")))
    return None if args is None else [filled(word) for word in args]
