import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from engine_ref import LLM, EngineOptions, SamplingParams

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
QUESTIONS = ["What is the capital of France?", "Repeat this twice: the quick brown fox jumps over the lazy dog."]


@pytest.fixture(scope="module")
def reference():
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    answers = {}
    for question in QUESTIONS:
        chat = [{"role": "user", "content": question}]
        prompt = tokenizer.apply_chat_template(chat, add_generation_prompt=True, tokenize=False)
        ids = tokenizer(prompt, return_tensors="pt").input_ids
        answers[prompt] = model.generate(ids, max_new_tokens=16, do_sample=False)[0, ids.shape[1] :].tolist()
    return answers


@pytest.mark.parametrize("speculation", [None, {"decoding_type": "AUTO"}], ids=["vanilla", "auto"])
def test_smollm2_decodes_the_greedy_tokens_of_transformers(reference, speculation):
    config = {"max_batch_size": 8, "max_seq_len": 128, "speculative_config": speculation}
    llm = LLM(MODEL, config, EngineOptions(dtype="float32"))
    outputs = llm.generate(list(reference), SamplingParams(max_tokens=16))
    assert [output.token_ids for output in outputs] == list(reference.values())
    assert "Paris" in outputs[0].text and not llm.stats.steps_eager
    assert speculation is None or llm.stats.accepted_length > 1.2
