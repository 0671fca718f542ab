"""The shape of every record in specs/."""

from typing import Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, model_validator

from cgconfig.findings import Severity, Stage, UsageError
from cgconfig.keypaths import dotted

# Upstream interleaves checks and overrides. A record sees what the records of earlier phases, and those above it in
# its own, have made of the config. Overrides that only a checkpoint can decide come last, in `model`, so that naming
# one reverses no finding.
PHASES = ("input", "sections", "speculation", "variants", "arguments", "startup", "loading", "running", "model")

Scalar = str | bool | int | float | None
Checked = TypeVar("Checked")


class SpecError(UsageError):
    pass


def check(kind: type[Checked], data: Any, where: str) -> Checked:
    try:
        return TypeAdapter(kind).validate_python(data)
    except ValidationError as error:
        problems = [f"{dotted(problem['loc']) or 'the record'}: {problem['msg']}" for problem in error.errors()[:5]]
        raise SpecError(f"{where}: {'; '.join(problems)}") from None


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class Released(Strict):
    since: str | None = None
    until: str | None = None

    def is_in(self, release: str, releases: list[str]) -> bool:
        for bound in (self.since, self.until):
            if bound is not None and bound not in releases:
                raise SpecError(f"unknown release {bound!r}: choose from {', '.join(releases)}")
        first, last = releases.index(self.since or releases[0]), releases.index(self.until or releases[-1])
        return first <= releases.index(release) <= last


class Candidates(Strict):
    flags_beat_file_from: int


class ReleaseRecord(Strict):
    name: str
    read_from: str
    flags_beat_file: bool
    candidates: Candidates | None = None


class FieldRecord(Released):
    type: str | None = None
    like: str | None = None
    values: list[Any] | None = None
    keys: list[str] | None = None
    default: Any = None
    required: bool | None = None
    ge: int | float | None = None
    gt: int | float | None = None
    le: int | float | None = None
    lt: int | float | None = None
    finite: bool | None = None
    strict: bool | None = None
    min_length: int | None = None
    tuple_length: int | None = None
    pattern: str | None = None
    looks_like: str | None = None
    any_case: bool | None = None
    by_index: bool | None = None
    values_checked_by_rule: bool | None = None
    tag: str | None = None
    default_tag: str | None = None
    tag_if_set: dict[str, list[str]] | None = None
    discard: Literal["always", "unless_mapping"] | None = None
    inherited: bool | None = None
    deprecated: bool | None = None
    telemetry: Literal[False] | list[str] | None = None
    doc: str | None = None
    only_candidates: bool | None = None
    up_to: dict[str, "FieldRecord"] = {}


class ModelRecord(Released):
    extends: str | None = None
    open: bool = False
    fields: dict[str, FieldRecord]


class FlagRecord(Released):
    names: list[str]
    takes: Literal["text", "int", "float", "nothing", "config", "assignment", "json"] = "text"
    choices: list[str] | None = None
    value: bool | None = None
    sets: str | None = None
    removes: str | None = None
    refuses: list[str] | None = None
    roles: dict[str, str] | None = None


class FactRecord(Strict):
    doc: str
    default: Any = None
    needs: str | None = None
    keys: list[str] | None = None
    type: Literal["int", "str", "bool", "list"] = "int"


class TermRecord(Strict):
    condition: str | None = Field(None, alias="is")
    value: str | None = None


class FixRecord(Strict):
    when: str | None = None
    to: str | None = None
    value: Scalar = None
    remove: bool = False


class RetiredRecord(Strict):
    key: str
    value: str | None = None
    now: str | None = None
    help: str | None = None
    wrapper: bool = False
    fix: list[FixRecord] | None = None


class RuleRecord(Released):
    """A rule, an override, or both. Its `cases` have been expanded by the time it is checked."""

    id: str = Field(pattern=r"^[a-z][a-z0-9]*(-[a-z0-9]+)*$")
    severity: Severity | None = None
    stage: Stage = Stage.ARGUMENTS
    phase: Literal[PHASES] | None = None  # type: ignore[valid-type]
    about: Literal["worker", "router", "pair"] = "worker"
    engine: Literal["trtllm", "reference"] | None = None
    candidates: bool = True
    builtin: bool = False
    unchecked: Literal["note", "summary"] = "note"
    each: str | None = None
    when: str | None = None
    at: list[str] = Field([""], min_length=1)
    message: str | None = None
    help: str = ""
    fix: list[FixRecord] | None = None
    set: dict[str, Scalar] = {}
    invalidates: list[str] = []
    base: dict[Any, Any] = {}
    trips: dict[Any, Any] | None = None
    passes: dict[Any, Any] | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if (self.severity is None) != (self.message is None):
            raise ValueError("a rule has both a severity and a message")
        if self.severity is None and not self.set:
            raise ValueError("a record needs a severity and a message, or something to set")
        if not (self.when or self.each or self.builtin):
            raise ValueError("a record needs a condition under `when`")
        return self
