import pytest

from engine_ref import SamplingParams
from tests.engine_ref.serving import STRATEGIES, greedy, prompts, tokens_of

SYSTEM = [(7 * n) % 64 for n in range(33)]
PARAMS = SamplingParams(max_tokens=10)


def lookups(llm):
    return llm.stats.system_prompt_hits, llm.stats.system_prompt_misses


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_hit_gives_the_same_tokens_and_drafts_as_a_miss(setups, strategy):
    users = [*prompts(3), []]
    cached, uncached = (setups[strategy].start({"system_prompt_cache_tokens": size}) for size in (64, 0))
    expected = [greedy(setups[strategy].model, SYSTEM + user, 10) for user in users]
    assert tokens_of(cached.generate(users, PARAMS, SYSTEM)) == expected
    assert tokens_of(uncached.generate(users, PARAMS, SYSTEM)) == expected
    assert (lookups(cached), lookups(uncached)) == ((3, 1), (0, 4))
    assert cached.stats.speculative_rows == uncached.stats.speculative_rows


def test_a_hit_prefills_only_what_follows_the_shared_pages(setups, capsys):
    llm = setups["vanilla"].start(print_iter_log=True)
    llm.generate([[1, 2], [3, 4]], SamplingParams(max_tokens=1), SYSTEM)
    miss, hit = capsys.readouterr().err.splitlines()
    assert "'num_ctx_tokens': 35," in miss and "'num_ctx_tokens': 3," in hit


def test_the_least_recently_used_prompt_makes_room(setups):
    llm = setups["vanilla"].start({"system_prompt_cache_tokens": 64})
    first, second, third = ([token, *SYSTEM] for token in range(3))
    for system, hits in (first, 0), (second, 0), (first, 1), (third, 1), (first, 2), (second, 2):
        llm.generate([[1]], SamplingParams(max_tokens=1), system)
        assert llm.stats.system_prompt_hits == hits


def test_cached_pages_give_way_to_a_request_that_needs_them(setups):
    llm = setups["vanilla"].start(kv_cache_config={"tokens_per_block": 8, "max_tokens": 48})
    for system in SYSTEM, SYSTEM[::-1], SYSTEM:
        assert tokens_of(llm.generate([[1]], PARAMS, system)) == [greedy(setups["vanilla"].model, [*system, 1], 10)]
    assert lookups(llm) == (0, 3)
