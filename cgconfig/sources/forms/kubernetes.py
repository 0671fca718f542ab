"""ConfigMaps, joined to the workers that mount them."""

import posixpath
from collections.abc import Iterator
from typing import Any

from cgconfig.keypaths import lookup
from cgconfig.releases import release_of_image
from cgconfig.sources.command_line import UNREAD_COMMAND, parse_command
from cgconfig.sources.deployment import Deployment, NotOurs, Worker
from cgconfig.sources.forms import disaggregated, serve
from cgconfig.sources.forms.pods import Container, containers, sections_with
from cgconfig.sources.forms.stated import items_of
from cgconfig.sources.located import LocatedDict, Source, place_of
from cgconfig.sources.placeholders import is_template
from cgconfig.sources.yaml_reader import ReadError, TooLarge, read, single_mapping

MARKERS = ("ConfigMap", "DynamoGraphDeployment")

Entry = tuple[str, str]  # a ConfigMap's name, and a key of its data


def deployments(documents: list[Any]) -> list[Deployment] | None:
    resources = [item for item in items_of(documents) if "apiVersion" in item and "kind" in item]
    if not resources:
        return None
    resources += [
        item for resource in resources if resource["kind"] == "List" for item in items_of(resource.get("items"))
    ]
    config_maps = _ConfigMaps(resources)
    found = [deployment for resource in resources for deployment in _started_by(resource, config_maps)]
    found = _with_roles_joined(found) + list(config_maps.unused())
    if not found:
        raise NotOurs("a Kubernetes file that holds no engine config")
    return found


class _ConfigMaps:
    """The texts in a file's ConfigMaps. Each is parsed once, and only if it is wanted."""

    def __init__(self, resources: list[dict[Any, Any]]) -> None:
        self.resources = resources
        self.owners: dict[Entry, list[dict[Any, Any]]] = {}
        self.parsed: dict[tuple[int, str], Deployment] = {}
        for resource in resources:
            data = resource.get("data") if resource.get("kind") == "ConfigMap" else None
            for key, text in data.items() if isinstance(data, dict) else ():
                if isinstance(key, str) and isinstance(text, str) and not is_template(text):
                    self.owners.setdefault((_metadata(resource, "name"), key), []).append(resource)

    def mounted_by(self, container: Container, namespace: str) -> Deployment | None:
        entry = next((entry for entry in _mounted_entries(container) if entry in self.owners), None)
        if entry is None:
            return None
        owner = max(reversed(self.owners[entry]), key=lambda owner: _metadata(owner, "namespace") == namespace)
        if (id(owner), entry[1]) not in self.parsed:
            self.parsed[id(owner), entry[1]] = _read(owner["data"], entry)
        return self.parsed[id(owner), entry[1]]

    def unused(self) -> Iterator[Deployment]:
        mounted = {str(lookup(user, ("configMap", "name"))) for user in sections_with("configMap", self.resources)}
        for entry, owners in self.owners.items():
            for owner in owners:
                if (id(owner), entry[1]) in self.parsed or not _holds_config(owner["data"], entry[1]):
                    continue
                alone = _read(owner["data"], entry)
                # If something mounts it, there is a command line, which we could not follow.
                if entry[0] in mounted and not alone.router and not alone.unreadable:
                    alone = alone._replace(workers=(alone.workers[0]._replace(args=UNREAD_COMMAND),))
                yield alone


def _started_by(resource: dict[Any, Any], config_maps: _ConfigMaps) -> Iterator[Deployment]:
    workers, release = [], None
    for container in containers(resource):
        if (config := config_maps.mounted_by(container, _metadata(resource, "namespace"))) is None:
            continue
        if config.router or config.unreadable:
            yield config._replace(release=release_of_image(container.image))
            continue
        workers.append(
            config.workers[0]._replace(
                name=container.name, args=container.args, args_place=container.place, facts=container.facts
            )
        )
        release = release or release_of_image(container.image)
    if workers:
        yield Deployment(tuple(workers), _metadata(resource, "name"), release=release)


def _with_roles_joined(found: list[Deployment]) -> list[Deployment]:
    """A file's only prefill worker and its only decode worker belong together, even in two resources."""
    with_role = [one for one in found if any(parse_command(worker.args or ()).role for worker in one.workers)]
    roles = [parse_command(worker.args or ()).role or "" for one in with_role for worker in one.workers]
    if len(with_role) != 2 or sorted(roles) != ["decode", "prefill"]:
        return found
    workers = tuple(one.workers[0]._replace(name=f"{one.name}/{one.workers[0].name}") for one in with_role)
    others = [one for one in found if not any(one is joined for joined in with_role)]
    return [Deployment(workers, release=with_role[0].release or with_role[1].release), *others]


def _metadata(resource: dict[Any, Any], key: str) -> str:
    return str(lookup(resource, ("metadata", key), ""))


def _holds_config(data: dict[Any, Any], key: str) -> bool:
    if not key.lower().endswith((".yaml", ".yml")):
        return False
    return serve.reads_like_config(data[key]) or any(f"\n{role}:" in f"\n{data[key]}" for role in disaggregated.ROLES)


def _read(data: dict[Any, Any], entry: Entry) -> Deployment:
    key, name = entry[1], "/".join(entry)
    located = isinstance(data, LocatedDict)
    source = Source(data[key], data.source, data.marks[key][1]) if isinstance(data, LocatedDict) else Source(data[key])
    try:
        values = single_mapping(read(source))
    except ReadError as error:
        error.place = (error.place or place_of(data, key)) if located else None
        if isinstance(error, TooLarge):  # the other entries could be as slow to refuse
            raise
        return Deployment((), name, unreadable=error)
    if found := disaggregated.deployments([values]):
        return found[0]._replace(name=name)
    return Deployment((Worker(values or {}, place=place_of(data, key)),), name)


def _mounted_entries(container: Container) -> Iterator[Entry]:
    """Follow the config's path through the mounts and the volumes."""
    for mount in container.mounts:
        folder = posixpath.normpath(str(mount.get("mountPath")))
        if container.config != folder and not container.config.startswith(folder.rstrip("/") + "/"):
            continue
        below = container.config[len(folder) :].lstrip("/")
        path = posixpath.normpath(posixpath.join(str(mount.get("subPath", "")), below))
        volumes = [volume for volume in container.volumes if volume.get("name") == mount.get("name")]
        for source in sections_with("configMap", volumes):  # a projected volume has several
            items = items_of(lookup(source, ("configMap", "items")))
            renamed = {str(item.get("path")): str(item.get("key")) for item in items}
            yield str(lookup(source, ("configMap", "name"))), renamed.get(path, path)
