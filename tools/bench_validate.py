"""Time `cgconfig validate` beside check-jsonschema and python-jsonschema, both on our own schema.

    python tools/bench_validate.py CONFIGS [REPOSITORY]

CONFIGS is a folder of plain serve configs, which are copied in turn to make 1,000 files. REPOSITORY is a tree of
configs in any form. Commands are timed as whole processes, by CPU time, as medians of interleaved runs.
"""

import argparse
import compileall
import itertools
import json
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import yaml
from jsonschema import Draft202012Validator

import cgconfig

ROOT = Path(__file__).resolve().parent.parent
SCHEMA = ROOT / "schemas" / "trtllm-serve-config.schema.json"
BIN = Path(sys.executable).parent
OURS = [str(BIN / "cgconfig"), "validate"]
PEER = [str(BIN / "check-jsonschema"), "--schemafile", str(SCHEMA)]
FLOOR = [sys.executable, "-c", "import click, yaml, pydantic_core"]


def process_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    finished = subprocess.run(command, capture_output=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    if finished.returncode > 1 or b"Traceback" in finished.stderr:
        sys.exit(f"{command[0]} failed: {finished.stderr.decode()[-500:]}")
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def call_seconds(function: Callable[[], object], calls: int) -> float:
    start = time.process_time()
    for _ in range(calls):
        function()
    return (time.process_time() - start) / calls


def compare(title: str, ours: Callable[[], float], other: Callable[[], float], rounds: int) -> None:
    ours()  # fills the caches of bytecode and files
    mine, theirs = map(statistics.median, zip(*((ours(), other()) for _ in range(rounds)), strict=True))
    print(f"{title:62} {mine * 1000:9.2f} ms {theirs * 1000:10.2f} ms {theirs / mine:7.3f}x", flush=True)


def compare_commands(title: str, ours: list[str], other: list[str], rounds: int) -> None:
    compare(title, lambda: process_seconds(ours), lambda: process_seconds(other), rounds)


def key_count(value: object) -> int:
    return sum(1 + key_count(item) for item in value.values()) if isinstance(value, dict) else 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("configs", type=Path)
    parser.add_argument("repository", type=Path, nargs="?")
    arguments = parser.parse_args()
    compileall.compile_dir(Path(cgconfig.__file__).parent, quiet=1)  # as an install does
    originals = sorted(arguments.configs.glob("*.yaml"))
    typical = min(originals, key=lambda file: abs(key_count(yaml.safe_load(file.read_text())) - 30))
    mapping = yaml.safe_load(typical.read_text())
    print(f"{'':62} {'cgconfig':>12} {'the other':>13} {'ratio':>8}")
    with tempfile.TemporaryDirectory() as folder:
        files = [str(shutil.copy(f, f"{folder}/{n}.yaml")) for n, f in zip(range(1000), itertools.cycle(originals))]
        compare_commands("one file, against the three imports alone", [*OURS, str(typical)], FLOOR, 201)
        compare_commands("one file, against check-jsonschema", [*OURS, str(typical)], [*PEER, str(typical)], 9)
        compare_commands("1,000 files, against check-jsonschema", [*OURS, *files], [*PEER, *files], 3)
        if arguments.repository:
            title = "the repository, against check-jsonschema on 200 plain files"
            compare_commands(title, [*OURS, str(arguments.repository)], [*PEER, *files[:200]], 3)
    peer = Draft202012Validator(json.loads(SCHEMA.read_text()))
    compare(
        f"a mapping of {key_count(mapping)} keys in process, against python-jsonschema",
        lambda: call_seconds(lambda: cgconfig.validate(mapping), 200),
        lambda: call_seconds(lambda: list(peer.iter_errors(mapping)), 20),
        7,
    )


if __name__ == "__main__":
    main()
