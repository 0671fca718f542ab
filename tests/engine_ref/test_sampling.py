from collections import Counter

import pytest

from engine_ref import SamplingParams
from tests.engine_ref.serving import (
    SAMPLED,
    assert_distribution,
    greedy,
    next_logits,
    prompts,
    serve,
    tokens_of,
    traffic,
)

REJECTION = {"use_rejection_sampling": True}


@pytest.mark.parametrize(
    ("strategy", "settings"),
    [
        ("vanilla", None),
        ("sa", {}),
        ("mtp_eagle", {}),
        ("mtp_eagle", REJECTION),
        ("draft_target", REJECTION),
        ("eagle3", REJECTION),
    ],
)
def test_sampled_output_has_the_targets_distribution(setups, strategy, settings):
    setup = setups[strategy].speculating(**settings) if settings else setups[strategy]
    llm, prompt = setup.start(sizes=[250], max_batch_size=250, max_seq_len=8), [9, 4]
    params = [
        SamplingParams(max_tokens=3, temperature=1.5, top_k=3, seed=seed) for seed in range(6000 if settings else 2000)
    ]
    samples = tokens_of(llm.generate([prompt] * len(params), params))
    assert_distribution(setup.model, prompt, samples, temperature=1.5, top_k=3)
    assert llm.stats.steps_replayed and not llm.stats.steps_eager


@pytest.mark.parametrize(
    ("strategy", "settings"), [("vanilla", None), ("sa", {}), ("mtp_vanilla", {}), ("mtp_eagle", REJECTION)]
)
def test_a_seeded_request_is_the_same_alone_or_batched_replayed_or_eager(setups, strategy, settings):
    setup = setups[strategy].speculating(**settings) if settings else setups[strategy]
    requests, eager = traffic(**SAMPLED, seed=5), setup.start(sizes=())
    alone = [eager.generate([prompt], params)[0].token_ids for _, prompt, params in requests]
    assert serve(setup.start(), requests) == alone
    assert serve(eager, traffic(**SAMPLED, seed=6)) != alone


def test_unseeded_requests_differ(setups):
    outputs = setups["vanilla"].start().generate([[1, 2]] * 4, SamplingParams(max_tokens=12, temperature=2.0))
    assert len({tuple(output.token_ids) for output in outputs}) == 4


@pytest.mark.parametrize("settings", [{}, REJECTION], ids=str)
def test_one_sampled_request_decides_the_graph_and_the_others_stay_greedy(setups, settings):
    llm = setups["mtp_eagle"].speculating(**settings).start()
    greedy_forms = [{}, {"temperature": 0, "top_p": 0.5}, {"top_k": 1, "temperature": 3.0}]
    params = [SamplingParams(max_tokens=8, **form) for form in greedy_forms]
    outputs = llm.generate(prompts(4), [*params, SamplingParams(max_tokens=40, **SAMPLED)])
    assert tokens_of(outputs[:3]) == [greedy(setups["mtp_eagle"].model, prompt, 8) for prompt in prompts(4)[:3]]
    assert list(llm.stats.replays_by_variant) == ["advanced"]


def test_a_batch_without_its_variant_runs_eagerly_unpadded_with_one_warning(setups, caplog):
    llm = setups["sa"].start(variants=["greedy"])
    assert "eagerly" not in caplog.text
    for _ in range(2):
        llm.generate(prompts(3), SamplingParams(max_tokens=5, **SAMPLED))
    assert llm.stats.steps_eager and llm.stats.steps_replayed == llm.stats.padding_rows == 0
    assert caplog.text.count("advanced sampling variant run eagerly") == 1
    assert "[greedy]" in caplog.text


def penalized(model, prompt, params):
    text = list(prompt)
    for _ in range(params.max_tokens):
        logits = next_logits(model, [text])[0]
        for token in set(text):
            logits[token] *= params.repetition_penalty ** (-1 if logits[token] > 0 else 1)
        for token, count in Counter(text[len(prompt) :]).items():
            logits[token] -= params.presence_penalty + count * params.frequency_penalty
        text.append(int(logits.argmax()))
    return text[len(prompt) :]


@pytest.mark.parametrize("strategy", ["vanilla", "mtp_eagle"])
def test_penalties_apply_at_every_position_of_a_replayed_step(setups, strategy):
    setup = setups[strategy].speculating(enable_penalty=True) if strategy != "vanilla" else setups[strategy]
    penalties = [{}, {"repetition_penalty": 1.4}, {"presence_penalty": 0.9}, {"frequency_penalty": -0.6}]
    params, llm = [SamplingParams(max_tokens=20, **penalty) for penalty in penalties], setup.start()
    expected = [penalized(setup.model, [3, 8, 3, 21], each) for each in params]
    assert tokens_of(llm.generate([[3, 8, 3, 21]] * 4, params)) == expected
    assert len(set(map(tuple, expected))) == 4 and not llm.stats.steps_eager
