from unittest.mock import patch

import pytest
import torch

import cgconfig
from engine_ref import SamplingParams
from engine_ref.kernels import Kernels
from tests.engine_ref.serving import STRATEGIES, greedy, greedy_tokens, prompts, serve, tokens_of, traffic

BUCKETS = {"prefill_cuda_graph_backend": "breakable", "prefill_capture_num_tokens": [16, 4, 48]}
THREE_TOKENS = SamplingParams(max_tokens=3)


def start(setup, options=None, **settings):
    """At this size torch's attention can afford the padding, so the graphs are tested on a CPU too."""
    with patch.object(Kernels, "reads_whole_page_table", False):
        return setup.start(options, **BUCKETS | settings)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_replayed_prefills_give_the_greedy_tokens(setups, strategy):
    llm = start(setups[strategy])
    assert serve(llm, traffic()) == greedy_tokens(setups[strategy].model, traffic())
    assert (llm.stats.prefill_graphs_captured, llm.stats.prefills_replayed) == (3, 4)
    assert llm.stats.graphs_captured == llm.plan.graphs_per_rank


@pytest.mark.parametrize("strategy", ["mtp_eagle", "eagle3"])
def test_a_draft_head_sees_the_same_states(setups, strategy):
    engines = start(setups[strategy]), setups[strategy].start()
    for llm in engines:
        llm.generate(prompts(4), SamplingParams(max_tokens=1))
    torch.testing.assert_close(*(llm.executor.strategy.caches[0] for llm in engines), atol=1e-4, rtol=1e-4)
    assert [llm.stats.prefills_replayed for llm in engines] == [1, 0]


@pytest.mark.parametrize("lengths", [(3,), (9, 5), (20,), (30, 1, 9)], ids=str)
def test_in_bfloat16_a_replay_writes_the_eager_kv(setups, lengths):
    """On a GPU, 16-bit products take another kernel up to 32 tokens, and padding can carry a prefill past that."""
    options = {"dtype": "bfloat16"}
    engines = start(setups["vanilla"], options), setups["vanilla"].start(options)
    for llm in engines:
        llm.generate([list(range(length)) for length in lengths], SamplingParams(max_tokens=1))
    replayed, eager = (llm.executor.strategy.target.cache.float() for llm in engines)
    assert (replayed - eager).norm() < 0.02 * eager.norm()
    assert [llm.stats.prefills_replayed for llm in engines] == [1, 0]


def test_chunks_replay_and_buckets_above_the_token_budget_are_dropped(setups):
    llm, prompt = start(setups["vanilla"], max_num_tokens=16, enable_chunked_prefill=True, sizes=()), list(range(35))
    assert tokens_of(llm.generate(prompt, THREE_TOKENS)) == [greedy(setups["vanilla"].model, prompt, 3)]
    assert (llm.stats.prefill_graphs_captured, llm.stats.prefills_replayed) == (2, 3)


@pytest.mark.parametrize(("count", "length", "replayed"), [(1, 48, 1), (1, 49, 0), (32, 1, 1), (33, 1, 0)])
def test_too_many_tokens_or_prompts_run_eagerly(setups, count, length, replayed):
    llm, prompt = start(setups["vanilla"], max_batch_size=40), list(range(length))
    outputs = llm.generate([prompt] * count, THREE_TOKENS)
    assert tokens_of(outputs) == [greedy(setups["vanilla"].model, prompt, 3)] * count
    assert llm.stats.prefills_replayed == replayed


def test_on_demand_a_bucket_warms_up_twice(setups):
    llm = start(setups["vanilla"], {"capture": "on_demand"})
    for length, replayed in (9, 0), (16, 0), (3, 0), (5, 1), (12, 2):
        prompt = list(range(length))
        assert tokens_of(llm.generate(prompt, THREE_TOKENS)) == [greedy(setups["vanilla"].model, prompt, 3)]
        assert llm.stats.prefills_replayed == replayed


def test_a_cap_counts_them(setups):
    with pytest.raises(cgconfig.ConfigError, match="reference-graph-cap"):
        start(setups["vanilla"], {"max_graphs": 5}, sizes=(1, 2, 6))


def test_the_torch_kernels_prefill_eagerly(setups):
    assert setups["vanilla"].start({"kernels": "torch"}, **BUCKETS).stats.prefill_graphs_captured == 0


def on_ranks(setup, attention_dp):
    llm = start(setup, tensor_parallel_size=2, enable_attention_dp=attention_dp)
    return serve(llm, traffic(0.5)), llm.stats.prefills_replayed


@pytest.mark.parametrize("attention_dp", [False, True])
def test_ranks_replay_unless_each_has_its_own_prompts(setups, rank_pools, attention_dp):
    for tokens, replayed in rank_pools(2).run(on_ranks, setups["mtp_eagle"], attention_dp):
        assert tokens == greedy_tokens(setups["mtp_eagle"].model, traffic(0.5))
        assert bool(replayed) != attention_dp
