import pytest
import torch

from engine_ref.graphs.cpu import CpuBackend
from engine_ref.process_group import ProcessGroup


def record(step):
    return CpuBackend(ProcessGroup("cpu")).capture(step)


def test_a_recording_rereads_tensors_and_freezes_host_values():
    given, result, host = torch.zeros(3), torch.zeros(2), {"scale": 2}
    graph = record(lambda: result.copy_((given * host["scale"]).sort().values[1:]))
    given.copy_(torch.tensor([3.0, 1.0, 2.0]))
    host["scale"] = 100
    graph.replay()
    assert result.tolist() == [4, 6]


@pytest.mark.parametrize(
    "read",
    [torch.Tensor.item, torch.Tensor.tolist, torch.Tensor.numpy, torch.nonzero, bool, int, lambda _: torch.tensor([1])],
)
def test_a_recording_refuses_to_wait_for_the_host(read):
    given = torch.ones(1)
    with pytest.raises(RuntimeError, match="host"):
        record(lambda: read(given))
