"""Time the traffic reader and the size optimiser, and score tuned sizes on fresh traffic.

Usage: python tools/bench_traffic.py
"""

import random
import re
import tempfile
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import cgconfig
from cgconfig.graphs.plan import GraphPlan
from cgconfig.traffic import read_traffic, tune
from cgconfig.traffic.sizes import best_sizes

LIMIT = 256
STEPS = 20_000
CONFIG = f"max_batch_size: {LIMIT}\ncuda_graph_config: {{enable_padding: true, max_batch_size: {LIMIT}}}\n"
LINE = (
    "[01/16/2026-06:20:17] [TRT-LLM] [RANK 0] [I] iter = {0}, global_rank = 0, rank = 0, "
    "currank_total_requests = 12/480, host_step_time = 9.8ms, prev_device_step_time = 9.6ms, "
    "timestamp = 2026-01-16 06:20:17, num_scheduled_requests: {1}, "
    "states = {{'num_ctx_requests': 0, 'num_ctx_tokens': 0, 'num_generation_tokens': {1}}}\n"
)


def bursts(generator: random.Random, largest: int) -> list[int]:
    """Requests arrive in bursts of up to `largest`, and each ends with a chance of 1 in 50 at every step."""
    steps: list[int] = []
    rows = 0
    while len(steps) < STEPS:
        rows = sum(generator.random() > 0.02 for _ in range(rows))
        if not rows or generator.random() < 0.01:
            rows = min(rows + generator.randint(1, largest), LIMIT)
        steps.append(rows)
    return steps


def steady(generator: random.Random, mean: int, spread: float) -> list[int]:
    return [min(max(round(generator.gauss(mean, spread)), 1), LIMIT) for _ in range(STEPS)]


WORKLOADS: dict[str, Callable[[random.Random], list[int]]] = {
    "uniform, 1 to 256": lambda generator: [generator.randint(1, LIMIT) for _ in range(STEPS)],
    "steady, 160 +- 12": lambda generator: steady(generator, 160, 12),
    "steady, 48 +- 6": lambda generator: steady(generator, 48, 6),
    "steady, 3 +- 1": lambda generator: steady(generator, 3, 1),
    "bursts of up to 200": lambda generator: bursts(generator, 200),
    "bursts of up to 6": lambda generator: bursts(generator, 6),
}


def write_log(file: Path, steps: Sequence[int]) -> Path:
    with file.open("w") as stream:
        stream.writelines(LINE.format(number, rows) for number, rows in enumerate(steps))
    return file


def padding(plan: GraphPlan, steps: Sequence[int]) -> float:
    routes = ((plan.route(rows).key, rows) for rows in steps)
    return sum(key.batch_size - rows for key, rows in routes if key) / len(steps)


def score(folder: Path) -> None:
    config = folder / "config.yaml"
    config.write_text(CONFIG)
    print(f"{'padded rows a step, fresh draw':<32}{'default 21':>12}{'tuned 21':>12}{'tuned 11':>12}")
    for name, draw in WORKLOADS.items():
        seen, fresh = read_traffic(write_log(folder / "seen.log", draw(random.Random(1)))), draw(random.Random(2))
        plans = [cgconfig.plan(config), *(tune(config, seen, max_graphs=most).after.plan for most in (21, 11))]
        print(f"{name:<32}" + "".join(f"{padding(plan, fresh):>12.2f}" for plan in plans))


def bare_loop(file: Path) -> None:
    search = re.compile(r"num_scheduled_requests(?::| =) (\d+)").search
    with file.open() as stream:
        for line in stream:
            search(line)


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def time_reading(folder: Path) -> None:
    generator, file = random.Random(0), folder / "long.log"
    for lines in (100_000, 1_000_000):
        write_log(file, [generator.randint(1, LIMIT) for _ in range(lines)])
        tracemalloc.start()
        read_traffic(file)
        print(f"{lines:>9,} lines: {tracemalloc.get_traced_memory()[1] / 2**20:.1f} MiB at the peak")
        tracemalloc.stop()
    rounds = [(cpu_seconds(lambda: bare_loop(file)), cpu_seconds(lambda: read_traffic(file))) for _ in range(5)]
    bare, ours = map(min, zip(*rounds, strict=True))
    print(f"a million lines: {ours:.2f} s, against {bare:.2f} s for a bare loop ({ours / bare:.1f}x)")


def time_choosing() -> None:
    generator = random.Random(0)
    steps = Counter({rows: generator.randint(1, 1000) for rows in range(1, 2049)})
    print(f"64 of 2,048 sizes: {min(cpu_seconds(lambda: best_sizes(steps, 64, [2048])) for _ in range(3)):.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        score(Path(temporary))
        time_reading(Path(temporary))
    time_choosing()
