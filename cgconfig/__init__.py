"""Check TensorRT-LLM serve configs and plan their CUDA graphs, without a GPU."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cgconfig.findings import ConfigError, Finding, Report, Severity, Stage, UsageError

if TYPE_CHECKING:
    from cgconfig.api import plan, plans, resolve, validate
else:

    def __getattr__(name: str) -> Any:
        """The functions load at first use, so that each command imports only what it needs."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module("cgconfig.api"), name)
        return globals()[name]


__all__ = [
    "ConfigError",
    "Finding",
    "Report",
    "Severity",
    "Stage",
    "UsageError",
    "plan",
    "plans",
    "resolve",
    "validate",
]
