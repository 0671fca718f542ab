"""Running a model on whole sequences, without the engine around it."""

import json

import torch

from engine_ref.kernels import TokenBatch, select_kernels
from engine_ref.models import Checkpoint, Placement, load_decoder

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
PAGE_SIZE = 16
PAGES = 8


def load(folder, dummy=False, vocabulary=None, device=DEVICE, dtype=torch.float32, **placement):
    place = Placement(device, dtype, select_kernels(device), **placement)
    return load_decoder(Checkpoint(folder, dummy), place, vocabulary=vocabulary)


def span(start, stop, device=DEVICE, **extra):
    """One request's tokens from `start` to `stop`, in pages that follow each other."""
    positions = torch.arange(start, stop, device=device)
    page_table = torch.arange(PAGES, device=device)[None]
    return TokenBatch(positions, positions, page_table, torch.tensor([stop], device=device), **extra)


def prefill(model, tokens, taps=(), **extra):
    batch = span(0, len(tokens), model.place.device, **extra)
    return model.forward(tokens.to(model.place.device), batch, model.new_cache(PAGES, PAGE_SIZE), taps)


def all_logits(model, tokens, **extra):
    return model.logits(prefill(model, tokens, **extra)[0]).float().cpu()


def random_tokens(count, seed=0, vocab_size=64):
    return torch.randint(vocab_size, (count,), generator=torch.Generator().manual_seed(seed))


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))
    return folder


def draft_logits(target, heads, tokens, depth=3):
    """Each draft step's logits over a whole sequence, with the true tokens fed in."""
    tokens = tokens.to(target.place.device)
    state, logits = heads[0].project(prefill(target, tokens, heads[0].taps)[1]), []
    for step in range(depth):
        head, batch = heads[step % len(heads)], span(0, len(tokens) - step - 1, target.place.device)
        state = head.forward(tokens[step + 1 :], state[:-1], batch, head.new_cache(PAGES, PAGE_SIZE))
        logits.append(head.logits(state).cpu())
    return logits
