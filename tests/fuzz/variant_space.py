"""The finite space of `sampling_variants`, and the comparison of one point with the oracle."""

from itertools import combinations, product

import cgconfig
from cgconfig import catalog
from tests.fuzz import variants_oracle as oracle
from tests.fuzz.variants_oracle import VARIANTS, Machine, Point

CAUSES = {
    "sampling-variants-empty": "malformed list",
    "sampling-variants-repeated": "malformed list",
    "sampling-variants-unknown": "malformed list",
    "sampling-variants-need-one-engine": "not one-engine",
    "sampling-variants-with-confidence-scheduling": "confidence scheduling",
    "temperature-only-needs-mtp-eagle": "not MTP-Eagle",
    "temperature-only-needs-tensor-parallelism": "no tensor parallelism",
    "temperature-only-with-attention-dp": "attention DP",
    "temperature-only-with-relaxed-acceptance": "relaxed acceptance",
    "temperature-only-with-rejection-sampling": "rejection sampling",
    "temperature-only-with-penalties": "penalties",
    "temperature-only-with-watermark": "watermark",
}
CAPTURE_RULES = {"temperature-only-needs-fast-paths", "temperature-only-needs-one-mtp-layer"}
NOTES = {"default-requests-run-eagerly", "filtered-requests-run-eagerly", "greedy-requests-take-sampled-graphs"}
TOPIC = {record["id"] for record in catalog.load("manual")["records"] if record["topic"] == "sampling_variants"}

SUITED = Machine(qwen3_5=True, sm=100, mtp_layers=1)
MACHINES = [SUITED, *(SUITED._replace(**x) for x in ({"sm": 103}, {"sm": 90}, {"qwen3_5": False}, {"mtp_layers": 3}))]

BOTH = (False, True)
SWITCHES_OF_A_MODE = {
    "MTP": {"vanilla_mtp": BOTH, "relaxed_acceptance": BOTH, "dynamic_tree": BOTH},
    "Eagle": {"dynamic_tree": BOTH},
    "Eagle3": {"dynamic_tree": BOTH},
    "DSpark": {"confidence_scheduling": BOTH, "draft_len": (3, 1)},
}
MODES = [None, *sorted(oracle.SAMPLES_IN_THE_WORKER), "NGram", "User_Provided", "SaveState"]

UNKNOWN_NAMES = [("Greedy",), ("greedy", "temperature-only")]
EVERY_LIST = [None, *(listed for length in range(4) for listed in product(VARIANTS, repeat=length)), *UNKNOWN_NAMES]
EVERY_SUBSET = [None, *(listed for length in range(4) for listed in combinations(VARIANTS, length))]


def points(mode, full):
    """Without `full`: one order of each list, and neither pipeline nor context parallelism."""
    axes = {
        "listed": EVERY_LIST if full else [*EVERY_SUBSET, ("greedy", "greedy"), UNKNOWN_NAMES[0]],
        "watermark": BOTH,
        "tensor_parallel": (2, 1),
        "attention_dp": BOTH,
        **({"pipeline_parallel": (1, 2), "context_parallel": (1, 2)} if full else {}),
        **({"rejection_sampling": BOTH, "penalties": BOTH} if mode else {}),
        **SWITCHES_OF_A_MODE.get(mode, {}),
    }
    return [Point(decoding_type=mode, **dict(zip(axes, values, strict=True))) for values in product(*axes.values())]


def config_of(point):
    config = {
        "max_batch_size": 8,
        "tensor_parallel_size": point.tensor_parallel,
        "pipeline_parallel_size": point.pipeline_parallel,
        "context_parallel_size": point.context_parallel,
        "enable_attention_dp": point.attention_dp,
        "cuda_graph_config": {"enable_padding": True, "batch_sizes": [1, 8]},
    }
    if point.listed is not None:
        config["cuda_graph_config"]["sampling_variants"] = list(point.listed)
    if point.watermark:
        config["watermark_config"] = {"key": 7}
    if point.context_parallel > 1:
        config["cp_config"] = {"cp_type": "HELIX"}
    if point.decoding_type:
        config["speculative_config"] = _speculation(point)
    return config


def _speculation(point):
    optional = [
        (point.decoding_type in ("Eagle", "Eagle3", "Draft_Target"), {"speculative_model": "draft"}),
        (point.decoding_type == "SaveState", {"output_directory": "states"}),
        (point.vanilla_mtp, {"use_mtp_vanilla": True}),
        (point.relaxed_acceptance, {"use_relaxed_acceptance_for_thinking": True}),
        (point.dynamic_tree, {"use_dynamic_tree": True, "dynamic_tree_max_topK": 2}),
        (point.confidence_scheduling, {"enable_confidence_scheduling": True, "confidence_cost_table_path": "costs"}),
        (point.rejection_sampling, {"use_rejection_sampling": True}),
        (point.penalties, {"enable_penalty": True}),
    ]
    section = {"decoding_type": point.decoding_type, "max_draft_len": point.draft_len}
    return section | {key: value for wanted, keys in optional if wanted for key, value in keys.items()}


def compare(point):
    """Returns the number of machines on which the capture was compared too."""
    config = config_of(point)
    report = cgconfig.validate(config, release="1.4")
    expected = oracle.argument_refusals(point)
    found = {CAUSES[error.rule] for error in report.errors if error.rule in TOPIC}
    if expected == {"malformed list"} or expected == {"confidence scheduling"}:
        assert expected <= found, point  # TensorRT-LLM stops here, while cgconfig goes on to the further causes
    else:
        assert found == expected, point
    if oracle.list_is_malformed(point):
        return 0
    if any(error.stage == "arguments" for error in report.errors):
        assert not CAPTURE_RULES & {finding.rule for finding in _on(SUITED._replace(sm=90, mtp_layers=3), config)}
        return 0
    assert {finding.rule for finding in report.findings} & NOTES == _notes(point), point
    machines = MACHINES if point.decoding_type == "MTP" else MACHINES[:1]
    for machine in machines:
        _compare_capture(point, config, machine)
    return len(machines)


def _options(machine):
    model = {"model_type": "qwen3_5" if machine.qwen3_5 else "llama", "num_nextn_predict_layers": machine.mtp_layers}
    return {"release": "1.4", "model": model, "gpu": f"sm_{machine.sm}"}


def _on(machine, config):
    return cgconfig.validate(config, **_options(machine)).findings


def _compare_capture(point, config, machine):
    refusals = {finding.rule for finding in _on(machine, config)} & CAPTURE_RULES
    assert bool(refusals) == oracle.capture_refuses(point, machine), (point, machine)
    if refusals or point.decoding_type not in oracle.SAMPLES_IN_THE_WORKER:
        return
    plan = cgconfig.plan(config, **_options(machine))
    assert set(plan.variants) == oracle.captured(point, machine), (point, machine)
    for batch in VARIANTS:
        key = plan.route(8, batch).key
        assert (key and key.variant) == oracle.replayed(point, machine, batch), (point, machine, batch)


def _notes(point):
    if point.listed is None or point.decoding_type == "SaveState":
        return set()
    greedy, advanced, temperature_only = (oracle.replayed(point, SUITED, batch) for batch in VARIANTS)
    notes = {
        "default-requests-run-eagerly": temperature_only is None,
        "filtered-requests-run-eagerly": advanced is None and temperature_only is not None,
        "greedy-requests-take-sampled-graphs": greedy != oracle.GREEDY,
    }
    return {note for note, due in notes.items() if due}
