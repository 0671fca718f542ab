"""The deep profile: seeded chunks of the properties until the targets are met, and then the finite checks."""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import count
from pathlib import Path

import click

from tests.fuzz import witnesses

HERE = Path(__file__).parent
FINITE = [HERE / f"test_{name}.py" for name in ("sampling_variants", "deletion", "witnesses", "worked_examples")]


class Totals:
    def __init__(self):
        self.tally, self.fingerprints = defaultdict(Counter), set()

    def run(self, record, seed, arguments):
        """A part that has passed leaves its tally in `record`, and is not run again."""
        if not record.exists():
            unfinished = record.with_suffix(".unfinished")
            variables = {"FUZZ_CHUNK": str(seed), "FUZZ_TALLY": str(unfinished), "OMP_NUM_THREADS": "1"}
            if subprocess.run(
                [sys.executable, "-m", "pytest", "-q", *arguments], env=os.environ | variables
            ).returncode:
                raise click.ClickException(f"{record.stem} failed, with the seed {seed}")
            unfinished.rename(record)
        part = json.loads(record.read_text())
        self.fingerprints.update(part["fingerprints"])
        for test, counts in part["tally"].items():
            self.tally[test].update(counts)

    def of(self, what):
        return sum(counts[what] for counts in self.tally.values())

    def __str__(self):
        configs, distinct, starts = self.of("configs"), len(self.fingerprints), self.of("engine starts")
        return f"{configs:,} configs ({distinct:,} distinct), {starts:,} engine starts"


@click.command(help=__doc__, context_settings={"show_default": True})
@click.option("--configs", default=1_000_000, help="Run until this many distinct configs have been judged.")
@click.option("--engine-starts", default=1_000, help="And until the engine has started this often.")
@click.option("--seed", default=1, help="The first chunk's seed.")
@click.option("--resume", type=click.Path(path_type=Path), help="Keep finished chunks in this folder, and skip them.")
@click.option("--pin", is_flag=True, help="Only add the examples of new rules to witnesses.jsonl.")
def main(configs, engine_starts, seed, resume, pin):
    with tempfile.TemporaryDirectory() as scratch:
        if pin:
            click.echo(f"{witnesses.pin_new(Path(scratch, 'deploy.yaml'))} examples pinned")
            return
        folder, totals = resume or Path(scratch), Totals()
        folder.mkdir(parents=True, exist_ok=True)
        for chunk in count(seed):
            if len(totals.fingerprints) >= configs and totals.of("engine starts") >= engine_starts:
                break
            totals.run(folder / f"chunk-{chunk}.json", chunk, [HERE, *(f"--ignore={path}" for path in FINITE)])
            click.echo(f"chunk {chunk}: {totals}")
        totals.run(folder / "finite.json", seed, FINITE)
    for test, counts in totals.tally.items():
        click.echo(f"{test}: {', '.join(f'{number:,} {what}' for what, number in counts.items())}")
    click.echo(f"In all: {totals}")


if __name__ == "__main__":
    main(prog_name="tools/fuzz")
