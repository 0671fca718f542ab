"""The manual's commands, programs and quoted files are the real ones."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cgconfig.helpers import run

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(language):
    """The fenced blocks of a language, each with the file that it says it quotes."""
    pattern = re.compile(rf"^```{language}(?: (\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
    return [pytest.param(*block, id=page.name) for page in PAGES for block in pattern.findall(page.read_text())]


@pytest.fixture(autouse=True)
def at_the_root(monkeypatch):
    monkeypatch.chdir(ROOT)


@pytest.mark.parametrize(("_", "block"), blocks("console"))
def test_a_command_prints_what_is_shown(_, block):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ (?!\|)).*\n)*)", block, re.MULTILINE):
        program, *args = shlex.split(command)
        assert program == "cgconfig"
        pattern = "".join(r"(?:.*\n)*" if line == "..." else re.escape(line) + r"\n" for line in shown.splitlines())
        output = run(*args).output
        assert re.fullmatch(pattern, output), output


@pytest.mark.parametrize(("_", "program"), [block for block in blocks("python") if not block.values[0]])
def test_a_program_runs(_, program):
    exec(program, {"__name__": "__main__"})


@pytest.mark.parametrize(("file", "block"), [block for block in blocks(r"\w+") if block.values[0]])
def test_a_quoted_file_is_current(file, block):
    assert (ROOT / file).read_text() == block


@pytest.mark.parametrize("page", [*PAGES, *sorted((ROOT / "docs/rules").glob("*.md"))], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)", page.read_text()):
        text = (page.parent / target if target else page).read_text()
        headings = [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in re.findall(r"^#+ (.*)", text, re.M)]
        assert not anchor or anchor in headings


@pytest.mark.parametrize(("config", "started"), [("deploy.yaml", True), ("broken.yaml", False)])
def test_the_launcher_starts_only_a_good_config(tmp_path, config, started):
    server = tmp_path / "trtllm-serve"
    server.write_text('#!/bin/sh\necho started "$@"\n')
    server.chmod(0o755)
    command = [sys.executable, "docs/examples/launch.py", "org/model", f"docs/examples/{config}", "--port", "8001"]
    result = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PATH": str(tmp_path)})
    assert (result.stdout.startswith("started org/model"), result.returncode) == (started, int(not started))
