"""The forms of file that hold engine configs.

A form is a module with `MARKERS`, words of which a file's text must hold one, and `deployments(documents)`, which
returns None for a file of another form.
"""

from typing import Any

from cgconfig.sources.deployment import Deployment
from cgconfig.sources.forms import disaggregated, kubernetes, srt_slurm

FORMS = (kubernetes, srt_slurm, disaggregated)


def deployments_in(documents: list[Any]) -> list[Deployment] | None:
    """None if the documents are of none of the wrapping forms."""
    for form in FORMS:
        found: list[Deployment] | None = form.deployments(documents)
        if found is not None:
            return found
    return None
