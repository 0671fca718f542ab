"""One config, written in each of the ways that people write it."""

import json

import yaml


def as_yaml(value, flow=False):
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, default_flow_style=flow, allow_unicode=True)


def as_json(value):
    """None where YAML, which is what reads a JSON file too, would read something else, as it does `1e-07`."""
    text = json.dumps(value)
    return text if repr(yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))) == repr(value) else None


def reordered(choose, value):
    if isinstance(value, dict):
        return {key: reordered(choose, value[key]) for key in choose.shuffled(value)}
    return [reordered(choose, item) for item in value] if isinstance(value, list) else value


class _Block(str):
    """Text that is written as a block, as the files in a ConfigMap are."""


class _Dumper(getattr(yaml, "CSafeDumper", yaml.SafeDumper)):
    pass


_Dumper.add_representer(_Block, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", str(text), "|"))


def in_manifests(config):
    """In a ConfigMap that a pod, or a service of Dynamo, mounts. Their command lines have no other flags."""

    def resource(kind, name, **content):
        return {"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, **content}

    container = {
        "name": "worker",
        "command": ["trtllm-serve", "--config", "/etc/engine/deploy.yaml"],
        "volumeMounts": [{"name": "settings", "mountPath": "/etc/engine"}],
    }
    volumes = [{"name": "settings", "configMap": {"name": "engine"}}]
    services = {"worker": {"extraPodSpec": {"mainContainer": container, "volumes": volumes}}}
    users = [
        resource("Pod", "server", spec={"containers": [container], "volumes": volumes}),
        resource("DynamoGraphDeployment", "server", spec={"services": services}),
    ]
    config_map = resource("ConfigMap", "engine", data={"deploy.yaml": _Block(as_yaml(config))})
    return [resource("List", "all", items=[config_map, user]) for user in users]


def in_recipes(config):
    """As the one worker of an srt-slurm recipe, by the path above the config."""
    serves = {"frontend": {"type": "trtllm_serve"}}
    first = serves | {"backend": {"type": "trtllm", "trtllm_config": {"aggregated": config}}}
    second = serves | {"schema": 2, "engine": "trtllm", "roles": {"agg": {"args": config}}}
    with_a_variant = {"base": second, "override_renamed": {"name": "other"}}
    return [("backend.trtllm_config.aggregated", first), ("roles.agg.args", second), ("roles.agg.args", with_a_variant)]


def wrapped(config):
    return [*in_manifests(config), *(recipe for _, recipe in in_recipes(config))]
