"""The forms of file that hold engine configs.

A form is a module with `MARKERS`, words of which a file's text must hold one, and `deployments(documents)`, which
returns None for a file of another form.
"""

from itertools import accumulate
from typing import Any

from cgconfig import limits
from cgconfig.sources.deployment import Deployment
from cgconfig.sources.forms import disaggregated, kubernetes, srt_slurm, unread
from cgconfig.sources.plain import require_few_values, size_of
from cgconfig.sources.yaml_reader import TooLarge

FORMS = (kubernetes, srt_slurm, disaggregated, unread)
_WORKER_OVERHEAD = 100  # the defaults that every worker is given


def deployments_in(documents: list[Any]) -> list[Deployment] | None:
    """None if the documents are of none of the wrapping forms."""
    for form in FORMS:
        found: list[Deployment] | None = form.deployments(documents)
        if found is not None:
            _require_within_limits(found)
            return found
    return None


def _require_within_limits(deployments: list[Deployment]) -> None:
    if any(len(deployment.workers) > limits.WORKERS_IN_A_DEPLOYMENT for deployment in deployments):
        raise TooLarge(f"a deployment has more than {limits.WORKERS_IN_A_DEPLOYMENT} kinds of worker", "Split it.")
    workers = [worker for deployment in deployments for worker in deployment.workers]
    if len(workers) > 3:  # fewer cannot reach the limit
        for total in accumulate(size_of(worker.values) + _WORKER_OVERHEAD for worker in workers):
            require_few_values(total)
