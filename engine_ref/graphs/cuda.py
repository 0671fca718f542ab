"""Real CUDA graphs. All of them share one memory pool, the workspace of the target and the draft alike."""

import gc
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from types import SimpleNamespace

import torch
from cuda.bindings import runtime
from torch import Tensor

from engine_ref.process_group import Collective, ProcessGroup


class GraphChain:
    """One step: a single graph, or several with the collectives that cannot be captured between them."""

    def __init__(self) -> None:
        self.graphs: list[torch.cuda.CUDAGraph] = []
        self.links: list[Callable[[], None]] = []
        self.nodes = 0

    def instantiate(self) -> None:
        for graph in self.graphs:
            graph.instantiate()

    def replay(self) -> None:
        for link in self.links:
            link()


class CudaBackend:
    kind = "CUDA graphs"

    def __init__(self, group: ProcessGroup) -> None:
        self._group = group
        self._device = group.device
        self._stream = torch.cuda.Stream(self._device)  # type: ignore[no-untyped-call]
        self._pool = torch.cuda.graph_pool_handle()

    def capture(self, step: Callable[[], None]) -> GraphChain:
        chain = GraphChain()

        def cut(collective: Collective, *tensors: Tensor) -> None:
            self._end(chain)
            chain.links.append(partial(collective, *map(_unowned, tensors)))
            self._begin(chain)

        cutting = nullcontext() if self._group.capturable else self._group.diverted(cut)
        with torch.cuda.stream(self._stream), cutting, _capture_conditions():
            try:
                self._begin(chain)
                step()
                self._end(chain)
            except BaseException:
                self._recover(chain.graphs[-1])
                raise
        return chain

    def free_bytes(self) -> int:
        return torch.cuda.mem_get_info(self._device)[0]

    def _begin(self, chain: GraphChain) -> None:
        chain.graphs.append(torch.cuda.CUDAGraph(keep_graph=True))  # kept, so that its nodes can be counted
        chain.graphs[-1].capture_begin(pool=self._pool, capture_error_mode="thread_local")

    def _end(self, chain: GraphChain) -> None:
        graph = chain.graphs[-1]
        graph.capture_end()
        chain.nodes += runtime.cudaGraphGetNodes(graph.raw_cuda_graph(), 0)[2]
        chain.links.append(graph.replay)

    def _recover(self, graph: torch.cuda.CUDAGraph) -> None:
        """A capture that the driver gave up on leaves torch's allocator and random generator in capture mode."""
        try:
            graph.capture_end()
        except RuntimeError:
            with suppress(RuntimeError):  # torch may have got as far as doing this itself
                torch._C._cuda_endAllocateToPool(self._device.index, self._pool)
                torch._C._cuda_releasePool(self._device.index, self._pool)
            reset = torch.cuda.CUDAGraph()  # only a capture that succeeds resets the generator
            reset.capture_begin(capture_error_mode="thread_local")
            torch.zeros(1, device=self._device)
            reset.capture_end()
        self._pool = torch.cuda.graph_pool_handle()


def _unowned(tensor: Tensor) -> Tensor:
    """A contiguous tensor by its address alone, as a graph knows it. Owning it would stop the pool from reusing it."""
    layout = {"shape": (tensor.nbytes,), "typestr": "|u1", "data": (tensor.data_ptr(), False), "version": 2}
    memory = torch.as_tensor(SimpleNamespace(__cuda_array_interface__=layout), device=tensor.device)
    return memory.view(tensor.dtype).view(tensor.shape)


@contextmanager
def _capture_conditions() -> Iterator[None]:
    collecting = gc.isenabled()
    gc.disable()  # freeing an older graph in mid-capture would void the capture
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The CUDA Graph is empty")  # two collectives in a row
            yield
    finally:
        if collecting:
            gc.enable()
