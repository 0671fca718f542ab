"""What TensorRT-LLM does with `sampling_variants`, from the description of its pull request 21887.

This is the second opinion that the rules are held to, so it must take nothing from cgconfig or specs/.
"""

from typing import NamedTuple

GREEDY, ADVANCED, TEMPERATURE_ONLY = VARIANTS = ("greedy", "advanced", "temperature_only")

# AUTO counts because it turns into SA.
SAMPLES_IN_THE_WORKER = {"MTP", "Eagle3", "Eagle", "Draft_Target", "PARD", "DFlash", "DSpark", "SA", "AUTO"}

FALLBACKS = {
    GREEDY: (GREEDY, TEMPERATURE_ONLY, ADVANCED),
    TEMPERATURE_ONLY: (TEMPERATURE_ONLY, ADVANCED),
    ADVANCED: (ADVANCED,),
}


class Point(NamedTuple):
    listed: tuple[str, ...] | None = None
    decoding_type: str | None = None
    draft_len: int = 3
    vanilla_mtp: bool = False
    relaxed_acceptance: bool = False
    confidence_scheduling: bool = False
    dynamic_tree: bool = False
    rejection_sampling: bool = False
    penalties: bool = False
    watermark: bool = False
    tensor_parallel: int = 1
    pipeline_parallel: int = 1
    context_parallel: int = 1
    attention_dp: bool = False


class Machine(NamedTuple):
    """What the arguments do not show."""

    qwen3_5: bool
    sm: int
    mtp_layers: int


def list_is_malformed(point):
    listed = point.listed
    return listed is not None and (not listed or len(set(listed)) < len(listed) or not set(listed) <= set(VARIANTS))


def obstacles_to_temperature_only(point):
    obstacles = {
        "not MTP-Eagle": point.decoding_type != "MTP" or point.vanilla_mtp,
        "no tensor parallelism": point.tensor_parallel <= 1,
        "attention DP": point.attention_dp,
        "relaxed acceptance": point.relaxed_acceptance,
        "rejection sampling": point.rejection_sampling,
        "penalties": point.penalties,
        "watermark": point.watermark,  # a later revision than the description added this one
    }
    return {name for name, holds in obstacles.items() if holds}


def argument_refusals(point):
    """Why argument validation refuses the list: the causes at the first of its steps that fails."""
    if list_is_malformed(point):
        return {"malformed list"}
    if point.listed is None or point.decoding_type == "SaveState":  # SaveState drops the whole graph config
        return set()
    if point.decoding_type not in SAMPLES_IN_THE_WORKER:
        return {"not one-engine"}
    if point.confidence_scheduling and point.draft_len > 1:  # with one draft token it is switched off
        return {"confidence scheduling"}
    return obstacles_to_temperature_only(point) if TEMPERATURE_ONLY in point.listed else set()


def machine_serves_temperature_only(machine):
    return machine.qwen3_5 and machine.sm in (100, 103) and machine.mtp_layers == 1


def capture_refuses(point, machine):
    """For a point that argument validation accepts."""
    wanted = point.decoding_type != "SaveState" and TEMPERATURE_ONLY in (point.listed or ())
    return wanted and not machine_serves_temperature_only(machine)


def captured(point, machine):
    """The variants that a one-engine mode captures, for a point that nothing refuses."""
    if point.listed is not None:
        return set(point.listed)
    # These two keep batches off the temperature-only graphs, but do not stop their capture.
    obstacles = obstacles_to_temperature_only(point) - {"rejection sampling", "penalties"}
    possible = not obstacles and machine_serves_temperature_only(machine)
    return set(VARIANTS) if possible else {GREEDY, ADVANCED}


def replayed(point, machine, batch):
    """The variant that a batch of this kind replays, or None if it runs eagerly."""
    usable = captured(point, machine)
    if point.rejection_sampling or point.penalties:
        usable -= {TEMPERATURE_ONLY}
    return next((variant for variant in FALLBACKS[batch] if variant in usable), None)
