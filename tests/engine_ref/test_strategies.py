import random

import pytest
import torch

from engine_ref import SamplingParams
from engine_ref.strategies.speculative import Drafts
from engine_ref.strategies.suffix import match_suffix
from tests.engine_ref.checkpoints import mtp_forward, target_forward
from tests.engine_ref.serving import (
    SPECULATIVE,
    STRATEGIES,
    greedy,
    greedy_tokens,
    next_logits,
    prompts,
    serve,
    tokens_of,
    traffic,
    weights_of,
)


@pytest.mark.parametrize("variants", [["greedy"], ["advanced"], ["advanced", "greedy"]], ids="+".join)
@pytest.mark.parametrize("strategy", SPECULATIVE)
def test_speculation_gives_the_greedy_tokens(setups, strategy, variants):
    llm = setups[strategy].start(variants=variants)
    assert serve(llm, traffic()) == greedy_tokens(setups[strategy].model, traffic())
    assert list(llm.stats.replays_by_variant) == [variants[-1]]
    assert llm.stats.steps_eager and llm.stats.padding_rows
    assert llm.stats.graphs_captured == llm.plan.graphs_per_rank == 3 * len(variants)


@pytest.mark.parametrize(
    "settings",
    [{}, {"padding": False}, {"enable_in_graph_sampling": True}, {"disable_overlap_scheduler": True}],
    ids=str,
)
def test_vanilla_gives_the_greedy_tokens(setups, settings):
    llm = setups["vanilla"].start(**settings)
    assert serve(llm, traffic()) == greedy_tokens(setups["vanilla"].model, traffic())
    assert llm.stats.steps_replayed and llm.stats.steps_eager
    assert bool(llm.stats.padding_rows) == settings.get("padding", True)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_chunked_prefill_without_graphs_gives_the_greedy_tokens(setups, strategy):
    llm = setups[strategy].start(sizes=(), max_num_tokens=9, enable_chunked_prefill=True)
    assert serve(llm, traffic()) == greedy_tokens(setups[strategy].model, traffic())
    assert llm.stats.graphs_captured == llm.stats.steps_replayed == 0


@pytest.mark.parametrize("strategy", SPECULATIVE)
def test_the_draft_length_follows_the_schedule(setups, strategy):
    llm = setups[strategy].speculating(draft_len_schedule={1: 3, 2: 2, 4: 1}).start()
    assert serve(llm, traffic()) == greedy_tokens(setups[strategy].model, traffic())
    for rows, most in (4, 2), (5, 0):
        llm.stats.speculative_rows = llm.stats.speculative_tokens = 0
        llm.generate([[5, 6, 7]] * rows, SamplingParams(max_tokens=12))
        assert llm.stats.accepted_length <= most


def test_a_schedule_never_asks_for_more_drafts_than_vanilla_mtp_has_modules(setups):
    llm = setups["mtp_vanilla"].speculating(max_draft_len=5, max_concurrency=2).start()
    assert serve(llm, traffic()) == greedy_tokens(setups["mtp_vanilla"].model, traffic())
    assert llm.plan.draft_len(1) == 3


@pytest.mark.parametrize("strategy", ["mtp_eagle", "mtp_vanilla", "eagle3"])
def test_fitted_heads_accept(setups, strategy):
    llm = setups[strategy].start(sizes=())
    llm.generate(prompts(6, seed=3), SamplingParams(max_tokens=24))
    assert llm.stats.accepted_length > 2


@pytest.mark.parametrize("sampling", [{}, {"temperature": 1.0, "top_p": 0.9}], ids=str)
def test_a_model_that_drafts_for_itself_is_always_accepted(setups, sampling):
    setup = setups["draft_target"]
    llm = setup.speculating(speculative_model=str(setup.model), use_rejection_sampling=True).start({"seed": 0})
    serve(llm, traffic(**sampling))
    assert llm.stats.accepted_length == 4


def recomputed_mtp_state(model, text, drafts):
    """The state that the next draft is picked from, recomputed from the whole text with no cache."""
    config, tensors = weights_of(model)
    states = target_forward(config, tensors, torch.tensor([text[:-1]]))[1][-1]
    for depth in range(len(drafts) + 1):
        module, tokens = depth % config["num_nextn_predict_layers"], torch.tensor([text[1:] + drafts[:depth]])
        states = torch.cat([states, mtp_forward(config, tensors, module, states, tokens)[1][:, -1:]], dim=1)
    return states[0, -1]


@pytest.mark.parametrize("strategy", ["mtp_eagle", "mtp_vanilla"])
def test_mtp_drafts_from_the_right_state_whatever_came_before(setups, strategy, monkeypatch):
    """Requests leave and take over slots, prompts are chunked, and a system prompt ends on a page boundary."""
    pick, errors = Drafts.pick, []

    def checked(drafts, index, model, hidden):
        for history, (newest,), state in zip(
            drafts.rows.history().tolist(), drafts.rows.lengths.tolist(), hidden.cpu(), strict=True
        ):
            text, drafted = history[: newest + 1], history[newest + 1 :][:index]
            errors.append(float((state - recomputed_mtp_state(setups[strategy].model, text, drafted)).abs().max()))
        return pick(drafts, index, model, hidden)

    monkeypatch.setattr(Drafts, "pick", checked)
    llm = setups[strategy].start(sizes=(), max_batch_size=3, max_num_tokens=12, enable_chunked_prefill=True)
    params = [SamplingParams(max_tokens=count, temperature=1.0, seed=0) for count in (14, 4, 9, 7, 5)]
    for system_prompt in (), range(16):
        llm.generate(prompts(5), params, system_prompt)
    assert llm.stats.system_prompt_hits == 4 and len(errors) > 60 and max(errors) < 1e-3


def test_suffix_matching_equals_a_brute_force_search():
    generator = random.Random(0)
    history = torch.tensor([[generator.randrange(3) for _ in range(24)] for _ in range(200)])
    newest = torch.tensor([[generator.randrange(1, 24)] for _ in range(200)])
    lengths, drafts = match_suffix(history, newest, 3)
    for row, (end,), (length,), draft in zip(*(x.tolist() for x in (history, newest, lengths, drafts)), strict=True):
        text = row[: end + 1]
        matches = [
            (n, -stop) for stop in range(1, end + 1) for n in range(1, stop + 1) if text[stop - n : stop] == text[-n:]
        ]
        longest, stop = max(matches, default=(0, 0))
        assert length == longest
        assert not longest or draft == (text[-stop:] * 3)[:3]


def test_suffix_drafts_can_replace_a_heads(setups):
    setup = setups["mtp_eagle"]
    plain, enhanced = setup.start(), setup.speculating(sa_config={"threshold": 1}).start()
    assert serve(enhanced, traffic()) == serve(plain, traffic())
    assert enhanced.stats.speculative_rows != plain.stats.speculative_rows


def test_relaxed_acceptance_keeps_near_misses_only_while_thinking(setups):
    setup, top_k, delta = setups["mtp_eagle"], 3, 0.5
    begin, end = 7, greedy(setup.model, [7, 3], 20)[-1]
    thinking = {"begin_thinking_phase_token": begin, "end_thinking_phase_token": end}
    relaxed = {"use_relaxed_acceptance_for_thinking": True, "relaxed_topk": top_k, "relaxed_delta": delta}
    llm = setup.speculating(**relaxed, **thinking).start()
    near_misses = 0
    for output in llm.generate([[begin, n] for n in range(12)] + prompts(6), SamplingParams(max_tokens=24)):
        text, since_thinking = list(output.prompt_token_ids), 0 if begin in output.prompt_token_ids else 99
        for token in output.token_ids:
            p = next_logits(setup.model, [text])[0].softmax(-1)
            if token != p.argmax():
                near_misses += 1
                assert since_thinking <= 3, "the end of thinking takes effect from the next step"
                assert token in p.topk(top_k).indices and p[token] >= p.max() - delta
            since_thinking = 0 if token == begin else since_thinking + (since_thinking > 0 or token == end)
            text.append(token)
    assert near_misses > 3


def test_an_unsupported_request_decodes_apart_with_its_own_sampling(setups, caplog):
    setup = setups["mtp_eagle"]
    params = [SamplingParams(max_tokens=16, repetition_penalty=penalty) for penalty in (1.0, 1.5, 1.5)]
    llm = setup.start()
    outputs = llm.generate(prompts(3), params)
    assert tokens_of(outputs) == tokens_of(setup._replace(speculation=None).start().generate(prompts(3), params))
    assert outputs[1].token_ids != greedy(setup.model, prompts(3)[1], 16)
    assert llm.stats.steps_eager == 15 and llm.stats.steps_replayed and llm.stats.accepted_length > 2
    assert caplog.text.count("penalties need speculative_config.enable_penalty") == 1
