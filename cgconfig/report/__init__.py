"""Reports and plans as text, JSON and annotations."""

from importlib import import_module

from cgconfig.findings import Report

FORMATS = ("text", "concise", "json", "sarif", "github")


def render(report: Report, format: str) -> str:
    """Each format is the module of that name. Text may hold colour codes, which click drops off a terminal."""
    text: str = import_module(f"{__name__}.{format}").render(report)
    return text
