"""The YAML files below a directory."""

import os
from collections.abc import Iterator

_TOOL_FOLDERS = {".git", ".hg", ".svn", "node_modules", "site-packages"}


def yaml_files(root: str) -> Iterator[str]:
    """In a fixed order. Links to directories are not followed, and what git ignores is left alone."""
    ignored = _ignored_by_git(root) if _is_in_repository(root) else set()
    for folder, subfolders, files in os.walk(root):
        if folder != root and (".git" in subfolders or ".git" in files):
            ignored |= _ignored_by_git(folder)
        kept = (name for name in subfolders if name not in _TOOL_FOLDERS and os.path.join(folder, name) not in ignored)
        subfolders[:] = sorted(kept)
        for name in sorted(files):
            path = os.path.join(folder, name)
            if name.lower().endswith((".yaml", ".yml")) and path not in ignored and os.path.isfile(path):
                yield path.removeprefix("./") if root in (".", "./") else path


def _is_in_repository(folder: str) -> bool:
    folder = os.path.abspath(folder)
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return False
        folder = os.path.dirname(folder)
    return True


def _ignored_by_git(folder: str) -> set[str]:
    import subprocess

    # A repository's own config could otherwise name a program for git to run.
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-zoi", "--exclude-standard", "--directory"]
    try:
        listing = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL, check=False).stdout
    except OSError:
        return set()
    return {os.path.join(folder, os.path.normpath(name)) for name in os.fsdecode(listing).split("\0") if name}
