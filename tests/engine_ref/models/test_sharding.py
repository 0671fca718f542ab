"""The ranks are threads here. The engine's own tests run them as processes."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
import torch

from engine_ref.models import Checkpoint, CheckpointError, load_eagle3, load_mtp
from tests.engine_ref import checkpoints
from tests.engine_ref.models.running import all_logits, draft_logits, load, random_tokens

CPU = torch.device("cpu")
TOKENS = random_tokens(9)


class ThreadGroup:
    def __init__(self, rank, board, barrier):
        self.rank, self.size, self.board, self.barrier = rank, len(board), board, barrier

    def _exchange(self, x):
        self.board[self.rank] = x
        self.barrier.wait()
        everyones = torch.stack(self.board)
        self.barrier.wait()
        return everyones

    def all_reduce(self, x):
        return self._exchange(x).sum(0)

    def all_gather(self, x):
        return self._exchange(x).flatten(0, 1)

    def reduce_scatter(self, x):
        return self.all_reduce(x).chunk(self.size)[self.rank]


def assert_ranks_match_one(size, work):
    """`work(group)` must give every rank what it gives without a group."""
    for result in on_ranks(size, work):
        torch.testing.assert_close(result, work(None), atol=1e-4, rtol=1e-4)


def on_ranks(size, work):
    board, barrier = [None] * size, Barrier(size, timeout=30)
    with ThreadPoolExecutor(size) as pool:
        return list(pool.map(work, [ThreadGroup(rank, board, barrier) for rank in range(size)]))


@pytest.mark.parametrize("size", [2, 4])
@pytest.mark.parametrize(
    ("family", "overrides", "options"),
    [
        pytest.param("llama", {"attention_bias": True, "intermediate_size": 97}, {}, id="biases-and-uneven-mlp"),
        pytest.param("qwen3", {"tie_word_embeddings": True}, {}, id="tied"),
        pytest.param("qwen2", {"vocab_size": 67}, {}, id="replicated-head"),
        pytest.param("qwen2", {}, {"dummy": True}, id="dummy"),
        pytest.param("llama", {}, {"vocabulary": torch.tensor([60, 2, 5])}, id="reduced-vocabulary"),
    ],
)
def test_tensor_parallel_logits_equal_one_ranks(tmp_path, size, family, overrides, options):
    checkpoints.write_target(tmp_path, family, **overrides)
    assert_ranks_match_one(size, lambda group: all_logits(load(tmp_path, device=CPU, group=group, **options), TOKENS))


@pytest.mark.parametrize("kind", ["mtp", "eagle3"])
def test_tensor_parallel_draft_logits_equal_one_ranks(tmp_path, kind):
    folder, head = checkpoints.write_eagle3(tmp_path) if kind == "eagle3" else [checkpoints.write_mtp(tmp_path)] * 2

    def work(group):
        target = load(folder, device=CPU, group=group)
        heads = [load_eagle3(Checkpoint(head), target)] if kind == "eagle3" else load_mtp(Checkpoint(head), target)
        return draft_logits(target, heads, TOKENS)

    assert_ranks_match_one(4, work)


def test_a_rank_holds_only_its_slice(tmp_path):
    def sizes(model):
        attention, mlp = model.layers[0].attention, model.layers[0].mlp
        tensors = attention.qkv, attention.output, mlp.gate_up, mlp.down, model.head.weight
        return [tensor.untyped_storage().nbytes() for tensor in tensors] + [model.cache_bytes_per_token]

    whole = load(checkpoints.write_target(tmp_path), device=CPU)
    last = on_ranks(4, lambda group: load(tmp_path, device=CPU, group=group))[3]
    assert [4 * size for size in sizes(last)] == sizes(whole)
    assert (last.head.sharded, last.head.first_id, whole.head.sharded) == (True, 48, False)


def test_heads_that_do_not_divide_are_refused(tmp_path):
    checkpoints.write_target(tmp_path)
    with pytest.raises(CheckpointError, match="4 KV heads do not divide among 3 ranks"):
        on_ranks(3, lambda group: load(tmp_path, device=CPU, group=group))


def test_attention_dp_ranks_serve_their_own_tokens(tmp_path):
    whole, prompts = load(checkpoints.write_target(tmp_path), device=CPU), [random_tokens(n, n) for n in (1, 7, 4)]

    def work(group):
        model = load(tmp_path, device=CPU, group=group, attention_dp=True)
        assert model.layers[0].mlp.down.shape == (64, 32)
        return all_logits(model, prompts[group.rank], padded_tokens=7)

    wanted = [all_logits(whole, prompt) for prompt in prompts]
    torch.testing.assert_close(on_ranks(3, work), wanted, atol=1e-4, rtol=1e-4)
