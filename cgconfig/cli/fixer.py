"""What `validate --fix` and `--diff` do with each file, and where their output goes."""

import shutil
import sys

from cgconfig import limits
from cgconfig.editing.draft import Draft
from cgconfig.editing.fixing import Fixed, fix_draft
from cgconfig.editing.saving import save
from cgconfig.findings import Report
from cgconfig.judging.options import Options
from cgconfig.judging.paths import STDIN, Input
from cgconfig.report.diff import render_diff
from cgconfig.report.terminal import echo, echo_problem
from cgconfig.wording import count, printable


class Fixer:
    def __init__(self, options: Options, preview: bool, format: str) -> None:
        self._options, self._preview = options, preview
        self._for_programs = format not in ("text", "concise")
        self.takes_stdout = preview and not self._for_programs
        """Whether standard output holds a diff or a fixed config, so that the report must go elsewhere."""
        self.failed = False
        self._changed: list[tuple[int, int]] = []  # each changed file's errors, before and after

    def check(self, item: Input) -> Report:
        """The report on the file as it is left."""
        fixed = fix_draft(Draft(item.read(), item.file, self._options, item.settings, item.named))
        try:
            self._deliver(item.file, fixed)
        except BrokenPipeError:
            raise
        except OSError as error:
            echo_problem(error)
            self.failed = True
            return fixed.explained(fixed.before)
        if fixed.changed:
            self._changed.append((len(fixed.before.outcome.report.errors), len(fixed.after.outcome.report.errors)))
        return fixed.explained(fixed.before if self._preview else fixed.after)

    def summary(self) -> str:
        if not self._changed:
            return "--fix would change nothing." if self._preview else "Changed nothing."
        files, cleared = count(len(self._changed), "file"), sum(before - after for before, after in self._changed)
        return f"{'--fix would change' if self._preview else 'Changed'} {files}, clearing {count(cleared, 'error')}."

    def _deliver(self, file: str, fixed: Fixed) -> None:
        if self._preview:
            if fixed.changed:
                echo(render_diff(file, fixed.before.source, fixed.after.source), to_stderr=self._for_programs)
        elif file == STDIN:
            self.takes_stdout = True
            sys.stdout.buffer.write(fixed.data)
            if len(fixed.data) > limits.FILE_BYTES:  # only its start was read, and a filter must lose nothing
                shutil.copyfileobj(sys.stdin.buffer, sys.stdout.buffer)
            sys.stdout.buffer.flush()
        elif fixed.changed:
            save(file, fixed.before.data, fixed.data)
            echo(printable(f"Fixed {file}"), to_stderr=True)
