"""One file or mapping, from its text to its report."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from cgconfig.findings import Checked, Finding, Report, Skipped
from cgconfig.hits import Hit
from cgconfig.judging.options import Options
from cgconfig.judging.placing import Placer
from cgconfig.judging.settings import NO_SETTINGS, Settings
from cgconfig.judging.suppression import Suppressions
from cgconfig.judging.verdict import Judge, Verdict
from cgconfig.sources.deployment import Deployment, NotOurs
from cgconfig.sources.forms import FORMS, deployments_in, disaggregated, serve
from cgconfig.sources.located import Source
from cgconfig.sources.placeholders import is_template
from cgconfig.sources.plain import plain_copy
from cgconfig.sources.yaml_reader import ReadError, decode, read, single_mapping
from cgconfig.wording import show

_UNRELATED = "not a TensorRT-LLM config"
_MARKERS = tuple(marker for form in FORMS for marker in form.MARKERS)


class Outcome(NamedTuple):
    report: Report
    verdicts: tuple[Verdict, ...] = ()
    settings: Settings = NO_SETTINGS
    source: Source | None = None


def check_mapping(mapping: Mapping[Any, Any], options: Options) -> Outcome:
    try:
        deployments = _deployments([plain_copy(mapping)], options, named=True)
    except NotOurs as reason:
        return _skipped(None, str(reason))
    except ReadError as error:
        return _refused(None, None, error)
    return _judged(None, None, deployments, options, NO_SETTINGS)


def check_bytes(
    data: bytes, file: str, options: Options, settings: Settings, named: bool = True, keep_source: bool = False
) -> Outcome:
    """A file that is not `named`, but was found, is checked only if it holds a config."""
    try:
        text = decode(data)
    except ReadError as error:
        # Enough to see whether the keys are ours, in any encoding that keeps ASCII's byte values.
        if named or _is_ours(data[:65536].replace(b"\0", b"").decode("ascii", "ignore")):
            return _refused(file, None, error)
        return _skipped(file, error.message)
    if not named and not any(marker in text for marker in _MARKERS) and not serve.is_worth_parsing(text):
        return _skipped(file, _UNRELATED)
    source = Source(text)
    try:
        deployments = _deployments(read(source), options, named)
    except NotOurs as reason:
        return _skipped(file, str(reason))
    except ReadError as error:
        if not source.documents and is_template(text):
            return _skipped(file, "an unrendered template")
        if named or source.documents or _is_ours(text):
            return _refused(file, source, error)
        return _skipped(file, _UNRELATED)
    outcome = _judged(file, source, deployments, options, settings)
    if keep_source:  # for the editor, which needs the parsed documents
        return outcome._replace(source=source)
    source.release()
    return outcome


def _is_ours(text: str) -> bool:
    """For text that cannot be parsed."""
    return serve.reads_like_config(text) or serve.has_telltale_key(text)


def _deployments(documents: list[Any], options: Options, named: bool) -> list[Deployment]:
    if options.kind and named:
        return [(disaggregated if options.kind == "disagg" else serve).deployment(single_mapping(documents))]
    if (found := deployments_in(documents)) is not None:
        return found
    if not named and not any(isinstance(document, dict) and serve.has_serve_keys(document) for document in documents):
        raise NotOurs(_UNRELATED)
    return [serve.deployment(single_mapping(documents))]


def _skipped(file: str | None, reason: str) -> Outcome:
    return Outcome(Report(skipped=(Skipped(file, reason),)))


def _refused(file: str | None, source: Source | None, error: ReadError) -> Outcome:
    return Outcome(Report((_read_finding(Placer(file, source), error),), (Checked(file, "", None),)))


def _read_finding(placer: Placer, error: ReadError) -> Finding:
    return placer.at(Hit(error.rule, error.message, error.help), [(error.place, "")] if error.place else [])


def _judged(
    file: str | None, source: Source | None, deployments: list[Deployment], options: Options, settings: Settings
) -> Outcome:
    placer = Placer(file, source)
    suppressions = Suppressions(None if options.isolated else source, settings.ignore)
    judge = Judge(options, settings, placer, suppressions)
    verdicts = tuple(judge.verdict(deployment) for deployment in deployments if not deployment.unreadable)
    unreadable = {deployment.unreadable: deployment.name for deployment in deployments if deployment.unreadable}
    findings = [finding for verdict in verdicts for finding in verdict.findings]
    findings += [_read_finding(placer, error) for error in unreadable]
    if source:
        findings += [finding for finding in _duplicate_keys(source, placer) if not suppressions.silence(finding)]
    if source and not unreadable:  # a comment in an unreadable config has had no chance to be used
        findings += [placer.at(hit, [(place, "")]) for hit, place in suppressions.unused()]
    checked = tuple(
        Checked(file, worker_name(verdict.deployment, worker.name), verdict.release.label)
        for verdict in verdicts
        for worker in verdict.deployment.workers
    ) + tuple(Checked(file, name, None) for name in unreadable.values())
    unchecked = {
        entry
        for verdict in verdicts
        for judged in verdict.workers
        for entry in judged.unchecked
        if entry[0] not in settings.ignore
    }
    return Outcome(Report(_once_each(findings), checked, (), tuple(sorted(unchecked))), verdicts, settings)


def worker_name(deployment: Deployment, worker: str) -> str:
    return "/".join(filter(None, (deployment.name, worker)))


def _duplicate_keys(source: Source, placer: Placer) -> Iterator[Finding]:
    for part in (source, *source.inner):
        for path, later, earlier in part.duplicates[:100]:
            message = f"{show(path[-1])} is written twice, and only the last value counts"
            hit = Hit("duplicate-key", message, "Keep one of the two.", (path,), "warning")
            yield placer.at(hit, [(later, ""), (earlier, "this one is dropped")])


def _once_each(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    """Roles and variants share lines, and so causes."""
    causes: dict[Any, Finding] = {}
    for finding in findings:
        place = (finding.line, finding.column) if finding.labels and finding.line else finding.path
        causes.setdefault((finding.rule, finding.message, place), finding)
    return tuple(sorted(causes.values(), key=lambda finding: (finding.line or 0, finding.column or 0)))
