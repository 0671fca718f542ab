"""The Python API. It prints nothing, changes no input, and may be called from several threads."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from cgconfig.findings import ConfigError, Finding, Report, Severity, Stage, UsageError, combine
from cgconfig.judging.files import Outcome, check_bytes, check_mapping
from cgconfig.judging.options import Model, Options, make_options
from cgconfig.judging.paths import inputs
from cgconfig.wording import names

if TYPE_CHECKING:
    from cgconfig.graphs.plan import GraphPlan

ConfigSource = Mapping[str, Any] | str | os.PathLike[str]


def validate(
    source: ConfigSource,
    args: Sequence[str] | None = None,
    release: str | None = None,
    kind: str | None = None,
    model: Model | None = None,
    gpu: str | None = None,
    engine: str = "trtllm",
    *,
    facts: Mapping[str, Any] | None = None,
    isolated: bool = False,
) -> Report:
    """Check a mapping, a file or a directory.

    `args` are the flags of trtllm-serve: None if they are unknown, [] if there are none. `model` is a checkpoint's
    folder or the content of its config.json. `facts` states more, such as {"launch.gpus": 8}. `isolated` disregards
    settings files and ignore comments.

    Bad content is a finding. A path that cannot be read raises OSError, and a bad option UsageError.
    """
    options = make_options(args, release, kind, model, gpu, engine, facts, isolated)
    reports = [outcome.report for outcome in _outcomes(source, options)]
    return with_config(reports[0] if len(reports) == 1 else combine(reports))


def resolve(
    source: ConfigSource,
    args: Sequence[str] | None = None,
    release: str | None = None,
    kind: str | None = None,
    model: Model | None = None,
    gpu: str | None = None,
    engine: str = "trtllm",
    *,
    facts: Mapping[str, Any] | None = None,
    isolated: bool = False,
) -> dict[str, Any]:
    """The config with flags merged, defaults filled and overrides applied. Raises ConfigError on argument errors."""
    from cgconfig.judging.resolved import resolve_outcome

    options = make_options(args, release, kind, model, gpu, engine, facts, isolated)
    outcome = one_outcome(source, options)
    if errors := [error for error in outcome.report.errors if error.stage is Stage.ARGUMENTS]:
        raise ConfigError(errors)
    return resolve_outcome(outcome, options)


def plans(source: ConfigSource, *args: Any, **options: Any) -> "list[GraphPlan]":
    """The graph plan of every worker in a file. Takes the options of `validate`."""
    from cgconfig.judging.planned import plans_of

    return plans_of(one_outcome(source, make_options(*args, **options)))


def plan(
    source: ConfigSource,
    args: Sequence[str] | None = None,
    release: str | None = None,
    kind: str | None = None,
    model: Model | None = None,
    gpu: str | None = None,
    engine: str = "trtllm",
    *,
    facts: Mapping[str, Any] | None = None,
    isolated: bool = False,
    worker: str | None = None,
) -> "GraphPlan":
    """The graphs of the worker that decodes, or of the one named. Raises ConfigError if they cannot be planned."""
    return choose_plan(plans(source, args, release, kind, model, gpu, engine, facts, isolated), worker)


def choose_plan(found: "list[GraphPlan]", worker: str | None) -> "GraphPlan":
    if worker is None:
        chosen = [plan for plan in found if plan.role != "prefill"] or found
    else:
        chosen = [plan for plan in found if worker in (plan.name, plan.name.rpartition("/")[2])]
    if len(found) == 1 and not chosen:
        raise UsageError(f"there is no worker {worker!r}: the file has just one, so leave the name out")
    if len(chosen) != 1:
        raise UsageError(f"name one worker: {names([plan.name for plan in found], 'or', most=20)}")
    return chosen[0]


def with_config(report: Report) -> Report:
    """Finding no config is never a success."""
    if report.checked:
        return report
    file, reason = report.skipped[0] if len(report.skipped) == 1 else (None, "")
    message = "no TensorRT-LLM config was found" + f": this is {reason}" * bool(reason)
    help = "Name a serve config, a disaggregated file, an srt-slurm recipe or a file with a ConfigMap."
    return report._replace(findings=(Finding("no-config", Severity.ERROR, Stage.ARGUMENTS, message, help, file=file),))


def one_outcome(source: ConfigSource, options: Options) -> Outcome:
    if isinstance(source, str | os.PathLike) and os.path.isdir(source):
        raise UsageError(f"{os.fspath(source)} is a directory: name one file")
    outcome = _outcomes(source, options)[0]
    return outcome._replace(report=with_config(outcome.report))


def _outcomes(source: ConfigSource, options: Options) -> list[Outcome]:
    if isinstance(source, Mapping):
        return [check_mapping(source, options)]
    if not isinstance(source, str | os.PathLike):
        raise UsageError(f"the source must be a mapping or a path, not {type(source).__name__}")
    found = inputs([os.fspath(source)], options.isolated)
    return [check_bytes(item.read(), item.file, options, item.settings, item.named) for item in found]
