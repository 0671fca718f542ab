import json

import pytest
import torch
from safetensors.torch import save_file

from engine_ref.models import Checkpoint, CheckpointError, checkpoint, load_decoder, read_vocabulary
from tests.engine_ref import checkpoints
from tests.engine_ref.models.running import all_logits, edit_config, load, random_tokens


@pytest.fixture
def folder(tmp_path):
    return checkpoints.write_target(tmp_path)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model_type": "gpt2"}, "model_type is 'gpt2'; the engine runs llama"),
        ({"quantization_config": {"bits": 4}}, "quantized weights"),
        ({"use_sliding_window": True}, "sliding-window"),
        ({"hidden_act": "gelu"}, "the activation gelu"),
        ({"hidden_size": "wide"}, "config.json: hidden_size must be a positive integer, not 'wide'"),
        ({"num_key_value_heads": 3}, "8 attention heads cannot be grouped over 3"),
        ({"rope_scaling": {"rope_type": "dynamic", "factor": 2}}, "RoPE scaling .*dynamic"),
        ({"rope_scaling": {"rope_type": "llama3"}}, "lacks 'high_freq_factor'"),
        ({"rope_theta": None}, "rope_theta must be a positive number"),
        ({"num_hidden_layers": 3}, "has no tensor model.layers.2"),
        ({"intermediate_size": 32}, r"gate_proj.weight is \[96, 64\], but config.json implies \[32, 64\]"),
    ],
)
def test_unsupported_or_inconsistent_settings_are_refused(folder, change, message):
    with pytest.raises(CheckpointError, match=message):
        load(edit_config(folder, **change))


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("config.json", None, "cannot read .*config.json"),
        ("config.json", b"{", "cannot read .*config.json"),
        ("config.json", b"[]", "does not hold a JSON object"),
        ("model.safetensors", None, "model.safetensors is missing"),
        ("model.safetensors", b"version 1", "not a readable safetensors file"),
    ],
)
def test_damaged_files_are_named(folder, file, content, message):
    (folder / file).unlink()
    if content:
        (folder / file).write_bytes(content)
    with pytest.raises(CheckpointError, match=message):
        load(folder)


def test_a_name_fetches_settings_first_and_weights_only_when_loading(folder, monkeypatch):
    asked = []
    monkeypatch.setattr(
        checkpoint, "snapshot_download", lambda _, allow_patterns: asked.append(allow_patterns) or folder
    )
    load("someone/tiny", dummy=True)
    assert asked == ["*.json"]
    load("someone/tiny")
    assert asked == ["*.json", "*.json", "model*.safetensors"]


def test_an_unknown_source_is_refused(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError("not found\nand much more")

    monkeypatch.setattr(checkpoint, "snapshot_download", refuse)
    with pytest.raises(CheckpointError, match=r"the hub did not supply it: not found$"):
        Checkpoint("someone/absent")
    with pytest.raises(CheckpointError, match=r"absent is not a folder$"):
        Checkpoint(tmp_path / "absent")


def test_dummy_weights_need_no_files_and_are_repeatable(folder):
    (folder / "model.safetensors").unlink()
    first, second = (all_logits(load(folder, dummy=True), random_tokens(4)) for _ in range(2))
    assert torch.equal(first, second)
    assert first.std() > 0.01


def test_progress_counts_layers(folder):
    heard = []
    load_decoder(Checkpoint(folder), load(folder).place, lambda *counts: heard.append(counts))
    assert heard == [(1, 2), (2, 2)]


def test_the_generation_config_overrides_the_stop_tokens(folder):
    assert Checkpoint(folder).eos_token_ids == ()
    assert Checkpoint(edit_config(folder, eos_token_id=0)).eos_token_ids == (0,)
    (folder / "generation_config.json").write_text(json.dumps({"eos_token_id": [4, 9]}))
    assert Checkpoint(folder).eos_token_ids == (4, 9)


@pytest.mark.parametrize(
    ("tables", "message"),
    [([[1, 1]], "distinct integers"), ([[0.5]], "distinct integers"), ([[64]], "outside"), ([[1], [2]], "one tensor")],
)
def test_bad_vocabulary_maps_are_refused(folder, tables, message):
    save_file({f"map{n}": torch.tensor(ids) for n, ids in enumerate(tables)}, folder / "vocab_map.safetensors")
    with pytest.raises(CheckpointError, match=message):
        load(folder, vocabulary=read_vocabulary(folder / "vocab_map.safetensors"))
