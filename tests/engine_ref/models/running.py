"""Running a model on whole sequences, without the engine around it."""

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
