"""The CPU's stand-in for a CUDA graph: a tape of the step's operations.

It is no faster than an eager step. It freezes host values and refuses host reads as a CUDA graph does, so that
capture bugs show without a GPU.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode

from engine_ref.process_group import Collective, ProcessGroup

HOST_READS = {"item", "tolist", "numpy", "__bool__", "__int__", "__float__", "__index__"}
HOST_DEPENDENT_OPS = {"_local_scalar_dense", "lift_fresh", "nonzero", "masked_select", "_unique2", "equal"}


@dataclass(frozen=True, slots=True)
class Register:
    """A tensor that the tape itself computes."""

    tape: object
    index: int


@dataclass(slots=True)
class Node:
    function: Callable[..., Any]
    args: list[Any]
    kwargs: dict[str, Any]
    results: list[tuple[int, int]]
    """Pairs of a result's place and its register."""
    last_uses: list[int] = field(default_factory=list)


class Recording:
    def __init__(self, tape: list[Node]) -> None:
        self._tape = tape
        self.nodes = len(tape)

    def instantiate(self) -> None:
        """Nothing to do: a tape runs as it is."""

    def replay(self) -> None:
        registers: dict[int, Tensor] = {}

        def load(value: Any) -> Any:
            if type(value) is Register:
                return registers[value.index]
            return [load(item) for item in value] if type(value) is list else value

        for node in self._tape:
            result = node.function(*load(node.args), **{name: load(value) for name, value in node.kwargs.items()})
            for place, index in node.results:
                registers[index] = result if isinstance(result, Tensor) else result[place]
            for index in node.last_uses:
                del registers[index]


class _Recorder(TorchDispatchMode):
    def __init__(self) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.tape: list[Node] = []
        self.last_user: dict[int, int] = {}
        self._identity = object()

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # nothing is compiled here, and guarding against the compiler would import it

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if (name := func.overloadpacket.__name__) in HOST_DEPENDENT_OPS:
            raise RuntimeError(f"{name} needs the host, which a graph cannot wait for")
        result = func(*args, **(kwargs or {}))
        self._append(func, args, kwargs or {}, result)
        return result

    def add_collective(self, collective: Collective, *tensors: Tensor) -> None:
        self._append(collective, tensors, {}, None)

    def _append(self, function: Callable[..., Any], args: Any, kwargs: dict[str, Any], result: Any) -> None:
        node = Node(function, self._refer(args), {name: self._refer(value) for name, value in kwargs.items()}, [])
        for place, tensor in enumerate(result if isinstance(result, list | tuple) else [result]):
            if isinstance(tensor, Tensor) and not any(tensor is given for given in (*args, *kwargs.values())):
                index = len(self.last_user)
                # A mark on the tensor, unlike a table of tensors, keeps no intermediate result alive.
                tensor.__dict__["register"] = Register(self._identity, index)
                self.last_user[index] = len(self.tape)
                node.results.append((place, index))
        self.tape.append(node)

    def _refer(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [self._refer(item) for item in value]
        register = value.__dict__.get("register") if isinstance(value, Tensor) else None
        if register is None or register.tape is not self._identity:
            return value
        self.last_user[register.index] = len(self.tape)
        return register


class _RefuseHostReads(TorchFunctionMode):
    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func.__name__ in HOST_READS:
            raise RuntimeError(f"{func.__name__} reads a tensor on the host, which a graph cannot do")
        return func(*args, **(kwargs or {}))


class CpuBackend:
    kind = "CPU recordings"

    def __init__(self, group: ProcessGroup) -> None:
        self._group = group

    def capture(self, step: Callable[[], None]) -> Recording:
        recorder = _Recorder()
        with torch.inference_mode(), self._group.diverted(recorder.add_collective), _RefuseHostReads(), recorder:
            step()
        for index, user in recorder.last_user.items():
            recorder.tape[user].last_uses.append(index)
        return Recording(recorder.tape)

    def free_bytes(self) -> None:
        return None
