"""Triton's kernels run natively on a GPU. Elsewhere they run in its interpreter, whose bfloat16 is wrong."""

import os

import pytest
import torch

from engine_ref.kernels import Kernels

ON_GPU = torch.cuda.is_available()
if not ON_GPU:
    os.environ["TRITON_INTERPRET"] = "1"  # read when triton is first imported


@pytest.fixture(autouse=True)
def device():
    torch.manual_seed(0)
    with torch.device("cuda" if ON_GPU else "cpu") as device:
        yield device


@pytest.fixture(params=[torch.float32, torch.bfloat16] if ON_GPU else [torch.float32], ids=str)
def dtype(request):
    return request.param


@pytest.fixture
def assert_close(dtype):
    """Compares with the plain kernels' float32 result."""
    tolerance = 2e-5 if dtype == torch.float32 else 3e-2
    return lambda actual, wanted: torch.testing.assert_close(actual.float(), wanted, atol=tolerance, rtol=tolerance)


@pytest.fixture
def plain(device):
    return Kernels(device)


@pytest.fixture
def fused(device):
    pytest.importorskip("triton")
    from engine_ref.kernels.fused import TritonKernels

    return TritonKernels(device)


@pytest.fixture(params=["plain", "fused"])
def kernels(request):
    return request.getfixturevalue(request.param)
