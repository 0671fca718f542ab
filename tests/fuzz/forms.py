"""One config, written in each of the ways that people write it."""

import json

import yaml

_DUMPER = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def as_yaml(value, flow=False):
    return yaml.dump(value, Dumper=_DUMPER, sort_keys=False, default_flow_style=flow, allow_unicode=True)


def as_json(value):
    """None where YAML, which is what reads a JSON file too, would read something else, as it does `1e-07`."""
    text = json.dumps(value)
    return text if repr(yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))) == repr(value) else None


def reordered(choose, value):
    if isinstance(value, dict):
        return {key: reordered(choose, value[key]) for key in choose.shuffled(value)}
    return [reordered(choose, item) for item in value] if isinstance(value, list) else value


class _Block(str):
    pass


class _ManifestDumper(_DUMPER):
    pass


_ManifestDumper.add_representer(_Block, lambda dumper, text: dumper.represent_scalar(_TEXT, str(text), "|"))
_TEXT = "tag:yaml.org,2002:str"


def in_config_map(config):
    """Mounted by a pod, which is what marks any text as a config. Its command line has no other flags."""
    container = {
        "name": "worker",
        "command": ["trtllm-serve", "--config", "/etc/engine/deploy.yaml"],
        "volumeMounts": [{"name": "settings", "mountPath": "/etc/engine"}],
    }
    pod = {"containers": [container], "volumes": [{"name": "settings", "configMap": {"name": "engine"}}]}
    data = {"deploy.yaml": _Block(as_yaml(config))}
    resources = [
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "engine"}, "data": data},
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "server"}, "spec": pod},
    ]
    return yaml.dump_all(resources, Dumper=_ManifestDumper, sort_keys=False, allow_unicode=True)


def in_recipes(config):
    """As the one worker of an srt-slurm recipe of either schema, each with the path above the config."""
    serves = {"frontend": {"type": "trtllm_serve"}}
    first = serves | {"backend": {"type": "trtllm", "trtllm_config": {"aggregated": config}}}
    second = serves | {"schema": 2, "engine": "trtllm", "roles": {"agg": {"args": config}}}
    return [(as_yaml(first), "backend.trtllm_config.aggregated"), (as_yaml(second), "roles.agg.args")]
