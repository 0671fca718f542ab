"""The ranks of a launch: NCCL with a GPU each, gloo on CPUs or on a shared GPU, and nothing for one rank."""

import atexit
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import torch
import torch.distributed as dist
from torch import Tensor

from engine_ref.watchdog import Watchdog

T = TypeVar("T")
Collective = Callable[..., None]
"""Communicates in place, on the tensors that it is given."""


class RankError(RuntimeError):
    """Another rank failed."""


class ProcessGroup:
    def __init__(self, device_type: str | None = None) -> None:
        self.device = torch.device(device_type or ("cuda" if torch.cuda.is_available() else "cpu"))
        self.ranks_per_device = int(os.environ.get("LOCAL_WORLD_SIZE", 1))
        if self.device.type == "cuda":
            gpus = torch.cuda.device_count()
            if self.device.index is None:
                self.device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)) % gpus)
            self.ranks_per_device = -(-self.ranks_per_device // gpus)
            torch.cuda.set_device(self.device)
        if int(os.environ.get("WORLD_SIZE", 1)) > 1 and not dist.is_initialized():
            own_gpu = self.device.type == "cuda" and self.ranks_per_device == 1
            dist.init_process_group("cpu:gloo,cuda:nccl" if own_gpu else "gloo")
            if not own_gpu:  # NCCL's teardown would wait for every graph that holds its kernels
                atexit.register(lambda: dist.is_initialized() and dist.destroy_process_group())
        self.rank, self.size = (dist.get_rank(), dist.get_world_size()) if dist.is_initialized() else (0, 1)
        self.capturable = self.size == 1 or "nccl" in dist.get_backend()
        """Whether a CUDA graph can hold the collectives."""
        self._watchdog = _start_watchdog() if self.size > 1 else None
        self._diversion: Callable[..., None] | None = None
        self._shared_error: Exception | None = None
        if self.size > 1 and self.capturable:
            self.all_reduce(torch.zeros(1, device=self.device))  # NCCL cannot connect inside a capture

    def all_reduce(self, x: Tensor, /) -> Tensor:
        x = x.contiguous()
        self._communicate(self._sum, x)
        return x

    def all_gather(self, x: Tensor, /) -> Tensor:
        gathered = x.new_zeros((self.size, *x.shape))
        self._communicate(self._gather, gathered, x.contiguous())
        return gathered.flatten(0, 1)

    def reduce_scatter(self, x: Tensor, /) -> Tensor:
        return self.all_reduce(x).chunk(self.size)[self.rank]

    def exchange_numbers(self, numbers: list[int]) -> list[list[int]]:
        """Every rank's numbers, in one all-gather on the host."""
        gathered = torch.empty((self.size, len(numbers)), dtype=torch.int64)
        self._gather(gathered, torch.tensor(numbers))
        return gathered.tolist()

    def exchange(self, value: T) -> list[T]:
        """Every rank's value."""
        values = [value] * self.size
        if self.size > 1:
            self._call(dist.all_gather_object, values, value)
        return values

    @contextmanager
    def diverted(self, receiver: Callable[..., None]) -> Iterator[None]:
        """Hand the model's collectives, each with its tensors, to `receiver` instead of running them."""
        self._diversion = receiver
        try:
            yield
        finally:
            self._diversion = None

    @contextmanager
    def together(self) -> Iterator[None]:
        """Work without collectives that fails on all ranks if it fails on one. The group stays usable."""
        try:
            yield
        except Exception as error:
            self.exchange(self._describe(error))
            self._shared_error = error if self.size > 1 else None
            raise
        if causes := [cause for cause in self.exchange("") if cause]:
            self._shared_error = RankError(causes[0])
            raise self._shared_error

    @contextmanager
    def watching(self) -> Iterator[None]:
        """Work with collectives. If a rank raises or dies in it, the others say so and exit."""
        if self._watchdog is None:
            yield
            return
        self._watchdog.active = True
        try:
            yield
        except Exception as error:
            if error is not self._shared_error:
                self._watchdog.announce(self._describe(error))
            raise
        finally:
            self._watchdog.active = False

    def _describe(self, error: Exception) -> str:
        return f"rank {self.rank} raised {type(error).__name__}: {error}"

    def _communicate(self, collective: Collective, *tensors: Tensor) -> None:
        if self._diversion:
            self._diversion(collective, *tensors)
        else:
            collective(*tensors)

    def _sum(self, x: Tensor) -> None:
        self._call(dist.all_reduce, x)

    def _gather(self, gathered: Tensor, x: Tensor) -> None:
        self._call(dist.all_gather, list(gathered.unbind()), x)

    def _call(self, function: Callable[..., Any], *arguments: Any) -> None:
        try:
            function(*arguments)
        except RuntimeError:
            if self._watchdog:
                self._watchdog.lost_contact()
            raise


@cache
def _start_watchdog() -> Watchdog:
    return Watchdog(dist.distributed_c10d._get_default_store(), dist.get_rank(), dist.get_world_size())
