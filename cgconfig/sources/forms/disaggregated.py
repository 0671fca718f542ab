"""The file of `trtllm-serve disaggregated`: a router, and two roles that inherit its worker keys."""

from typing import Any

from cgconfig import catalog
from cgconfig.sources.deployment import Deployment, Worker
from cgconfig.sources.located import adopt, copy_of, discard, place_of
from cgconfig.sources.placeholders import is_placeholder

ROLES = {"context_servers": "prefill", "generation_servers": "decode"}
MARKERS = tuple(ROLES)
ROUTING_KEYS = {"num_instances", "urls", "router", "internal_request_auth_key", "model", "backend"}


def deployments(documents: list[Any]) -> list[Deployment] | None:
    if len(documents) == 1 and isinstance(documents[0], dict) and not ROLES.keys().isdisjoint(documents[0]):
        return [deployment(documents[0])]
    return None


def deployment(values: dict[Any, Any] | None) -> Deployment:
    values = values or {}
    inherited = copy_of(values)
    for key in catalog.load("general")["router_keys"]:
        discard(inherited, key)
    workers = tuple(_worker(values, inherited, key) for key in ROLES)
    return Deployment(workers, router=Worker(values, root_model="DisaggConfig", facts={"launch.inherited": inherited}))


def _worker(top: dict[Any, Any], inherited: dict[Any, Any], key: str) -> Worker:
    block = top.get(key)
    written, templated = isinstance(block, dict), is_placeholder(block)
    own = block if isinstance(block, dict) else {}
    values = {} if templated else copy_of(inherited)
    for name, value in own.items():
        adopt(values, name, value, own, name)
    # Workers at given addresses are usually started apart, so what they would inherit says nothing of them.
    settings = own if "urls" in own else values
    routed_only = not written or own.get("num_instances") == 0 or ROUTING_KEYS.issuperset(settings)
    return Worker(
        values,
        name=key,
        root_model="DisaggServerBlock",
        prefix=(key,) if written else (),
        place=place_of(top, key),
        args=[],
        # No flag reaches a role's block, but its workers may be started apart, with flags that we do not see.
        facts={
            "launch.role": ROLES[key],
            "launch.routed_only": routed_only and not templated,
            "launch.flags_known": False,
            "launch.templated": templated,
        },
        inherited=frozenset(inherited.keys() - own.keys()),
    )
