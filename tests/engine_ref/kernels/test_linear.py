import subprocess
import sys

import pytest
import torch

from engine_ref.kernels import Norm, select_kernels

linear = pytest.importorskip("engine_ref.kernels.fused.linear")
needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.mark.parametrize(
    ("tokens", "outputs", "inputs", "parts"),
    [
        (1, 48, 64, ""),
        (3, 50, 600, "bias"),
        (8, 44, 1024, "gated"),
        (5, 64, 1100, "residual"),
        (13, 40, 96, "bias gated residual"),
        (32, 20, 1100, "residual"),
        pytest.param(17, 4096, 2048, "residual", marks=needs_gpu),
        pytest.param(32, 6144, 2048, "gated", marks=needs_gpu),
        pytest.param(4, 6144, 4096, "bias", marks=needs_gpu),
        (70, 40, 96, "gated"),
        (70, 40, 96, "residual"),
    ],
)
def test_linear_matches_plain(plain, fused, device, dtype, assert_close, tokens, outputs, inputs, parts):
    gated = "gated" in parts
    operands = {
        "x": torch.randn(tokens, inputs),
        "weight": torch.randn(outputs, inputs) / inputs**0.5,
        "bias": torch.randn(outputs),
        "residual": torch.randn(tokens, outputs // 2 if gated else outputs),
    }

    def arguments(precision):
        used = {name: value for name, value in operands.items() if name in f"x weight {parts}".split()}
        used = dict.fromkeys(operands) | {name: x.to(dtype).to(precision, copy=True) for name, x in used.items()}
        return used | {"gated": gated}

    wanted = plain.linear(**arguments(torch.float32))
    assert_close(fused.linear(**arguments(dtype)), wanted)
    if tokens <= linear.MAX_TOKENS and device.type == "cpu":  # the interface streams only on a GPU
        assert_close(linear.streaming_linear(**arguments(dtype)), wanted)


@pytest.mark.parametrize("size", [24, 2100])
def test_norm_and_gate_match_plain(plain, fused, dtype, assert_close, size):
    x, gain = (3 * torch.randn(6, size)).to(dtype)[::2], torch.randn(size).to(dtype)
    assert_close(fused.norm(x, Norm(gain, 0.1)), plain.norm(x.float(), Norm(gain.float(), 0.1)))
    assert_close(fused.gate(x), plain.gate(x.float()))


def test_selection(device):
    assert select_kernels(device).name == ("triton" if device.type == "cuda" else "torch")
    assert select_kernels(device, "torch").name == "torch"
    with pytest.raises(ValueError, match="need a CUDA device"):
        select_kernels("cpu", "triton")
    with pytest.raises(ValueError, match="choose torch or triton"):
        select_kernels(device, "cutlass")


FIRST_USE_IN_A_CAPTURE = """
import torch
from engine_ref.kernels import select_kernels
kernels, x = select_kernels("cuda"), torch.ones(64, 64, dtype=torch.bfloat16, device="cuda")
with torch.cuda.graph(graph := torch.cuda.CUDAGraph()):
    y = kernels.linear(x, x, x[0]) + kernels.linear(x, x)
graph.replay()
assert (y == 129).all()
"""


@needs_gpu
def test_a_process_can_capture_its_first_large_product():
    subprocess.run([sys.executable, "-c", FIRST_USE_IN_A_CAPTURE], check=True, timeout=120)
