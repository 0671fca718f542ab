"""Check TensorRT-LLM serve configs and plan their CUDA graphs, without a GPU."""

from cgconfig.api import plan, plans, resolve, validate
from cgconfig.findings import ConfigError, Finding, Report, Severity, Stage, UsageError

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
