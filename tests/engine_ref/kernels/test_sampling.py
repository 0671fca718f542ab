import pytest
import torch

# The interpreter's numpy warns of log(0), which is how min-p 0 becomes no cutoff.
pytestmark = pytest.mark.filterwarnings("ignore:divide by zero encountered in log")

# temperature, top-k, top-p, min-p
SETTINGS = [
    (1.0, 0, 1.0, 0.0),
    (0.7, 5, 1.0, 0.0),
    (0.8, 0, 0.9, 0.0),
    (1.3, 0, 1.0, 0.05),
    (2.0, 300, 0.6, 0.0),
    (1.5, 40, 0.95, 0.2),
    (1.0, 10**6, 1e-6, 0.0),
]
WIDTH = 5000  # two of the Triton kernels' chunks


def columns(settings):
    return [torch.tensor(column) for column in zip(*settings, strict=True)]


def test_plain_filters_match_transformers(plain):
    from transformers import generation

    logits = 3 * torch.randn(len(SETTINGS), 500)
    temperature, *filters = columns(SETTINGS)
    actual = plain.probabilities(logits, temperature, plain.cutoffs(logits, temperature, *filters))
    for row, (temperature, top_k, top_p, min_p) in enumerate(SETTINGS):
        scores = generation.TopKLogitsWarper(top_k or 500)(None, logits[row, None] / temperature)
        scores = generation.MinPLogitsWarper(min_p)(None, generation.TopPLogitsWarper(top_p)(None, scores))
        assert torch.equal(actual[row] > 0, scores[0].isfinite())
        torch.testing.assert_close(actual[row], scores[0].softmax(-1))


@pytest.mark.parametrize(
    ("precision", "shift"), [(torch.float32, 0), (torch.float16, -20), (torch.bfloat16, -6)], ids=str
)
def test_the_search_keeps_the_tokens_that_a_sort_keeps(plain, fused, precision, shift):
    logits = (3 * torch.randn(len(SETTINGS), WIDTH) + shift).to(precision)
    logits[:, ::7] = -torch.inf
    actual, wanted = (
        (logits >= kernels.cutoffs(logits, *columns(SETTINGS))[:, None]) & logits.isfinite()
        for kernels in (fused, plain)
    )
    assert torch.equal(actual, wanted)


def test_ties_at_the_cutoff_all_pass(kernels):
    logits = torch.tensor([[0.0, 2.0, -0.0, -1.0, 0.0]]).repeat(2, 1).half()
    cutoffs = kernels.cutoffs(logits, *columns([(1.0, 2, 1.0, 0.0), (1.0, 0, 0.7, 0.0)]))
    assert (logits >= cutoffs[:, None]).tolist() == [[True, True, True, False, True]] * 2


def test_both_paths_draw_the_same_tokens(plain, fused, dtype):
    logits = torch.randn(len(SETTINGS), WIDTH).to(dtype)
    temperature, *filters = columns(SETTINGS)
    keys = torch.tensor([0, 1, -5, 2**62, 7, 7, 7]), torch.tensor([0, 0, 3, 2**40, 1, 2, 3])
    for cutoffs in (None, plain.cutoffs(logits, temperature, *filters)):
        actual, wanted = (kernels.draw(logits, temperature, *keys, cutoffs, 100) for kernels in (fused, plain))
        torch.testing.assert_close(actual, wanted)
    assert torch.equal(fused.uniform(*keys), plain.uniform(*keys))


def test_greedy_rows_take_the_first_best_token(kernels, dtype):
    logits = torch.randn(3, WIDTH).to(dtype)
    logits[0, [4500, 9, 700]] = logits[1, [4999, 4200]] = logits[2, 0] = 6.0
    temperature, keys = torch.tensor([0.0, 5e-5, 0.0]), torch.arange(3)
    assert kernels.argmax(logits).tolist() == [9, 4200, 0]
    assert kernels.draw(logits, temperature, keys, keys)[1].tolist() == [9, 4200, 0]
    assert kernels.probabilities(logits, temperature).nonzero()[:, 1].tolist() == [9, 4200, 0]


def test_a_broken_row_still_gives_a_token(kernels):
    logits = torch.tensor([[torch.nan], [-torch.inf]]).repeat(1, 70)
    assert kernels.draw(logits, torch.ones(2), torch.arange(2), torch.arange(2))[1].max() < 70


def test_a_draw_depends_on_neither_its_batch_nor_the_sharding(kernels):
    logits, temperature, seeds, counters = torch.randn(6, 200), torch.ones(6), torch.arange(6), torch.arange(6) * 3
    whole = kernels.draw(logits, temperature, seeds, counters)[1]
    assert kernels.draw(logits[4:5], temperature[4:5], seeds[4:5], counters[4:5])[1] == whole[4]
    shards = [kernels.draw(logits[:, at : at + 50], temperature, seeds, counters, None, at) for at in range(0, 200, 50)]
    scores, ids = (torch.stack(part) for part in zip(*shards, strict=True))
    assert torch.equal(ids.gather(0, scores.argmax(0, keepdim=True))[0], whole)


@pytest.mark.parametrize("varying", ["seed", "counter"])
@pytest.mark.parametrize("setting", [(0.7, 0, 1.0, 0.0), (1.5, 9, 0.9, 0.05)])
def test_draws_follow_the_distribution(plain, fused, device, setting, varying):
    kernels, draws = fused if device.type == "cuda" else plain, 40_000
    logits = torch.linspace(-2, 2, 16).repeat(draws, 1)
    temperature, *filters = (column.expand(draws) for column in columns([setting]))
    keys = (torch.arange(draws), torch.full((draws,), 3))[:: 1 if varying == "seed" else -1]
    cutoffs = kernels.cutoffs(logits, temperature, *filters)
    counts = kernels.draw(logits, temperature, *keys, cutoffs)[1].bincount(minlength=16)
    expected = draws * plain.probabilities(logits[:1], temperature[:1], cutoffs[:1])[0]
    assert not counts[expected == 0].any()
    assert ((counts - expected) ** 2 / expected)[expected > 0].sum() < 37.7  # chi-squared at 15 degrees, p = 0.001
    deciles = kernels.uniform(*keys).histc(10, 0, 1)
    assert ((deciles - draws / 10) ** 2 / (draws / 10)).sum() < 27.9
