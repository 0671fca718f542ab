"""Files that wrap an engine config in a way that we do not read. Their keys are no misspellings of ours."""

from typing import Any

from cgconfig.sources.deployment import Deployment, NotOurs

MARKERS = ()
_TELLTALE_KEYS = {
    "trt_llm": "a Truss config",
    "workflow": "a workflow",
    "llm_api_args": "a benchmark recipe",
    "worker_config": "a benchmark recipe",
}


def deployments(documents: list[Any]) -> list[Deployment] | None:
    for key, form in _TELLTALE_KEYS.items():
        if documents and isinstance(documents[0], dict) and isinstance(documents[0].get(key), dict):
            raise NotOurs(f"{form}, which is not read")
    return None
