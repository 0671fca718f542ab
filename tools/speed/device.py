"""Clocks for the GPU, its ceilings, and the attention kernels on their own."""

import time
from collections import Counter
from collections.abc import Callable
from statistics import median

import torch
from torch.profiler import DeviceType, ProfilerActivity, profile

from engine_ref.kernels import TokenBatch, select_kernels
from engine_ref.kernels.fused.attention import paged_attention
from speed.shapes import Ceilings

Work = Callable[[], object]


def wall_ms(work: Work, repeats: int = 3) -> float:
    """The median time of `work`, which must have been warmed up."""
    times = []
    for _ in range(repeats):
        torch.cuda.synchronize()
        started = time.perf_counter()
        work()
        torch.cuda.synchronize()
        times.append(1000 * (time.perf_counter() - started))
    return median(times)


def replay_ms(work: Work, calls: int) -> float:
    """The time of one call, from a graph of several."""
    work()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for _ in range(calls):
            work()
    return wall_ms(graph.replay, 5) / calls


def measure_ceilings() -> Ceilings:
    source = torch.randn(2**30, dtype=torch.bfloat16, device="cuda")
    target, matrix = torch.empty_like(source), source[: 8192**2].view(8192, 8192)
    copy_ms = wall_ms(lambda: [target.copy_(source) for _ in range(20)]) / 20
    return Ceilings(2 * source.nbytes / copy_ms, 2 * 8192**3 / replay_ms(lambda: matrix @ matrix, 10))


def attention_ms(context: int = 8192, layers: int = 32) -> tuple[float, float]:
    """One row's 2D and 3D launch at the 8B shape. Each layer has its own KV, so none of it is in the L2 cache."""
    kernels = select_kernels("cuda")
    kernels.reserve(heads=32, kv_heads=8, head_dim=128)
    with torch.device("cuda"):
        caches = torch.randn(layers, 2, context // 32, 32, 8, 128, dtype=torch.bfloat16)
        q, length = torch.randn(1, 32, 128, dtype=torch.bfloat16), torch.tensor([context])
        batch = TokenBatch(length - 1, length - 1, torch.randperm(context // 32)[None], length)

    def timed(workspace: torch.Tensor | None) -> float:
        return replay_ms(lambda: [paged_attention(q, batch, kv, 128**-0.5, workspace) for kv in caches], 8) / layers

    return timed(None), timed(kernels.workspace)


def kernel_profile(work: Work, calls: int) -> list[tuple[str, float, float]]:
    """(kind of kernel, launches, microseconds) for each call.

    Kernels overlap, so each is charged from the end of the one before: the times add up, and include any idling.
    """
    with profile(activities=[ProfilerActivity.CUDA], acc_events=True) as profiler:
        for _ in range(calls):
            work()
        torch.cuda.synchronize()
    events = [event for event in profiler.events() or () if event.device_type == DeviceType.CUDA]
    launches: Counter[str] = Counter()
    times: Counter[str] = Counter()
    clock = min(event.time_range.start for event in events)
    for event in sorted(events, key=lambda event: event.time_range.end):
        kind = event.name[1:] if event.name.startswith("_") else "cuBLAS" if _is_cublas(event.name) else "torch"
        launches[kind] += 1
        times[kind] += event.time_range.end - clock
        clock = event.time_range.end
    return [(kind, launches[kind] / calls, total / calls) for kind, total in times.most_common()]


def _is_cublas(kernel: str) -> bool:
    return any(mark in kernel for mark in ("nvjet", "gemm", "gemv", "cublas", "cutlass"))
