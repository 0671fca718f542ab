from textwrap import indent

import pytest
import yaml

import cgconfig
from cgconfig.traffic import tune
from tests.cgconfig.traffic.samples import DEFAULT, FILTERED, GREEDY, MTP, traffic_of

BASE = {"max_batch_size": 16, "tensor_parallel_size": 2, **MTP}
FAST_PATHS = {"model": {"model_type": "qwen3_5_moe"}, "gpu": "B200"}


def tuned(folder, config, steps=(), requests=(), max_graphs=None, worker=None, **options):
    file = folder / "config.yaml"
    file.write_text(config if isinstance(config, str) else yaml.safe_dump(config))
    tuning = tune(file, traffic_of(folder, steps, requests), max_graphs=max_graphs, worker=worker, **options)
    tuning.write()
    assert cgconfig.validate(file, **options).ok
    assert cgconfig.plan(file, worker=worker, **options) == tuning.after.plan
    return tuning.after.plan, file.read_text()


@pytest.mark.parametrize(
    ("requests", "options", "variants"),
    [
        ([GREEDY], {}, ("greedy",)),
        ([GREEDY, {"logprobs": True}], {}, ("greedy",)),
        ([GREEDY] * 2000 + [FILTERED], {}, ("greedy", "advanced")),
        ([GREEDY, DEFAULT], {}, ("advanced",)),
        ([GREEDY, DEFAULT], FAST_PATHS, ("temperature_only",)),
        ([GREEDY] * 2000 + [DEFAULT], FAST_PATHS, ("greedy", "advanced")),
        ([GREEDY] * 20 + [DEFAULT, FILTERED], FAST_PATHS, ("greedy", "temperature_only", "advanced")),
        ([], {}, ("greedy", "advanced")),
    ],
)
def test_variants(tmp_path, requests, options, variants):
    plan, _ = tuned(tmp_path, BASE, [8], requests, **options)
    assert plan.variants == variants


@pytest.mark.parametrize(
    ("config", "release"),
    [(BASE, "1.3"), (BASE, "1.3.0rc20"), ({"enable_in_graph_sampling": True}, "1.4"), ({"max_batch_size": 8}, "1.4")],
)
def test_no_variants_where_they_cannot_be_listed(tmp_path, config, release):
    _, text = tuned(tmp_path, config, [8], [GREEDY], release=release)
    assert "sampling_variants" not in text and "batch_sizes" in text


def test_requests_alone_leave_the_sizes(tmp_path):
    plan, text = tuned(tmp_path, BASE, requests=[GREEDY])
    assert plan.variants == ("greedy",) and "batch_sizes" not in text and "padding" not in text


@pytest.mark.parametrize(("most", "release", "kept"), [(8, "1.4", False), (16, "1.4", True), (16, "1.2", False)])
def test_sizes_turn_padding_on_and_remove_a_conflicting_maximum(tmp_path, most, release, kept):
    maximum = f"  max_batch_size: {most}\n"
    config = f"max_batch_size: 16\ncuda_graph_config:\n  enable_padding: false # why\n{maximum}"
    _, text = tuned(tmp_path, config, [5, 5, 6, 11, 99], max_graphs=3, release=release)
    assert text == config.replace("false", "true").replace(maximum, maximum * kept) + "  batch_sizes: [6, 11, 16]\n"


def test_the_budget_counts_variants_and_a_schedule_keeps_its_bounds(tmp_path):
    config = BASE | {"speculative_config": MTP["speculative_config"] | {"draft_len_schedule": {4: 3, 12: 1}}}
    plan, _ = tuned(tmp_path, config, [3, 7, 7, 7, 14], max_graphs=9)
    assert (plan.batch_sizes, plan.graphs_per_rank) == ((4, 7, 12, 16), 8)
    with pytest.raises(cgconfig.UsageError, match="at least 6 graphs"):
        tuned(tmp_path, config, [3], max_graphs=5)


GRAPHS = "max_batch_size: 16\ncuda_graph_config:\n  max_batch_size: 8\n"
TRANSFER = "cache_transceiver_config: {backend: NIXL}\n"
ROLES = "context_servers: {num_instances: 1}\ngeneration_servers:\n  num_instances: 1\n"
ROLE = "  backend:\n    trtllm_config:\n      aggregated:\n"


@pytest.mark.parametrize(
    ("text", "worker"),
    [
        ('{"max_batch_size": 16}', None),
        ("max_batch_size: 16\ncuda_graph_config: {}\n", None),
        ("max_batch_size: 16\ncuda_graph_config:\n  batch_sizes:\n  - 1 # one\n  - 16\n", None),
        ("apiVersion: v1\nkind: ConfigMap\ndata:\n  a.yaml: |\n" + indent(GRAPHS, "    "), None),
        (TRANSFER + ROLES + indent(GRAPHS, "  "), None),
        (
            f"base:\n{ROLE}{indent(GRAPHS, ' ' * 8)}override_a:\n{ROLE}        max_seq_len: 99\n"
            "override_b: {name: b}\n",
            "override_a/aggregated",
        ),
        (
            f"backend:\n  trtllm_config:\n    prefill: &p\n{indent(TRANSFER + GRAPHS, ' ' * 6)}"
            "    decode:\n      <<: *p\n",
            None,
        ),
    ],
)
def test_every_form_is_edited_for_that_worker_alone(tmp_path, text, worker):
    (tmp_path / "before.yaml").write_text(text)
    plan, after = tuned(tmp_path, text, [5], max_graphs=2, worker=worker)
    assert plan.batch_sizes == (5, 16)
    others = (
        [p for p in cgconfig.plans(tmp_path / name) if p.name != plan.name] for name in ("before.yaml", "config.yaml")
    )
    assert next(others) == next(others)
    assert after.count("#") == text.count("#")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (
            f"base:\n{ROLE}        max_batch_size: 8\nzip_override_a:\n{ROLE}        max_seq_len: [64, 99]\n",
            {"worker": "zip_override_a[0]/aggregated"},
            "was not changed",
        ),
        (TRANSFER + GRAPHS + ROLES, {}, "was not changed"),
        ("cuda_graph_config: null\n", {}, "no decode graphs"),
        ("max_batch_size: 8\n", {"args": ["--set", "cuda_graph_config.batch_sizes=[1]"]}, "a flag overrules"),
    ],
)
def test_what_cannot_be_tuned_is_left_alone(tmp_path, text, options, message):
    with pytest.raises(cgconfig.UsageError, match=message):
        tuned(tmp_path, text, [5], **options)
    assert (tmp_path / "config.yaml").read_text() == text
