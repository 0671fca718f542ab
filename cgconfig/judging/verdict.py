"""A deployment, judged for the release that is pinned or, failing that, for the one that suits it."""

from collections.abc import Iterator
from typing import NamedTuple

from cgconfig.findings import Finding, Severity
from cgconfig.hits import Hit
from cgconfig.judging.options import Options
from cgconfig.judging.placing import Placer
from cgconfig.judging.settings import Settings
from cgconfig.judging.suppression import Suppressions
from cgconfig.judging.worker import Judged, judge_worker, steps
from cgconfig.releases import Release, newest_first
from cgconfig.rules.run import Run
from cgconfig.rules.scope import PairScope
from cgconfig.sources.deployment import Deployment
from cgconfig.wording import names


class Verdict(NamedTuple):
    deployment: Deployment
    release: Release
    workers: list[Judged]
    findings: list[Finding]


class _Attempt(NamedTuple):
    release: Release
    workers: list[Judged]
    errors: list[Finding]
    advice: list[tuple[Hit, list[Judged]]]
    unknown_keys: int


class Judge:
    """Judges the deployments of one file."""

    def __init__(self, options: Options, settings: Settings, placer: Placer, suppressions: Suppressions) -> None:
        self.options, self.settings, self.placer, self.suppressions = options, settings, placer, suppressions

    def verdict(self, deployment: Deployment) -> Verdict:
        pinned = self.options.release or self.settings.release or deployment.release
        attempts = []
        for release in [pinned] if pinned else newest_first():
            attempts.append(self._attempt(deployment, release))
            if not attempts[-1].errors:
                chosen, refusals = attempts[-1], list(_refusals(attempts[:-1]))
                break
        else:
            chosen = min(attempts, key=lambda attempt: attempt.unknown_keys)
            refusals = chosen.errors
        advice = self._audible(chosen.advice)
        if not pinned:  # advice that is safe to follow on one release may change the meaning on another
            advice = [finding._replace(fix=()) if finding.fix else finding for finding in advice]
        blamed = {finding.path for finding in refusals}
        advice = [finding for finding in advice if finding.path not in blamed or finding.rule in _NEVER_FOLLOW_ON]
        return Verdict(deployment, chosen.release, chosen.workers, refusals + advice)

    def _attempt(self, deployment: Deployment, release: Release) -> _Attempt:
        workers = [judge_worker(worker, release, self.options, self.settings) for worker in deployment.workers]
        hits = [(hit, [judged] * len(hit.at)) for judged in workers for hit in judged.hits]
        unknown_keys = sum(judged.unknown_keys for judged in workers)
        if deployment.router:
            router = judge_worker(deployment.router, release, self.options, self.settings)
            # The router's pass covers every key in the file, and knows the router's keys when it suggests one.
            hits = [(hit, [router] * len(hit.at)) for hit in router.hits] + [
                (hit, owners) for hit, owners in hits if hit.rule not in _FIELD_RULES
            ]
            unknown_keys = router.unknown_keys
        if len(workers) > 1:
            hits += self._pair_hits(workers, release)
        errors = self._audible([entry for entry in hits if entry[0].severity == "error"])
        return _Attempt(
            release, workers, errors, [entry for entry in hits if entry[0].severity != "error"], unknown_keys
        )

    def _pair_hits(self, workers: list[Judged], release: Release) -> Iterator[tuple[Hit, list[Judged]]]:
        described = [judged for judged in workers if not judged.scope["launch.routed_only"]]
        for prefill in (judged for judged in described if judged.scope["launch.role"] == "prefill"):
            for decode in (judged for judged in described if judged.scope["launch.role"] == "decode"):
                run = Run(PairScope(prefill.scope, decode.scope))
                for hit in run.through(steps("pair", release, self.options, self.settings)).hits:
                    owners = [prefill if path[:1] == ("prefill",) else decode for path in hit.at]
                    yield hit._replace(at=tuple(path[1:] for path in hit.at)), owners

    def _audible(self, hits: list[tuple[Hit, list[Judged]]]) -> list[Finding]:
        findings = (self.placer.within(hit, owners) for hit, owners in hits)
        return [finding for finding in findings if not self.suppressions.silence(finding)]


_FIELD_RULES = {"unknown-key", "retired-key", "missing-key", "invalid-value", "retired-value"}
_NEVER_FOLLOW_ON = {"flag-and-file-disagree"}


def _refusals(newer: list[_Attempt]) -> Iterator[Finding]:
    """What newer releases refuse, as one warning for each cause."""
    causes: dict[tuple[str, str, int], tuple[Finding, list[str]]] = {}
    for attempt in newer:
        seen: dict[tuple[str, str], int] = {}
        for finding in attempt.errors:
            seen[finding.rule, finding.path] = nth = seen.get((finding.rule, finding.path), 0) + 1
            causes.setdefault((finding.rule, finding.path, nth), (finding, []))[1].insert(0, attempt.release.name)
    for finding, releases in causes.values():
        message = f"{names(releases)} would refuse this: {finding.message}"
        yield finding._replace(severity=Severity.WARNING, message=message, fix=())
