import pytest

import cgconfig
from cgconfig.graphs.plan import Batch, EagerReason, GraphKey
from cgconfig.graphs.sizes import batch_ladder, length_ladder, token_ladder
from cgconfig.graphs.variants import Variant, classify_request
from tests.cgconfig.helpers import MTP

PADDED = {"cuda_graph_config": {"enable_padding": True, "max_batch_size": 256}}
GREEDY, TEMPERATURE, ADVANCED = Variant.GREEDY, Variant.TEMPERATURE_ONLY, Variant.ADVANCED


@pytest.mark.parametrize(
    ("most", "padded", "unpadded", "padded_on_1_2"),
    [(1, 1, 1, 1), (20, 6, 20, 6), (128, 19, 34, 19), (200, 21, 35, 20), (300, 22, 36, 21), (2048, 49, 38, 23)],
)
def test_ladder_lengths(most, padded, unpadded, padded_on_1_2):
    ladders = batch_ladder(most, True, "1.4"), batch_ladder(most, False, "1.4"), batch_ladder(most, True, "1.2")
    assert [len(ladder) for ladder in ladders] == [padded, unpadded, padded_on_1_2]
    assert {ladder[-1] for ladder in ladders} == {most}


def test_encoder_ladders():
    assert token_ladder(400, False) == [1, 2, 4, 8, 16, 32, 48, 64, 96, 128, 160, 192, 224, 256, 384, 400]
    assert token_ladder(9000, True)[-4:] == [3072, 4096, 8192, 9000]
    assert length_ladder(300, True) == [1, 2, 4, 8, 16, 32, 64, 128, 256, 300]
    assert length_ladder(700, False)[-7:] == [256, 320, 384, 448, 512, 640, 700]


@pytest.mark.parametrize(
    ("config", "sizes", "largest", "graphs"),
    [
        ({**PADDED, **MTP}, 21, 256, 42),
        ({**PADDED, **MTP, "max_num_tokens": 400}, 16, 100, 32),
        ({**MTP, "max_num_tokens": 400}, 33, 64, 66),
        ({**PADDED, **MTP, "max_num_tokens": 3}, 0, None, 0),
        ({**PADDED, **MTP, "max_batch_size": 16, "max_seq_len": 2}, 4, 8, 8),
        (
            {**PADDED, "max_num_tokens": 512, "speculative_config": {"decoding_type": "PARD", "max_draft_len": 4}},
            11,
            64,
            22,
        ),
        ({**PADDED, "enable_in_graph_sampling": True}, 21, 256, 42),
        ({**PADDED, "lora_config": {"cuda_graph_specialize_lora": True}}, 21, 256, 42),
        ({**PADDED, "sparse_attention_config": {"algorithm": "dsa"}}, 21, 256, 42),
        (
            {**PADDED, "sparse_attention_config": {"algorithm": "dsa", "index_topk": 2048}, "max_seq_len": 1024},
            21,
            256,
            21,
        ),
        (
            {**PADDED, "speculative_config": {"decoding_type": "NGram", "max_draft_len": 3, "max_concurrency": 8}},
            21,
            256,
            42,
        ),
        ({"cuda_graph_config": {"batch_sizes": [8, 2, 2, 0]}}, 2, 8, 2),
    ],
)
def test_graph_counts(config, sizes, largest, graphs):
    plan = cgconfig.plan(config, [], "1.4")
    assert (len(plan.batch_sizes), max(plan.batch_sizes, default=None), plan.graphs_per_rank) == (
        sizes,
        largest,
        graphs,
    )


def test_the_third_variant_is_possible_until_the_model_and_gpu_are_known():
    config = {**PADDED, **MTP, "tensor_parallel_size": 2}
    unknown, known = cgconfig.plan(config), cgconfig.plan(config, model={"model_type": "qwen3_5"}, gpu="B200")
    assert (unknown.graphs_per_rank, unknown.possible_variants) == (42, (TEMPERATURE,))
    assert (known.graphs_per_rank, known.possible_variants) == (63, ())
    assert cgconfig.plan(config, gpu="H100").possible_variants == ()


@pytest.mark.parametrize(
    ("settings", "variant"),
    [
        ({}, GREEDY),
        ({"seed": 1, "min_p": 0}, GREEDY),
        ({"temperature": 0, "top_p": 0.5}, GREEDY),
        ({"temperature": 0.7, "top_k": 1}, GREEDY),
        ({"temperature": 0.7, "top_p": 0}, GREEDY),
        ({"temperature": 0.7, "min_p": 1}, GREEDY),
        ({"temperature": 1.0}, TEMPERATURE),
        ({"top_k": 0}, TEMPERATURE),
        ({"top_p": 1.0}, TEMPERATURE),
        ({"temperature": 1.0, "seed": 0}, ADVANCED),
        ({"min_p": 0.1}, ADVANCED),
        ({"top_k": 40}, ADVANCED),
    ],
)
def test_classify_request(settings, variant):
    assert classify_request(**settings) is variant


def test_routes():
    plan = cgconfig.plan({"cuda_graph_config": {"batch_sizes": [2, 8], "sampling_variants": ["greedy"]}, **MTP})
    assert plan.route(8).key == GraphKey(8, GREEDY)
    assert plan.route(5).reason is EagerReason.SIZE_NOT_CAPTURED
    assert plan.route(9).reason is EagerReason.TOO_LARGE
    assert plan.route(8, ADVANCED).reason is EagerReason.VARIANT_NOT_CAPTURED
    assert plan.route_ranks([Batch(8), Batch(2)]).reason is EagerReason.RANKS_DIFFER


def test_ranks_pad_to_the_largest_and_take_the_most_demanding_variant():
    assert cgconfig.plan({**PADDED, **MTP}).route_ranks([Batch(0), Batch(9), Batch(1, TEMPERATURE)]).key == (
        16,
        ADVANCED,
    )


def test_padding_never_crosses_a_change_of_draft_length():
    graphs = {"batch_sizes": [16, 64], "enable_padding": True}
    plan = cgconfig.plan({"cuda_graph_config": graphs, "speculative_config": {"decoding_type": "AUTO"}})
    assert (plan.route(20).reason, plan.route(20).draft_len) == (EagerReason.DRAFT_LENGTH, 3)
    assert (plan.route(40).key, plan.route(40).draft_len) == ((64, GREEDY), 0)


def test_a_plan_says_that_it_leaves_prefill_graphs_out():
    for backend, said in ("piecewise", True), ("disabled", False), ("${BACKEND}", False):
        caveats = cgconfig.plan({"prefill_cuda_graph_backend": backend}, args=[]).caveats
        assert any("Prefill graphs" in caveat for caveat in caveats) == said


def test_the_prefill_sizes_are_those_that_the_warning_leaves():
    config = {
        "prefill_cuda_graph_backend": "breakable",
        "prefill_capture_num_tokens": [512, 64, 16, 64],
        "max_batch_size": 2,
        "max_seq_len": 100,
    }
    assert cgconfig.plan(config, args=[]).prefill_sizes == (16, 64)
    (warning,) = [f for f in cgconfig.validate(config, args=[]).findings if f.rule == "prefill-buckets-out-of-reach"]
    assert warning.message.endswith("captured for 512")
