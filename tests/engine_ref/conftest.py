import json
import shutil

import pytest
import torch

from engine_ref.graphs.runner import GraphRunner
from tests.engine_ref import checkpoints
from tests.engine_ref.ranks import Ranks
from tests.engine_ref.serving import Setup

torch.set_num_threads(1)


@pytest.fixture(autouse=True)
def capture_allowed(monkeypatch):
    """A failed capture is remembered by the process, and must not reach the next test."""
    monkeypatch.setattr(GraphRunner, "capture_failure", None)


@pytest.fixture(scope="session")
def setups(tmp_path_factory):
    """A tiny target and a speculative_config for each strategy, written on first use."""
    root = tmp_path_factory.mktemp("checkpoints")
    target = checkpoints.write_target(root / "llama")

    def draft_target():
        draft = shutil.copytree(target, root / "first-layer")
        (draft / "config.json").write_text(json.dumps(checkpoints.tiny_config("llama", num_hidden_layers=1)))
        return Setup.of(target, "Draft_Target", speculative_model=str(draft))

    def eagle3():
        model, head = checkpoints.write_eagle3(root / "eagle3")
        return Setup.of(model, "Eagle3", speculative_model=str(head))

    makers = {
        "vanilla": lambda: Setup(target, None),
        "sa": lambda: Setup.of(target, "SA"),
        "draft_target": draft_target,
        "mtp_eagle": lambda: Setup.of(checkpoints.write_mtp(root / "mtp"), "MTP"),
        "mtp_vanilla": lambda: Setup.of(checkpoints.write_mtp(root / "mtp3", 3), "MTP", use_mtp_vanilla=True),
        "eagle3": eagle3,
    }

    class Setups(dict):
        def __missing__(self, name):
            return self.setdefault(name, makers[name]())

    return Setups()


@pytest.fixture(scope="session")
def rank_pools():
    pools = {}
    yield lambda size: pools.get(size) or pools.setdefault(size, Ranks(size))
    for pool in pools.values():
        pool.close()


@pytest.fixture(params=[2, 4])
def ranks(request, rank_pools):
    return rank_pools(request.param)
