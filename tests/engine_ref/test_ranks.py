"""Each `on_*` function runs on every rank."""

import logging.handlers
import os
import signal
from itertools import combinations

import pytest
import torch.distributed as dist

import cgconfig
from engine_ref import SamplingParams
from engine_ref.process_group import ProcessGroup
from engine_ref.reporting import log
from tests.engine_ref import checkpoints
from tests.engine_ref.ranks import Ranks
from tests.engine_ref.serving import (
    SAMPLED,
    STRATEGIES,
    Setup,
    assert_distribution,
    greedy,
    greedy_tokens,
    prompts,
    serve,
    traffic,
)

ATTENTION_DP = {"enable_attention_dp": True}
GREEDY, TEMPERATURE, SEEDED, TOP_P = {}, {"temperature": 0.8}, {"temperature": 0.8, "seed": 1}, {"top_p": 0.9}


def start(setup, options=None, **settings):
    return setup.start(options, tensor_parallel_size=int(os.environ["WORLD_SIZE"]), **settings)


def listen():
    handler = logging.handlers.BufferingHandler(1000)
    log.handlers = [handler]
    return handler.buffer


def at_once(samplings, max_tokens=6):
    params = [SamplingParams(max_tokens=max_tokens, **sampling) for sampling in samplings]
    return [(0, prompt, each) for prompt, each in zip(prompts(len(params)), params, strict=True)]


def on_serve(setup, requests, settings, options=None):
    records, llm = listen(), start(setup, options, **settings)
    tokens = serve(llm, requests)
    return tokens, llm.stats, [message for record in records if "eagerly" in (message := record.getMessage())]


@pytest.mark.parametrize("settings", [{}, ATTENTION_DP], ids=["tp", "attention_dp"])
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_ranks_give_the_greedy_tokens(ranks, setups, strategy, settings):
    expected = greedy_tokens(setups[strategy].model, traffic(0.5))
    for tokens, stats, _ in ranks.run(on_serve, setups[strategy], traffic(0.5), settings):
        assert tokens == expected and stats.steps_replayed


@pytest.mark.parametrize("settings", [{}, ATTENTION_DP | {"padding": False}], ids=["tp", "attention_dp"])
def test_ranks_give_one_ranks_sampled_and_penalized_tokens(rank_pools, setups, settings):
    setup = setups["mtp_eagle"].speculating(use_rejection_sampling=True)
    requests = [*traffic(**SAMPLED, seed=3), (9, [4, 5], SamplingParams(max_tokens=9, frequency_penalty=-0.5))]
    expected = serve(setup.start(), requests)
    for tokens, stats, _ in rank_pools(2).run(on_serve, setup, requests, settings):
        assert tokens == expected and stats.steps_replayed and stats.steps_eager


def test_a_vocabulary_that_does_not_divide_is_scored_whole(rank_pools, tmp_path):
    setup = Setup.of(checkpoints.write_target(tmp_path, vocab_size=67), "SA")
    for tokens, _, _ in rank_pools(2).run(on_serve, setup, at_once([GREEDY] * 2), {}):
        assert tokens == greedy_tokens(setup.model, at_once([GREEDY] * 2))


def on_routes(setup, variants):
    llm, routes = start(setup, variants=variants, sizes=[2]), []
    for sampling in GREEDY, TEMPERATURE, SEEDED, TOP_P:
        llm.stats.replays_by_variant.clear()
        (_, prompt, _), _ = requests = at_once([GREEDY, sampling], max_tokens=2)
        assert serve(llm, requests)[0] == greedy(setup.model, prompt, 2)
        routes.append("+".join(llm.stats.replays_by_variant) or "eager")
    return routes, llm.stats.graphs_captured


G, A, T = "greedy", "advanced", "temperature_only"
ROUTES = {
    (G,): [G, "eager", "eager"],
    (A,): [A, A, A],
    (T,): [T, T, "eager"],
    (G, A): [G, A, A],
    (G, T): [G, T, "eager"],
    (A, T): [T, T, A],
    (G, A, T): [G, T, A],
    None: [G, T, A],
}


@pytest.mark.parametrize("variants", [*(x for n in (1, 2, 3) for x in combinations((G, A, T), n)), None], ids=str)
def test_each_variant_list_routes_the_three_kinds_of_batch(ranks, setups, variants):
    expected = [*ROUTES[variants], ROUTES[variants][-1]], 3 if variants is None else len(variants)
    assert ranks.run(on_routes, setups["mtp_eagle"], variants and list(variants)) == [expected] * ranks.size


def on_sampling(setup, variant, count):
    """The samples, and the most numbers that any all-gather carried for each row of logits."""
    widest, gather = [0], ProcessGroup.all_gather
    ProcessGroup.all_gather = lambda group, x: widest.append(x.numel() // (4 * 200)) or gather(group, x)
    try:
        llm = start(setup, {"seed": 0}, variants=[variant], sizes=[200], max_batch_size=200, max_seq_len=8)
        tokens = serve(llm, [(0, [9, 4], SamplingParams(max_tokens=3, temperature=0.6))] * count)
    finally:
        ProcessGroup.all_gather = gather
    assert llm.stats.steps_replayed and not llm.stats.steps_eager
    return tokens, max(widest)


def test_temperature_only_is_exact_and_never_gathers_logits(ranks, setups):
    (samples, widest), *others = ranks.run(on_sampling, setups["mtp_eagle"], T, 1000)
    assert others == [(samples, widest)] * len(others)
    assert_distribution(setups["mtp_eagle"].model, [9, 4], samples, temperature=0.6)
    assert widest == 2
    assert ranks.run(on_sampling, setups["mtp_eagle"], A, 200)[0] == (samples[:200], 64 // ranks.size)


def on_rows(setup, requests, variants):
    """The rows of each decode step, the stats and the warnings."""
    records, llm, rows = listen(), start(setup, variants=variants, sizes=[4], **ATTENTION_DP), []
    run = llm.executor.runner.run
    llm.executor.runner.run = lambda *arguments: rows.append((step := run(*arguments)).rows) or step
    serve(llm, requests)
    return rows, llm.stats, [record.getMessage() for record in records if "eagerly" in record.getMessage()]


def test_one_ranks_sampled_request_makes_every_rank_run_eagerly(ranks, setups):
    # Requests are dealt in turn, and one-token ones end with their prefill: rank 0 keeps two, and the last rank none.
    requests = at_once([TEMPERATURE] + [GREEDY] * ranks.size, max_tokens=2)
    requests[ranks.size - 1] = (0, [1], SamplingParams(max_tokens=1))
    for rank, (rows, stats, warnings) in enumerate(ranks.run(on_rows, setups["mtp_eagle"], requests, [G])):
        assert rows == [2 if rank == 0 else 1]
        assert (stats.steps_replayed, stats.steps_eager, stats.padding_rows, len(warnings)) == (0, 1, 0, 1)


@pytest.mark.parametrize("samplings", [[SEEDED], [SEEDED, GREEDY]], ids=["idle", "greedy"])
def test_advanced_graphs_serve_an_idle_or_all_greedy_rank(ranks, setups, samplings):
    for rows, stats, warnings in ranks.run(on_rows, setups["mtp_eagle"], at_once(samplings), [A]):
        assert set(rows) == {4} and list(stats.replays_by_variant) == [A]
        assert not stats.steps_eager and not warnings


@pytest.mark.parametrize("settings", [{}, ATTENTION_DP], ids=["tp", "attention_dp"])
def test_ranks_prefetch_and_evict_alike(rank_pools, setups, settings):
    options = {"capture": "on_demand", "kernels": "torch", "prefetch": True, "warmup_steps": 1, "max_graphs": 2}
    counts = set()
    for tokens, stats, _ in rank_pools(2).run(on_serve, setups["vanilla"], traffic(3), settings, options):
        assert tokens == greedy_tokens(setups["vanilla"].model, traffic(3))
        counts.add((stats.graphs_captured, stats.graphs_prefetched, stats.graphs_evicted, stats.graph_nodes))
    assert len(counts) == 1 and all(counts.pop())


def on_capture_failure(setup):
    records, llm = listen(), start(setup, {"capture": "on_demand", "warmup_steps": 1})
    strategy, decode = llm.executor.strategy, llm.executor.strategy.decode
    if dist.get_rank() == 1:
        strategy.decode = lambda step: decode(step) or strategy.table.lengths.sum().item()
    return serve(llm, traffic(0.5)), llm.stats.steps_replayed, [record.getMessage() for record in records]


def test_a_capture_that_fails_on_one_rank_is_off_on_all(rank_pools, setups):
    for tokens, replayed, (warning,) in rank_pools(2).run(on_capture_failure, setups["sa"]):
        assert tokens == greedy_tokens(setups["sa"].model, traffic(0.5))
        assert not replayed and "A graph capture failed" in warning


def on_refusal(setup):
    try:
        start(setup, variants=[] if os.environ["RANK"] == "1" else None)
    except Exception as error:
        return f"{type(error).__name__}: {error}"


def test_a_config_that_one_rank_refuses_stops_them_all(ranks, setups):
    for rank, message in enumerate(ranks.run(on_refusal, setups["sa"])):
        assert message.startswith("ConfigError" if rank == 1 else "RankError: rank 1 raised ConfigError")
        assert "sampling_variants is empty" in message


def on_rules(setup, variants):
    try:
        start(setup, variants=variants)
    except cgconfig.ConfigError as error:
        return [finding.rule for finding in error.findings]


@pytest.mark.parametrize(
    ("model", "rule"),
    [
        ({"num_key_value_heads": 1}, "reference-model-does-not-divide"),
        ({"vocab_size": 67}, "temperature-only-needs-fast-paths"),
        ({"num_nextn_predict_layers": 3}, "temperature-only-needs-one-mtp-layer"),
    ],
)
def test_a_model_is_refused_by_the_rule_that_validate_gives(rank_pools, tmp_path, model, rule):
    setup = Setup.of(checkpoints.write_target(tmp_path, **{"num_nextn_predict_layers": 1} | model), "MTP")
    config = setup.config([T], tensor_parallel_size=2)
    assert cgconfig.validate(config, args=[], engine="reference").ok
    findings = cgconfig.validate(config, args=[], engine="reference", model=tmp_path).findings
    assert [finding.rule for finding in findings if finding.severity == "error"] == [rule]
    assert rank_pools(2).run(on_rules, setup, [T]) == [[rule]] * 2


def on_failure(setup, victim, killed):
    llm = start(setup)
    llm.submit([1], SamplingParams(max_tokens=50))
    for _ in range(3):
        llm.step()
    if dist.get_rank() == victim and killed:
        os.kill(os.getpid(), signal.SIGKILL)
    elif dist.get_rank() == victim:
        llm.executor.step = lambda: 1 / 0
    while llm.busy:
        llm.step()


@pytest.mark.parametrize(
    ("size", "victim", "killed", "cause"),
    [(4, 2, True, "rank 2 died"), (2, 0, True, "rank 0 or the launcher died"), (2, 1, False, "rank 1 raised ZeroDiv")],
)
def test_a_rank_that_dies_or_raises_ends_the_run(setups, tmp_path, size, victim, killed, cause):
    ranks = Ranks(size, logs=tmp_path)
    try:
        ranks.start(on_failure, setups["vanilla"], victim, killed)
        ranks.processes[victim].join(timeout=120)
        for rank, process in enumerate(ranks.processes):
            process.join(timeout=15)
            assert process.exitcode
            assert rank == victim or cause in (tmp_path / f"{rank}.log").read_text()
    finally:
        ranks.close()
