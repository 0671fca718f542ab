import pytest
import torch
from safetensors.torch import load_file, save_file

from engine_ref.models import Checkpoint, CheckpointError, load_eagle3, load_mtp
from tests.engine_ref import checkpoints
from tests.engine_ref.models.running import all_logits, draft_logits, edit_config, load, random_tokens

TOKENS = random_tokens(24)


def stored(folder):
    return Checkpoint(folder).settings, load_file(folder / "model.safetensors")


def accepted_length(target, heads):
    """Tokens per step with three drafts, over the target's own greedy continuation."""
    tokens = random_tokens(7)
    for _ in range(30):
        tokens = torch.cat([tokens, all_logits(target, tokens)[-1:].argmax(-1)])
    steps = enumerate(draft_logits(target, heads, tokens))
    right = torch.stack([logits.argmax(-1)[6:32] == tokens[8 + step : 34 + step] for step, logits in steps])
    return 1 + right.cumprod(0).sum(0).float().mean()


@pytest.mark.parametrize("modules", [1, 3])
def test_mtp_modules_match_their_training_forward(tmp_path, modules):
    config, tensors = stored(checkpoints.write_mtp(tmp_path, modules))
    target = load(tmp_path)
    heads = load_mtp(Checkpoint(tmp_path), target)
    state = checkpoints.target_forward(config, tensors, TOKENS[None])[1][-1]
    for step, logits in enumerate(draft_logits(target, heads, TOKENS)):
        wanted, state = checkpoints.mtp_forward(
            config, tensors, step % modules, state[:, :-1], TOKENS[None, step + 1 :]
        )
        torch.testing.assert_close(logits, wanted[0], atol=2e-4, rtol=1e-4)
    assert accepted_length(target, heads) > 2


@pytest.mark.parametrize(("block", "normed_residual"), [("midlayer", False), ("layers.0", True)])
def test_an_eagle3_head_matches_its_training_forward(tmp_path, block, normed_residual):
    target_folder, head_folder = checkpoints.write_eagle3(tmp_path)
    config, tensors = stored(edit_config(head_folder, norm_before_residual=normed_residual))
    renamed = {name.replace("midlayer", block): tensor.clone() for name, tensor in tensors.items()}
    (head_folder / "model.safetensors").unlink()
    save_file(renamed, head_folder / "model.safetensors")
    target = load(target_folder)
    heads = [load_eagle3(Checkpoint(head_folder), target)]

    streams = checkpoints.target_forward(*stored(target_folder), TOKENS[None])[1]
    state = torch.cat([streams[2], streams[4], streams[5]], dim=-1) @ tensors["fc.weight"].T
    for step, logits in enumerate(draft_logits(target, heads, TOKENS)):
        wanted, state = checkpoints.eagle3_forward(config, tensors, state[:, :-1], streams[0][:, step + 1 :])
        torch.testing.assert_close(logits[:, tensors["t2d"]], wanted[0], atol=2e-4, rtol=1e-4)
        assert logits[:, ~tensors["t2d"]].isneginf().all()
    assert normed_residual or accepted_length(target, heads) > 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"norm_before_fc": True}, "heads with norm_before_fc"),
        ({"num_hidden_layers": 2}, "several layers"),
        ({"vocab_size": 100}, "100 tokens, and the target has 64"),
        ({"eagle_config": {"eagle_aux_hidden_state_layer_ids": [1, 2, 30]}}, r"layers \[1, 2, 30\]"),
    ],
)
def test_an_eagle3_head_that_does_not_fit_is_refused(tmp_path, change, message):
    target, head = checkpoints.write_eagle3(tmp_path)
    with pytest.raises(CheckpointError, match=message):
        load_eagle3(Checkpoint(edit_config(head, **change)), load(target))


def test_mtp_needs_modules(tmp_path):
    with pytest.raises(CheckpointError, match="has 0 MTP modules"):
        load_mtp(Checkpoint(checkpoints.write_target(tmp_path)), load(tmp_path))
