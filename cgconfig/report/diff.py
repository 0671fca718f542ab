"""A unified diff that is safe to print: secrets are masked, and control characters spelled out."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from click import style

from cgconfig.sources.located import Source
from cgconfig.sources.secrets import masked_line
from cgconfig.wording import printable

_CONTEXT = 2


def render_diff(file: str, old: Source, new: Source) -> str:
    before, after = (source.lines[: -1 if source.lines[-1] == "" else None] for source in (old, new))
    lines = [style(printable(f"{mark} {file}"), bold=True) for mark in ("---", "+++")]
    for hunk in SequenceMatcher(None, before, after).get_grouped_opcodes(_CONTEXT):
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = hunk[0], hunk[-1]
        heading = f"@@ -{old_start + 1},{old_end - old_start} +{new_start + 1},{new_end - new_start} @@"
        lines.append(style(heading, fg="cyan"))
        for kind, old_first, old_last, new_first, new_last in hunk:
            if kind == "equal":
                lines += [f" {line}" for line in _shown(old, old_first, old_last)]
            else:
                lines += [style(f"-{line}", fg="red") for line in _shown(old, old_first, old_last)]
                lines += [style(f"+{line}", fg="green") for line in _shown(new, new_first, new_last)]
    return "\n".join(lines)


def _shown(source: Source, first: int, last: int) -> Iterator[str]:
    return (printable(masked_line(source, number)) for number in range(first, last))
