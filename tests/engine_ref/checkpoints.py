"""Tiny checkpoints in the real formats, with draft heads fitted to their targets.

The forward passes here are teacher-forced and share no code with the engine, so a head accepts well only if the
engine reads its format as it was trained.
"""

import json
from functools import cache
from pathlib import Path

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, pre_tokenizers
from torch.nn import functional

VOCAB_SIZE = 64
DRAFT_VOCAB_SIZE = 56
ARCHITECTURES = {"llama": "Llama", "qwen2": "Qwen2", "qwen3": "Qwen3", "mimo": "MiMo"}
DRAFTS = 3


def write_target(folder, family="llama", seed=0, shards=1, **overrides):
    """A random decoder whose heads divide among four ranks. `overrides` go into config.json."""
    config = tiny_config(family, **overrides)
    return _write(folder, config, _random_target(config, seed), shards)


def write_mtp(folder, modules=1):
    """A MiMo checkpoint: a target and its fitted MTP modules."""
    return _write(folder, *_fitted_mtp(modules))


def write_eagle3(folder):
    """The folders of a Llama target and of an EAGLE-3 head fitted to it."""
    target, head = _fitted_eagle3()
    return _write(Path(folder) / "target", *target), _write(Path(folder) / "head", *head)


def tiny_config(family, **overrides):
    return {
        "architectures": [f"{ARCHITECTURES[family]}ForCausalLM"],
        "model_type": family,
        "vocab_size": VOCAB_SIZE,
        "hidden_size": 64,
        "intermediate_size": 96,
        "num_hidden_layers": 2,
        "num_attention_heads": 8,
        "num_key_value_heads": 4,
        "head_dim": 16 if family == "qwen3" else 8,
        "max_position_embeddings": 512,
        "rms_norm_eps": 1e-5,
        "rope_theta": 10000.0,
        "tie_word_embeddings": False,
        "bos_token_id": None,
        "eos_token_id": None,
        "torch_dtype": "float32",
    } | overrides


def _write(folder, config, tensors, shards=1):
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.json").write_text(json.dumps(config))
    files = [f"model-{n + 1:05}-of-{shards:05}.safetensors" for n in range(shards)] if shards > 1 else []
    homes = {name: files[n % shards] if files else "model.safetensors" for n, name in enumerate(tensors)}
    for file in set(homes.values()):
        content = {name: tensors[name].detach().contiguous() for name in homes if homes[name] == file}
        save_file(content, folder / file, metadata={"format": "pt"})
    if files:
        (folder / "model.safetensors.index.json").write_text(json.dumps({"metadata": {}, "weight_map": homes}))
    tokenizer = Tokenizer(models.WordLevel({f"t{n}": n for n in range(config["vocab_size"])}, unk_token="t0"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def _layer_shapes(config, prefix, input_size=None):
    hidden, inner, head_dim = config["hidden_size"], config["intermediate_size"], config["head_dim"]
    q_size, kv_size = config["num_attention_heads"] * head_dim, config["num_key_value_heads"] * head_dim
    shapes = {
        "input_layernorm.weight": (hidden,),
        "post_attention_layernorm.weight": (hidden,),
        "self_attn.o_proj.weight": (hidden, q_size),
        "mlp.gate_proj.weight": (inner, hidden),
        "mlp.up_proj.weight": (inner, hidden),
        "mlp.down_proj.weight": (hidden, inner),
    }
    for name, size in {"q": q_size, "k": kv_size, "v": kv_size}.items():
        shapes[f"self_attn.{name}_proj.weight"] = (size, input_size or hidden)
        if config["model_type"] in ("qwen2", "mimo") or config.get("attention_bias"):
            shapes[f"self_attn.{name}_proj.bias"] = (size,)
    if config.get("attention_bias"):
        shapes["self_attn.o_proj.bias"] = (hidden,)
    if config["model_type"] == "qwen3":
        shapes |= {"self_attn.q_norm.weight": (head_dim,), "self_attn.k_norm.weight": (head_dim,)}
    return {prefix + name: shape for name, shape in shapes.items()}


def _random_tensors(shapes, seed, branch_gain):
    """`branch_gain` scales what attention and the MLP add to the stream, and so how much context matters."""
    generator = torch.Generator().manual_seed(seed)
    tensors = {}
    for name, shape in shapes.items():
        noise = torch.randn(shape, generator=generator)
        if len(shape) == 1:
            tensors[name] = 0.2 * noise + name.endswith("norm.weight")
        elif "embed_tokens" in name:
            tensors[name] = noise
        else:
            gain = branch_gain if "o_proj" in name or "down_proj" in name else 2 if "lm_head" in name else 1
            tensors[name] = noise * gain / shape[1] ** 0.5
    return tensors


def _random_target(config, seed, branch_gain=1.0):
    table = (config["vocab_size"], config["hidden_size"])
    shapes = {"model.embed_tokens.weight": table, "model.norm.weight": table[1:]}
    if not config["tie_word_embeddings"]:
        shapes["lm_head.weight"] = table
    for index in range(config["num_hidden_layers"]):
        shapes |= _layer_shapes(config, f"model.layers.{index}.")
    return _random_tensors(shapes, seed, branch_gain)


def _norm(x, weight):
    return x * (x.square().mean(-1, keepdim=True) + 1e-5).rsqrt() * weight


def _layer(config, tensors, prefix, stream, attention_input=None):
    """One decoder layer over whole sequences, [batch, length, hidden]."""

    def project(name, x):
        return functional.linear(x, tensors[f"{prefix}{name}_proj.weight"], tensors.get(f"{prefix}{name}_proj.bias"))

    def rotate(x):
        first, second = x.chunk(2, dim=-1)
        return x * angles.cos() + torch.cat([-second, first], dim=-1) * angles.sin()

    size = config["head_dim"]
    angles = torch.arange(stream.shape[1])[:, None] * config["rope_theta"] ** -(torch.arange(0, size, 2) / size)
    angles = angles.repeat(1, 2)
    x = _norm(stream, tensors[f"{prefix}input_layernorm.weight"]) if attention_input is None else attention_input
    q, k, v = (project(f"self_attn.{name}", x).unflatten(-1, (-1, size)).transpose(1, 2) for name in "qkv")
    mixed = functional.scaled_dot_product_attention(rotate(q), rotate(k), v, is_causal=True, enable_gqa=True)
    stream = stream + project("self_attn.o", mixed.transpose(1, 2).flatten(2))
    x = _norm(stream, tensors[f"{prefix}post_attention_layernorm.weight"])
    return stream + project("mlp.down", functional.silu(project("mlp.gate", x)) * project("mlp.up", x))


def target_forward(config, tensors, tokens):
    """The logits, and the stream entering each layer and leaving the last."""
    streams = [tensors["model.embed_tokens.weight"][tokens]]
    for index in range(config["num_hidden_layers"]):
        streams.append(_layer(config, tensors, f"model.layers.{index}.", streams[-1]))
    return _norm(streams[-1], tensors["model.norm.weight"]) @ tensors["lm_head.weight"].T, streams


def mtp_forward(config, tensors, module, state, next_tokens):
    """A MiMo module's logits and next state."""
    prefix = f"model.mtp_layers.{module}."
    embedded = tensors["model.embed_tokens.weight"][next_tokens] * (torch.arange(state.shape[1]) > 0)[:, None]
    halves = (
        _norm(state, tensors[f"{prefix}hidden_layernorm.weight"]),
        _norm(embedded, tensors[f"{prefix}token_layernorm.weight"]),
    )
    stream = _layer(config, tensors, prefix, torch.cat(halves, dim=-1) @ tensors[f"{prefix}input_proj.weight"].T)
    state = _norm(stream, tensors[f"{prefix}final_layernorm.weight"])
    return state @ tensors["lm_head.weight"].T, state


def eagle3_forward(config, tensors, state, embedded):
    """An EAGLE-3 head's logits over its draft vocabulary, and its next state."""
    halves = (
        _norm(embedded, tensors["midlayer.input_layernorm.weight"]),
        _norm(state, tensors["midlayer.hidden_norm.weight"]),
    )
    residual = halves[1] if config.get("norm_before_residual") else state
    state = _layer(config, tensors, "midlayer.", residual, torch.cat(halves, dim=-1))
    return _norm(state, tensors["norm.weight"]) @ tensors["lm_head.weight"].T, state


def _lessons(config, tensors):
    """Random prompts that the target mostly continues greedily, with its logits and streams."""
    generator = torch.Generator().manual_seed(1)
    tokens = torch.randint(VOCAB_SIZE, (96, 20), generator=generator)
    for length in range(4, tokens.shape[1]):
        if length % 8:
            tokens[:, length] = target_forward(config, tensors, tokens[:, :length])[0][:, -1].argmax(-1)
    return tokens, *target_forward(config, tensors, tokens)


def _fit(trained, draft, tokens, logits, features, steps=120):
    """Teach `draft(depth, state, next_tokens)` the target's distribution, DRAFTS tokens deep."""
    optimizer = torch.optim.Adam([tensor.requires_grad_() for tensor in trained.values()], lr=1e-2)
    wanted = (2 * logits).softmax(-1)
    for step in range(steps):
        rows = slice(step % 12, None, 12)
        optimizer.param_groups[0]["lr"] = 1e-2 * (1 - step / steps)
        state, loss = features[rows], 0
        for depth in range(DRAFTS):
            guess, state = draft(depth, state[:, :-1], tokens[rows, depth + 1 :])
            loss += functional.cross_entropy(2 * guess.flatten(0, 1), wanted[rows, depth + 1 :].flatten(0, 1))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()


@cache
@torch.inference_mode(False)  # the first test to ask for a head may itself run in inference mode
@torch.enable_grad()
def _fitted_mtp(modules):
    config = tiny_config("mimo", num_nextn_predict_layers=modules)
    target, hidden, shapes = _random_target(config, seed=0, branch_gain=0.15), config["hidden_size"], {}
    for module in range(modules):
        prefix = f"model.mtp_layers.{module}."
        shapes |= _layer_shapes(config, prefix) | {f"{prefix}input_proj.weight": (hidden, 2 * hidden)}
        shapes |= {f"{prefix}{name}_layernorm.weight": (hidden,) for name in ("token", "hidden", "final")}
    trained = _random_tensors(shapes, seed=2, branch_gain=0.1)
    tensors = target | trained
    tokens, logits, streams = _lessons(config, target)
    _fit(
        trained, lambda depth, *rows: mtp_forward(config, tensors, depth % modules, *rows), tokens, logits, streams[-1]
    )
    return config, tensors


@cache
@torch.inference_mode(False)  # the first test to ask for a head may itself run in inference mode
@torch.enable_grad()
def _fitted_eagle3():
    config = tiny_config("llama", num_hidden_layers=8)
    target, hidden = _random_target(config, seed=0, branch_gain=0.07), config["hidden_size"]
    tokens, logits, streams = _lessons(config, target)
    frequency = logits.argmax(-1).flatten().bincount(minlength=VOCAB_SIZE)
    token_ids = frequency.argsort(descending=True, stable=True)[:DRAFT_VOCAB_SIZE].sort().values

    head_config = tiny_config(
        "llama", architectures=["LlamaForCausalLMEagle3"], num_hidden_layers=1, draft_vocab_size=DRAFT_VOCAB_SIZE
    )
    shapes = _layer_shapes(head_config, "midlayer.", 2 * hidden) | {
        "fc.weight": (hidden, 3 * hidden),
        "midlayer.hidden_norm.weight": (hidden,),
        "norm.weight": (hidden,),
        "lm_head.weight": (DRAFT_VOCAB_SIZE, hidden),
    }
    head = _random_tensors(shapes, seed=2, branch_gain=0.1)

    def draft(depth, state, next_tokens):
        state = state if depth else state @ head["fc.weight"].T
        return eagle3_forward(head_config, head, state, target["model.embed_tokens.weight"][next_tokens])

    _fit(head, draft, tokens, logits[..., token_ids], torch.cat([streams[2], streams[4], streams[5]], dim=-1))
    tables = {"d2t": token_ids - torch.arange(DRAFT_VOCAB_SIZE), "t2d": torch.isin(torch.arange(VOCAB_SIZE), token_ids)}
    return (config, target), (head_config, head | tables)
