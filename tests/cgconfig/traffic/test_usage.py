import pytest

from cgconfig.graphs.plan import EagerReason
from cgconfig.traffic import assess
from tests.cgconfig.traffic.samples import DEFAULT, FILTERED, GREEDY, MTP, log_line, read_text, traffic_of


def config(padding=True, variants=None, **more):
    graphs = {"batch_sizes": [1, 4, 8, 64], "enable_padding": padding, "sampling_variants": variants}
    return {"cuda_graph_config": graphs, **more}


def test_a_log_alone_is_counted(tmp_path):
    usage = assess(config(), traffic_of(tmp_path, [1, 3, 4, 60, 65]))
    assert (usage.exact, usage.padded, usage.padding_rows) == (2, 2, 5)
    assert usage.eager_by_reason == {EagerReason.TOO_LARGE: 1}
    assert usage.unused_sizes == [8]
    assert usage.is_counted and not usage.assumptions


def test_one_sampled_request_decides_its_batch(tmp_path):
    traffic = traffic_of(tmp_path, [64] * 100, [GREEDY] * 49 + [DEFAULT])
    usage = assess(config(variants=["greedy"], **MTP), traffic)
    assert round(usage.eager) == 73
    assert not usage.is_counted and "independent" in usage.assumptions[0]


def test_under_attention_dp_it_decides_for_every_rank(tmp_path):
    traffic = traffic_of(tmp_path, [8] * 100, [GREEDY] * 49 + [FILTERED])
    usage = assess(config(tensor_parallel_size=8, enable_attention_dp=True, **MTP), traffic)
    assert round(usage.replays_by_variant["advanced"]) == 73
    assert not usage.is_counted and "1 of 8" in usage.assumptions[0]


@pytest.mark.parametrize(("padding", "eager"), [(True, {}), (False, {EagerReason.RANKS_DIFFER: 1})])
def test_ranks_that_differ(tmp_path, padding, eager):
    traffic = read_text(tmp_path, log_line(1, rank=0) + log_line(4, rank=1))
    usage = assess(config(padding, tensor_parallel_size=2, enable_attention_dp=True), traffic)
    assert usage.is_counted and usage.steps == 1 and usage.eager_by_reason == eager


def test_a_variant_that_no_request_needs_is_never_used(tmp_path):
    usage = assess(config(**MTP), traffic_of(tmp_path, [1, 4, 8], [GREEDY]))
    assert set(usage.unused_graphs) == {(64, "greedy"), *((size, "advanced") for size in (1, 4, 8, 64))}


@pytest.mark.parametrize(
    ("speculation", "refused"),
    [
        (None, {}),
        ({"decoding_type": "NGram"}, {}),
        ({}, {"penalties": 1, "logprobs": 1}),
        ({"enable_penalty": True}, {"logprobs": 1}),
        ({"advanced_sampling_mode": "no_topk"}, {"penalties": 1, "logprobs": 1, "min_p": 1}),
    ],
)
def test_which_requests_are_refused(tmp_path, speculation, refused):
    traffic = traffic_of(tmp_path, requests=[{"frequency_penalty": 1}, {"logprobs": True}, {"min_p": 0.1}])
    settings = {} if speculation is None else {"speculative_config": MTP["speculative_config"] | speculation}
    mix = assess(settings, traffic).mix
    assert mix.refused_for == refused
    assert mix.admitted.total() == 3 - len(refused)
