import random

import pytest
import yaml

from cgconfig.traffic import assess, tune
from tests.cgconfig.traffic.samples import read_text

engine_ref = pytest.importorskip("engine_ref", exc_type=ImportError)

CONFIG = {
    "max_batch_size": 24,
    "max_seq_len": 32,
    "print_iter_log": True,
    "cuda_graph_config": {"enable_padding": True, "max_batch_size": 16},
}


def serve_bursts(model, config, seed):
    llm, generator = engine_ref.LLM(model, config), random.Random(seed)
    for _ in range(12):
        for _ in range(generator.choice([3, 5, 10, 11, 18])):
            llm.submit([1, 2], engine_ref.SamplingParams(max_tokens=generator.choice([6, 6, 6, 8]), ignore_eos=True))
        for _ in range(generator.randint(6, 9)):
            llm.step()
    while llm.busy:
        llm.step()
    return llm.stats


def test_the_log_predicts_the_engine_and_tuning_pads_less(tmp_path, capsys):
    from tests.engine_ref.checkpoints import write_target

    model, config = write_target(tmp_path / "model"), tmp_path / "config.yaml"
    config.write_text(yaml.safe_dump(CONFIG))
    stats = serve_bursts(model, config, seed=1)
    traffic = read_text(tmp_path, capsys.readouterr().err)
    usage = assess(config, traffic, engine="reference")
    assert stats.steps_replayed and stats.steps_eager
    assert (usage.replayed, usage.eager, usage.padding_rows) == (
        stats.steps_replayed,
        stats.steps_eager,
        stats.padding_rows,
    )

    before = serve_bursts(model, config, seed=2)
    tune(config, traffic, engine="reference").write()
    after = serve_bursts(model, config, seed=2)
    assert after.padding_rows < before.padding_rows
    assert (after.steps_eager, after.graphs_captured) == (0, before.graphs_captured)
