import pytest
import torch

from engine_ref.kernels import TokenBatch
from tests.engine_ref import checkpoints
from tests.engine_ref.models.running import DEVICE, PAGE_SIZE, PAGES, all_logits, load, random_tokens, span

LLAMA3 = {"rope_type": "llama3", "factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0}
SHORT = {"original_max_position_embeddings": 128}


def reference(folder):
    from transformers import AutoModelForCausalLM

    return AutoModelForCausalLM.from_pretrained(folder).requires_grad_(False)


@pytest.mark.parametrize(
    ("family", "overrides"),
    [
        pytest.param("llama", {}, id="llama"),
        pytest.param("qwen2", {"shards": 3}, id="qwen2-sharded"),
        pytest.param("qwen3", {"tie_word_embeddings": True}, id="qwen3-tied"),
        pytest.param("llama", {"attention_bias": True, "num_key_value_heads": 8}, id="biased-ungrouped"),
        pytest.param("llama", {"rope_scaling": LLAMA3 | SHORT}, id="llama3-rope"),
        pytest.param("llama", {"rope_scaling": {"type": "linear", "factor": 2.0}}, id="linear-rope"),
        pytest.param("qwen3", {"rope_scaling": {"rope_type": "yarn", "factor": 4.0} | SHORT}, id="yarn"),
    ],
)
def test_logits_match_transformers(tmp_path, family, overrides):
    checkpoints.write_target(tmp_path, family, **overrides)
    tokens, model = random_tokens(40), load(tmp_path)
    wanted = reference(tmp_path)(tokens[None]).logits[0]
    cache = model.new_cache(PAGES, PAGE_SIZE)
    for start, stop in [(0, 20), (20, 35), (35, 36), (36, 40)]:
        hidden, _ = model.forward(tokens[start:stop].to(DEVICE), span(start, stop), cache)
        torch.testing.assert_close(model.logits(hidden).cpu(), wanted[start:stop], atol=2e-4, rtol=1e-4)


def test_a_checkpoint_saved_by_transformers_loads(tmp_path):
    model = reference(checkpoints.write_target(tmp_path / "ours", rope_theta=50.0, rope_scaling=LLAMA3 | SHORT))
    model.save_pretrained(tmp_path / "theirs", max_shard_size="100KB")
    tokens = random_tokens(30)
    wanted = model(tokens[None]).logits[0]
    torch.testing.assert_close(all_logits(load(tmp_path / "theirs"), tokens), wanted, atol=2e-4, rtol=1e-4)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16], ids=str)
@pytest.mark.parametrize("family", ["qwen2", "qwen3"])
@pytest.mark.parametrize("length", [4, 100])
def test_half_precision_logits_are_within_three_percent(tmp_path, dtype, family, length):
    checkpoints.write_target(tmp_path, family)
    half, full = (all_logits(load(tmp_path, dtype=kind), random_tokens(length)) for kind in (dtype, torch.float32))
    assert (half - full).norm() < 0.03 * full.norm()


def test_a_ragged_batch_equals_its_rows_alone(tmp_path):
    model, rows = load(checkpoints.write_target(tmp_path)), [random_tokens(18, 1), random_tokens(3, 2)]
    positions = torch.cat([torch.arange(18), torch.arange(3)])
    slots = positions + torch.tensor([16] * 18 + [0] * 3)
    tensors = positions, slots, torch.tensor([[1, 2], [0, 0]]), torch.tensor([18, 3]), torch.tensor([0, 18, 21])
    batch = TokenBatch(*(tensor.to(DEVICE) for tensor in tensors), max_query_len=18)
    hidden, _ = model.forward(torch.cat(rows).to(DEVICE), batch, model.new_cache(3, PAGE_SIZE))
    alone = torch.cat([all_logits(model, row) for row in rows])
    torch.testing.assert_close(model.logits(hidden).cpu(), alone, atol=1e-4, rtol=1e-4)


def test_a_reduced_vocabulary_scores_only_its_tokens(tmp_path):
    kept, tokens = torch.tensor([40, 3, 63, 17], dtype=torch.int32), random_tokens(5)
    wanted = torch.full((5, checkpoints.VOCAB_SIZE), -torch.inf)
    wanted[:, kept] = all_logits(load(checkpoints.write_target(tmp_path)), tokens)[:, kept]
    reduced = load(tmp_path, vocabulary=kept)
    assert len(reduced.head.weight) == 4
    torch.testing.assert_close(all_logits(reduced, tokens), wanted)
