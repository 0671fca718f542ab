import json
import re

import pytest
import torch
from safetensors.torch import save_file

from engine_ref import LLM, CheckpointError, EngineOptions, SamplingParams
from tests.engine_ref import checkpoints
from tests.engine_ref.serving import Setup, greedy, greedy_tokens, next_logits, prompts, serve, tokens_of, traffic


@pytest.mark.parametrize("strategy", ["vanilla", "mtp_eagle"])
def test_a_stop_token_ends_only_its_request(setups, strategy):
    model, llm = setups[strategy].model, setups[strategy].start(max_batch_size=2)
    whole = greedy(model, [4, 5], 12)
    params = [SamplingParams(max_tokens=12, stop_token_ids=[token]) for token in whole[:6]]
    *stopped, unstopped = llm.generate([[4, 5]] * 7, [*params, SamplingParams(max_tokens=12)])
    assert tokens_of(stopped) == [whole[: whole.index(token) + 1] for token in whole[:6]]
    assert {output.finish_reason for output in stopped} == {"stop"}
    assert (unstopped.token_ids, unstopped.finish_reason) == (whole, "length")


def test_text_goes_in_and_out_and_ends_at_the_models_eos(setups, tmp_path):
    whole = greedy(setups["vanilla"].model, [4, 5], 8)
    llm = Setup(checkpoints.write_target(tmp_path, eos_token_id=whole[3]), None).start()
    ended, endless = llm.generate(["t4 t5"] * 2, [SamplingParams(max_tokens=8, ignore_eos=x) for x in (False, True)])
    assert ended.token_ids == whole[: whole.index(whole[3]) + 1]
    assert endless.text == " ".join(f"t{token}" for token in whole)


@pytest.mark.parametrize(
    ("prompt", "settings", "cause"),
    [
        ([1] * 96, {}, "at most 95"),
        ([1] * 41, {}, "enable_chunked_prefill"),
        ("", {}, "empty"),
        ("\ud800", {}, "surrogate"),
        ([64], {}, "from 0 to 63"),
        ([1.5], {}, "token ids"),
        (None, {}, "token ids"),
        ([1], {"temperature": float("nan")}, "temperature"),
        ([1], {"top_p": 1.5}, "top_p"),
        ([1], {"top_k": "5"}, "top_k"),
        ([1], {"max_tokens": 0}, "max_tokens"),
        ([1], {"repetition_penalty": None}, "repetition_penalty"),
        ([1], {"stop_token_ids": 3}, "stop_token_ids"),
    ],
)
def test_a_bad_request_is_refused_alone(setups, prompt, settings, cause):
    llm = setups["vanilla"].start(max_num_tokens=40, sizes=())
    bad, good = llm.generate([prompt, [4, 5]], [SamplingParams(**settings), SamplingParams(max_tokens=3)])
    assert bad.finish_reason == "refused" and cause in bad.error
    assert good.token_ids == greedy(setups["vanilla"].model, [4, 5], 3)


@pytest.mark.parametrize("strategy", ["vanilla", "mtp_vanilla"])
def test_output_ends_at_max_seq_len(setups, strategy):
    llm = setups[strategy].start(max_seq_len=18, kv_cache_config={"tokens_per_block": 1})
    outputs = llm.generate(prompts(4), SamplingParams(max_tokens=1000))
    assert tokens_of(outputs) == [greedy(setups[strategy].model, prompt, 18 - len(prompt)) for prompt in prompts(4)]


@pytest.mark.parametrize("strategy", ["vanilla", "mtp_eagle"])
def test_requests_queue_when_pages_run_out(setups, strategy):
    llm = setups[strategy].start(kv_cache_config={"tokens_per_block": 8, "max_tokens": 56})
    assert serve(llm, traffic()) == greedy_tokens(setups[strategy].model, traffic())
    assert not llm.stats.steps_eager, "the pages never hold more rows than the largest graph"


def test_the_iteration_log_has_each_steps_real_batch(setups, capsys):
    llm = setups["sa"].start(print_iter_log=True, max_num_tokens=24)
    serve(llm, traffic())
    pattern = r"num_scheduled_requests = (\d+).*'num_ctx_requests': (\d+), 'num_ctx_tokens': (\d+)"
    steps = [tuple(map(int, step)) for step in re.findall(pattern, capsys.readouterr().err)]
    replayed = [llm.plan.route(rows).key is not None for rows, prefilled, _ in steps if not prefilled]
    assert (replayed.count(True), replayed.count(False)) == (llm.stats.steps_replayed, llm.stats.steps_eager)
    assert sum(tokens for *_, tokens in steps) == sum(map(len, prompts(7)))
    assert max(tokens for *_, tokens in steps) <= 24


def test_generate_leaves_submitted_requests_to_step_and_reset_drops_them(setups):
    llm = setups["mtp_eagle"].start()
    short, _ = (llm.submit([4, 5], SamplingParams(max_tokens=count)) for count in (2, 80))
    assert len(llm.generate([6, 7], SamplingParams(max_tokens=12))) == 1
    assert [output.request_id for output in llm.step()] == [short] and llm.busy
    llm.reset()
    assert not llm.busy
    assert serve(llm, traffic()) == greedy_tokens(setups["mtp_eagle"].model, traffic())


@pytest.mark.parametrize("strategy", ["vanilla", "eagle3"])
def test_a_reduced_vocabulary_picks_the_best_token_that_it_has(setups, strategy, tmp_path):
    table, path = torch.arange(1, 64, 3), tmp_path / "vocab_map.safetensors"
    save_file({"vocab_map": table.int()}, path)
    text = [4, 5]
    for _ in range(10):
        text.append(int(table[next_logits(setups[strategy].model, [text])[0, table].argmax()]))
    (output,) = setups[strategy].start({"vocabulary": path}).generate([[4, 5]], SamplingParams(max_tokens=10))
    assert output.token_ids == text[2:]


def test_dummy_weights_need_only_a_config_file(tmp_path):
    (tmp_path / "config.json").write_text(json.dumps(checkpoints.tiny_config("llama", num_nextn_predict_layers=1)))
    setup = Setup.of(tmp_path, "MTP")
    ids, text = setup.start(load_format="dummy").generate([[1, 2], "t1"], SamplingParams(max_tokens=5))
    assert len(ids.token_ids) == 5 and "tokenizer" in text.error
    with pytest.raises(CheckpointError, match=r"model\.safetensors is missing"):
        LLM(tmp_path, setup.config())


@pytest.mark.parametrize("options", [{"capture": "never"}, {"max_graphs": -1}, {"prefetch": True}], ids=str)
def test_bad_options_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        EngineOptions(**options)
