"""The one worker that traffic is held against."""

from typing import NamedTuple

from cgconfig.api import choose_plan
from cgconfig.graphs.plan import GraphPlan
from cgconfig.judging.files import Outcome
from cgconfig.judging.planned import plans_of
from cgconfig.judging.verdict import Verdict
from cgconfig.judging.worker import Judged


class Subject(NamedTuple):
    number: int
    """Its place among the file's workers."""
    plan: GraphPlan
    judged: Judged
    verdict: Verdict


def choose_subject(outcome: Outcome, worker: str | None) -> Subject:
    plans = plans_of(outcome)
    chosen = choose_plan(plans, worker)
    number = next(number for number, plan in enumerate(plans) if plan is chosen)
    workers = [(judged, verdict) for verdict in outcome.verdicts for judged in verdict.workers]
    return Subject(number, chosen, *workers[number])
