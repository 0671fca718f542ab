"""What a check returns."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, NamedTuple

from cgconfig.keypaths import KeyPath
from cgconfig.wording import printable


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


class Stage(StrEnum):
    """When the real engine would have failed, or shown the effect."""

    ARGUMENTS = "arguments"
    STARTUP = "startup"
    CAPTURE = "capture"
    SERVING = "serving"


class Label(NamedTuple):
    """A place to underline: a line of the file or, where `line` is None, a flag. Secrets in `text` are masked."""

    line: int | None
    column: int
    length: int
    text: str
    remark: str = ""


class Edit(NamedTuple):
    """One step of a fix, on the key that starts at `line` and `column`. Paths start at the engine config's root."""

    source: KeyPath
    target: KeyPath | None
    """Where the key ends up: `source` to stay, None to be removed."""
    value: tuple[Any, ...] = ()
    """The new value as the only item, or empty to keep the value."""
    line: int = 0
    column: int = 0


class Finding(NamedTuple):
    rule: str
    severity: Severity
    stage: Stage
    message: str
    help: str = ""
    path: str = ""
    file: str | None = None
    line: int | None = None
    column: int | None = None
    labels: tuple[Label, ...] = ()
    fix: tuple[Edit, ...] = ()

    @property
    def location(self) -> str:
        where = f"{self.file}:{self.line}:{self.column}" if self.line else self.file or self.path or "config"
        return f"./{where}" if where.lstrip().startswith("::") else where  # a CI runner obeys a line that starts so

    def __str__(self) -> str:
        return printable(f"{self.location}: {self.severity}[{self.rule}] {self.message}")


class Checked(NamedTuple):
    file: str | None
    name: str
    release: str | None


class Skipped(NamedTuple):
    file: str | None
    reason: str


class UsageError(ValueError):
    """The call or the settings are wrong, rather than the config."""


class ConfigError(ValueError):
    """The config has errors."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = tuple(findings)
        super().__init__(self.findings)

    def __str__(self) -> str:
        return "\n".join(f"{finding}\n  help: {printable(finding.help)}" for finding in self.findings)


class Report(NamedTuple):
    findings: tuple[Finding, ...] = ()
    checked: tuple[Checked, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    unchecked: tuple[tuple[str, str], ...] = ()
    """Errors that hardly any config lets us rule out, each with the fact that it needs."""

    @property
    def errors(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity is Severity.ERROR)

    @property
    def ok(self) -> bool:
        return not self.errors

    def __bool__(self) -> bool:
        return self.ok

    def raise_for_errors(self) -> None:
        if errors := self.errors:
            raise ConfigError(errors)


def combine(reports: Iterable[Report]) -> Report:
    parts = list(reports)
    return Report(
        tuple(finding for part in parts for finding in part.findings),
        tuple(checked for part in parts for checked in part.checked),
        tuple(skipped for part in parts for skipped in part.skipped),
        tuple(sorted({unchecked for part in parts for unchecked in part.unchecked})),
    )
