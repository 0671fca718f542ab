"""ConfigMaps, joined to the workers that mount them."""

import posixpath
from collections.abc import Iterator
from typing import Any

from cgconfig.keypaths import lookup
from cgconfig.releases import release_of_image
from cgconfig.sources.command_line import parse_command
from cgconfig.sources.deployment import Deployment, NotOurs, Worker
from cgconfig.sources.forms import disaggregated, serve
from cgconfig.sources.forms.pods import Container, containers
from cgconfig.sources.forms.stated import items_of
from cgconfig.sources.located import LocatedDict, Source, place_of
from cgconfig.sources.placeholders import is_template
from cgconfig.sources.yaml_reader import ReadError, read, single_mapping

MARKERS = ("ConfigMap", "DynamoGraphDeployment")

Entry = tuple[str, str]  # a ConfigMap's name, and a key of its data


def deployments(documents: list[Any]) -> list[Deployment] | None:
    resources = [item for item in items_of(documents) if "apiVersion" in item and "kind" in item]
    if not resources:
        return None
    resources += [
        item for resource in resources if resource["kind"] == "List" for item in items_of(resource.get("items"))
    ]
    data = {
        (_name(resource), key): resource["data"]
        for resource in resources
        if resource.get("kind") == "ConfigMap" and isinstance(resource.get("data"), dict)
        for key, text in resource["data"].items()
        if isinstance(key, str) and isinstance(text, str) and not is_template(text)
    }
    parsed: dict[Entry, Deployment] = {}
    found = []
    for resource in resources:
        workers, images = [], []
        for container in containers(resource):
            if (entry := _mounted_entry(container)) not in data:
                continue
            if entry not in parsed:
                parsed[entry] = _read(data[entry], entry)
            if parsed[entry].router:
                found.append(parsed[entry]._replace(release=release_of_image(container.image)))
                continue
            worker = parsed[entry].workers[0]
            workers.append(worker._replace(name=container.name, args=container.args, facts=container.facts))
            images.append(container.image)
        if workers:
            found.append(
                Deployment(
                    tuple(workers), _name(resource), release=next(filter(None, map(release_of_image, images)), None)
                )
            )
    found += [
        _read(data[entry], entry) for entry in data if entry not in parsed and _holds_config(data[entry], entry[1])
    ]
    if not found:
        raise NotOurs("a Kubernetes file that holds no engine config")
    return found


def _name(resource: dict[Any, Any]) -> str:
    return str(lookup(resource, ("metadata", "name"), ""))


def _holds_config(data: dict[Any, Any], key: str) -> bool:
    if not key.lower().endswith((".yaml", ".yml")):
        return False
    return serve.reads_like_config(data[key]) or any(f"\n{role}:" in f"\n{data[key]}" for role in disaggregated.ROLES)


def _read(data: dict[Any, Any], entry: Entry) -> Deployment:
    key = entry[1]
    located = isinstance(data, LocatedDict)
    source = Source(data[key], data.source, data.marks[key][1]) if isinstance(data, LocatedDict) else Source(data[key])
    try:
        values = single_mapping(read(source))
    except ReadError as error:
        error.place = (error.place or place_of(data, key)) if located else None
        raise
    name = "/".join(entry)
    if found := disaggregated.deployments([values]):
        return found[0]._replace(name=name)
    return Deployment((Worker(values or {}, place=place_of(data, key)),), name)


def _mounted_entry(container: Container) -> Entry:
    """Follow the config flag through the mounts and the volumes."""
    config = parse_command(container.args).config
    if config is None:
        return "", ""
    config = posixpath.normpath(posixpath.join(container.working_folder, config))
    return next(_entries_at(config, container), ("", ""))


def _entries_at(config: str, container: Container) -> Iterator[Entry]:
    for mount in container.mounts:
        folder = posixpath.normpath(str(mount.get("mountPath")))
        if config != folder and not config.startswith(folder.rstrip("/") + "/"):
            continue
        path = posixpath.normpath(posixpath.join(str(mount.get("subPath", "")), config[len(folder) :].lstrip("/")))
        for volume in container.volumes:
            if volume.get("name") == mount.get("name") and isinstance(config_map := volume.get("configMap"), dict):
                renamed = {str(item.get("path")): str(item.get("key")) for item in items_of(config_map.get("items"))}
                yield str(config_map.get("name")), renamed.get(path, path)
