"""The validator and the reference engine agree: on what is refused, what is captured, and what each batch replays."""

from functools import partial

import cgconfig
from cgconfig.graphs.plan import Batch
from cgconfig.graphs.variants import Variant, classify_batch
from cgconfig.keypaths import lookup
from tests.engine_ref.conftest import rank_pools, setups  # noqa: F401
from tests.engine_ref.serving import STRATEGIES
from tests.fuzz import landmarks
from tests.fuzz.budget import count, count_config, fuzzed
from tests.fuzz.cases import NEWEST, PLAIN, Case, Mutator, merged
from tests.fuzz.choices import made_by
from tests.fuzz.engine_runs import SAMPLINGS, run_engine
from tests.fuzz.variant_space import EVERY_SUBSET

ENGINE_RULES_READ = [name for e in landmarks.examples("trips") if e.options.get("engine") for name in e.reads]
LONGEST_DRAFT, MOST_GRAPHS, TAPPED_LAYERS = 8, 16, 3


def deployment(choose, ranks):
    """A strategy, a config that mostly suits it, and a workload."""
    strategy = choose.of([*STRATEGIES, "mtp_eagle"])
    sizes = [1 + choose.below(7) for _ in range(1 + choose.below(3))]
    graphs = choose.of(({"batch_sizes": sizes}, {"max_batch_size": sizes[0]}, {"batch_sizes": sizes}))
    config = {
        "tensor_parallel_size": ranks,
        "enable_attention_dp": choose.chance(0.4),
        "max_batch_size": 1 + choose.below(6),
        "max_num_tokens": choose.of((64, 64, 8, 12, 16)),
        "max_seq_len": choose.of((32, 24, 9)),
        "disable_overlap_scheduler": choose.chance(0.3),
        "enable_chunked_prefill": choose.chance(0.3),
        "kv_cache_config": {"tokens_per_block": choose.of((8, 4, 32))},
        "cuda_graph_config": graphs | {"enable_padding": choose.chance(0.6)},
    }
    if strategy != "vanilla":
        length = 1 + choose.below(3)
        limits = [{}, {}, {"max_concurrency": 2}, {"draft_len_schedule": {sizes[0]: length, 8: choose.below(length)}}]
        switches = [{}, {}, {}, {"use_rejection_sampling": True}, {"enable_penalty": True}]
        config["speculative_config"] = {"max_draft_len": length} | choose.of(limits) | choose.of(switches)
        subsets = [s for s in EVERY_SUBSET if s and (strategy == "mtp_eagle" or "temperature_only" not in s)]
        config["cuda_graph_config"]["sampling_variants"] = choose.of([None, None, *map(list, subsets)])
    requests = [
        (choose.below(3), 1 + choose.below(10), 2 + choose.below(5), choose.below(len(SAMPLINGS)) * choose.chance(0.5))
        for _ in range(1 + choose.below(4 * ranks + 2))
    ]
    return strategy, config, requests, choose


def mutated(choose, setup, config):
    if setup.speculation:
        config["speculative_config"] = setup.speculation | config["speculative_config"]
    own = [name for name in landmarks.sites_by_name(NEWEST, "ServeConfig") if name.partition(".")[0] in config]
    read = [name for name in own if name in landmarks.names_read()]
    mutator = Mutator(choose, NEWEST, PLAIN, choose.of((own, read, ENGINE_RULES_READ)))
    if choose.chance(0.1):
        merged(config, choose.of(landmarks.examples(choose.of(("passes", "trips")))).config)
    for _ in range(choose.below(3)):
        mutator.mutate(config, "ServeConfig")
    _keep_local_and_small(config, setup)
    _keep_within_the_weights(config)
    return config


def _keep_local_and_small(config, setup):
    """A made-up name of a checkpoint would send the engine to the hub, and no config can tell that it is missing."""
    config.pop("tokenizer", None)
    if isinstance(section := config.get("speculative_config"), dict):
        section.pop("speculative_model_dir", None)
        ours = setup.speculation or {}
        if section.get("decoding_type") != ours.get("decoding_type") or "speculative_model" not in ours:
            section.pop("speculative_model", None)
        elif isinstance(section.get("speculative_model"), str):
            section["speculative_model"] = ours["speculative_model"]
        for key in ("max_draft_len", "num_nextn_predict_layers"):
            if type(section.get(key)) is int:
                section[key] = min(section[key], LONGEST_DRAFT)


def _keep_within_the_weights(config):
    """Only the loaded weights say what a token's KV weighs, and how many layers an EAGLE-3 head reads."""
    cache, speculation = config.get("kv_cache_config"), config.get("speculative_config")
    if type(size := lookup(cache, ("max_gpu_total_bytes",))) is int and size > 0:
        cache["max_gpu_total_bytes"] += 2**20
    layers = lookup(speculation, ("eagle3_layers_to_capture",))
    if isinstance(layers, list) and layers and len(set(map(repr, layers))) != TAPPED_LAYERS:
        del speculation["eagle3_layers_to_capture"]


def assert_agreement(setups, deployment, ranks, run):  # noqa: F811
    strategy, config, requests, choose = deployment
    model = setups[strategy].model
    case = Case(mutated(choose, setups[strategy], config), {"args": [], "engine": "reference", "model": model})
    errors = sorted(error.rule for error in case.validate(facts={"engine.ranks": ranks}).errors)
    plan = None if errors else cgconfig.plan(config, **case.options)
    if plan and plan.graphs_per_rank > MOST_GRAPHS:
        return count("too many graphs to start")
    results = run(model, config, requests)
    assert [result.refused_by for result in results] == [errors or None] * ranks, config
    count_config(case.without("model"))
    count("refusals" if errors else "engine starts")
    if errors:
        return None
    for result in results:
        assert sorted(result.captured) == sorted(plan.keys) and len(result.captured) == plan.graphs_per_rank, config
    for steps in zip(*(result.steps for result in results), strict=True):
        batches = [Batch(len(step.needs), classify_batch(map(Variant, step.needs))) for step in steps]
        assert {step.replayed for step in steps} == {plan.route_ranks(batches).key}, (config, batches)
        count("steps replayed" if steps[0].replayed else "steps eager")
    return None


@fuzzed(made_by(deployment, 1), quick=25, chunk=160)
def test_one_rank_does_as_validate_and_plan_say(setups, case):  # noqa: F811
    assert_agreement(setups, case, 1, lambda *arguments: [run_engine(*arguments)])


@fuzzed(made_by(deployment, 2), quick=8, chunk=60)
def test_two_ranks_do_as_validate_and_plan_say(setups, rank_pools, case):  # noqa: F811
    assert_agreement(setups, case, 2, partial(rank_pools(2).run, run_engine))
