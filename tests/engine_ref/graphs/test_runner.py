import pytest
import torch

from cgconfig.graphs.variants import Variant
from engine_ref import SamplingParams
from engine_ref.rows import Step
from tests.engine_ref.serving import SAMPLED, STRATEGIES, greedy, greedy_tokens, serve, tokens_of, traffic

ON_DEMAND = {"capture": "on_demand", "kernels": "torch"}
PREFETCH = ON_DEMAND | {"prefetch": True}
POLICIES = {
    "on demand": {"capture": "on_demand"},
    "prefetch": PREFETCH,
    "constant eviction": PREFETCH | {"warmup_steps": 0, "max_graph_nodes": 1},
}


def break_decoding(llm, when, monkeypatch):
    """Read a tensor on the host in mid-step, which fails a real capture on any device."""
    decode = llm.executor.strategy.decode

    def reading(step):
        decode(step)
        if when(step):
            llm.executor.strategy.table.lengths.sum().item()

    monkeypatch.setattr(llm.executor.strategy, "decode", reading)


@pytest.mark.parametrize("policy", POLICIES)
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_policy_gives_the_greedy_tokens(setups, strategy, policy):
    llm = setups[strategy].start(POLICIES[policy])
    assert llm.stats.graphs_captured == 0
    assert serve(llm, traffic(2.5)) == greedy_tokens(setups[strategy].model, traffic(2.5))
    assert llm.stats.steps_replayed
    assert policy != "constant eviction" or llm.stats.graphs_evicted == llm.stats.graphs_captured - 1 > 2


@pytest.mark.parametrize("strategy", ["vanilla", "mtp_eagle"])
def test_every_policy_gives_the_same_sampled_tokens(setups, strategy):
    engines = [setups[strategy].start(options | {"seed": 1}) for options in ({}, *POLICIES.values())]
    expected, *others = (serve(llm, traffic(2, **SAMPLED)) for llm in engines)
    assert others == [expected] * 3


def test_a_key_warms_up_twice_and_old_buckets_stay(setups):
    llm = setups["vanilla"].start(ON_DEMAND)
    for _ in range(2):  # two rows of different lengths, through buckets of 1, 2 and 4 pages
        llm.generate([[1], [2, 3]], SamplingParams(max_tokens=30))
        assert (llm.stats.graphs_captured, llm.stats.graphs_held, llm.stats.steps_eager) == (3, 3, 6)


def test_prefetch_leaves_no_eager_step_at_a_boundary(setups):
    llm = setups["vanilla"].start(PREFETCH)
    outputs = llm.generate([[1]], SamplingParams(max_tokens=32))
    assert tokens_of(outputs) == [greedy(setups["vanilla"].model, [1], 32)]
    assert (llm.stats.graphs_captured, llm.stats.graphs_prefetched, llm.stats.steps_eager) == (3, 2, 2)


@torch.inference_mode()
def test_prefetch_touches_no_kv_or_request(setups):
    llm = setups["mtp_eagle"].start(PREFETCH | {"warmup_steps": 1})
    llm.submit([1, 2, 3], SamplingParams(max_tokens=80))
    while not llm.stats.steps_replayed:
        llm.step()
    strategy, runner = llm.executor.strategy, llm.executor.runner
    state = [strategy.target.cache, *strategy.caches, strategy.table.tokens[1:], strategy.table.lengths]
    before, prefetched = [tensor.clone() for tensor in state], llm.stats.graphs_prefetched
    held = max(step for pages in (1, 2, 4, 8) if (step := Step(1, Variant.GREEDY, 3, pages)) in runner.cache)
    for _ in range(2):
        runner.prefetch(held, tokens=8 * held.pages, final_tokens=80)
    assert llm.stats.graphs_prefetched == prefetched + 1
    assert all(map(torch.equal, before, state))


def test_prefetch_waits_for_free_memory(setups, monkeypatch, caplog):
    llm = setups["vanilla"].start(PREFETCH)
    for free_mib, rows, prefetched in (511, 1, 0), (512, 2, 2):
        monkeypatch.setattr(llm.executor.runner._backend, "free_bytes", lambda mib=free_mib: mib * 2**20)
        llm.generate([[1]] * rows, SamplingParams(max_tokens=32))
        assert llm.stats.graphs_prefetched == prefetched
    assert caplog.text.count("Prefetch is skipped") == 1


def test_a_failed_capture_turns_capture_off_for_the_process(setups, monkeypatch, caplog):
    setup, requests = setups["mtp_eagle"], traffic(**SAMPLED, seed=2)
    expected = serve(setup.start(), requests)
    llm = setup.start(ON_DEMAND | {"warmup_steps": 0})
    break_decoding(llm, lambda _: llm.stats.graphs_captured, monkeypatch)
    assert serve(llm, requests) == expected
    assert (llm.stats.graphs_captured, llm.stats.graphs_held) == (1, 0)
    assert caplog.text.count("A graph capture failed") == 1
    assert torch.rand(2, device=llm.executor.strategy.table.device).isfinite().all(), "torch's generator still works"
    later = setup.start()
    assert serve(later, requests) == expected
    assert later.stats.graphs_captured == later.stats.steps_replayed == 0


def test_a_failed_prefetch_turns_off_only_prefetch(setups, monkeypatch, caplog):
    llm = setups["vanilla"].start(PREFETCH)
    break_decoding(llm, lambda step: step.pages == 2 and not caplog.records, monkeypatch)
    outputs = llm.generate([[1]], SamplingParams(max_tokens=32))
    assert tokens_of(outputs) == [greedy(setups["vanilla"].model, [1], 32)]
    assert (llm.stats.graphs_captured, llm.stats.graphs_prefetched) == (3, 0)
    assert caplog.text.count("Prefetch failed") == len(caplog.records) == 1


@pytest.mark.parametrize(
    ("caps", "graphs", "captures", "most_nodes"),
    [
        ({"max_graph_nodes": 100}, 12, [0, 12, 0, 0, 0], 96),
        ({"max_graph_nodes": 100}, 16, [0, 16, 0, 4, 4], 96),
        ({"max_graph_nodes": 0, "max_graphs": 8}, 12, [0, 12, 0, 4, 4], 64),
    ],
)
@torch.inference_mode()
def test_the_vectors_of_llama_cpp(setups, monkeypatch, caps, graphs, captures, most_nodes):
    options = {"capture": "on_demand", "warmup_steps": 1} | caps
    llm = setups["sa"].start(options, sizes=range(1, 17), max_batch_size=16)
    counter = torch.zeros(1, device=llm.executor.strategy.table.device)
    monkeypatch.setattr(llm.executor.strategy, "decode", lambda _: [counter.add_(1) for _ in range(8)])
    rounds, nodes = [], []
    for _ in range(5):
        before = llm.stats.graphs_captured
        for rows in range(1, graphs + 1):
            route = llm.plan.route(rows)
            llm.executor.runner.run(route, [], Step(rows, route.needs, route.draft_len, pages=1))
            nodes.append(llm.stats.graph_nodes)
        rounds.append(llm.stats.graphs_captured - before)
    assert (rounds, max(nodes)) == (captures, most_nodes)
