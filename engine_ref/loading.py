"""Loads the models that a plan names, and judges the config by cgconfig's rules."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import torch

import cgconfig
from engine_ref.kernels import select_kernels
from engine_ref.models import (
    Checkpoint,
    CheckpointError,
    Decoder,
    Model,
    Placement,
    load_decoder,
    load_eagle3,
    load_mtp,
    read_vocabulary,
)
from engine_ref.models.config import DTYPES
from engine_ref.options import EngineOptions
from engine_ref.process_group import ProcessGroup
from engine_ref.reporting import Reporter, Stats, log

Config = Mapping[str, Any] | str | Path
# No flags, and no settings file or ignore comment that could hide a rule.
AS_THE_ENGINE: dict[str, Any] = {"args": [], "engine": "reference", "isolated": True}


class Loader:
    def __init__(
        self, model: str | Path, config: Config, options: EngineOptions, group: ProcessGroup, reporter: Reporter
    ) -> None:
        """Reads no weights. Raises ConfigError for every rule that the config and the model's settings decide."""
        self._config, self._options, self._group, self._reporter = config, options, group, reporter
        try:
            self.checkpoint = Checkpoint(model)
        except CheckpointError:
            with suppress(cgconfig.UsageError, OSError):  # a rule, where one applies, says it better
                self._judge(Path(model) if Path(model).is_dir() else None)
            raise
        for finding in self._judge(self.checkpoint.folder).findings:
            if finding.severity == "warning":
                log.info("Advice: %s [%s]", finding.message, finding.rule)
        self.plan = cgconfig.plan(config, model=self.checkpoint.folder, **AS_THE_ENGINE)
        self.checkpoint.dummy = _is_dummy(self.plan.config["load_format"])

    def judge_capture(self, stats: Stats) -> None:
        """The same rules again, now that the graphs are known too."""
        facts = {
            "engine.max_graph_nodes": self._options.max_graph_nodes or 0,
            "engine.max_graph_count": self._options.max_graphs,
            "engine.planned_nodes": stats.graph_nodes,
            "engine.planned_count": stats.graphs_captured + stats.prefill_graphs_captured,
        }
        self._judge(self.checkpoint.folder, **facts)

    def load(self) -> tuple[Decoder, list[Model]]:
        """The target and its draft models."""
        device, config = self._group.device, self.plan.config
        automatic = self.checkpoint.config.dtype if device.type == "cuda" else torch.float32
        dtype = DTYPES.get(self._options.dtype or config["dtype"], automatic)
        kernels = select_kernels(device, self._options.kernels, self.plan.batch_sizes)
        group = self._group if self._group.size > 1 else None
        place = Placement(device, dtype, kernels, group, attention_dp=self.plan.attention_dp_ranks > 1)
        progress = partial(self._reporter.progress, "Loading layers")
        target = load_decoder(self.checkpoint, place, progress, self._vocabulary())
        return target, self._load_drafts(target) if config["speculative_config"] else []

    def _vocabulary(self) -> torch.Tensor | None:
        if self._options.vocabulary is None:
            return None
        table = read_vocabulary(self._options.vocabulary)
        if missing := [token for token in self.checkpoint.eos_token_ids if token not in table]:
            raise CheckpointError(f"{self._options.vocabulary} lacks the model's end-of-text tokens {missing}")
        return table

    def _load_drafts(self, target: Decoder) -> list[Model]:
        settings, checkpoint = self.plan.config["speculative_config"], self.checkpoint
        if settings["decoding_type"] == "SA":
            return []
        if source := settings["speculative_model"]:
            checkpoint = Checkpoint(source, _is_dummy(settings["load_format"] or self.plan.config["load_format"]))
        if checkpoint.config.vocab_size != target.config.vocab_size:
            sizes = f"{checkpoint.config.vocab_size} tokens, and the target has {target.config.vocab_size}"
            raise CheckpointError(f"the draft model {source} has {sizes}")
        if settings["decoding_type"] == "MTP":
            return [*load_mtp(checkpoint, target, min(checkpoint.config.mtp_layers, self.plan.max_draft_len))]
        if settings["decoding_type"] == "Draft_Target":
            return [load_decoder(checkpoint, target.place, partial(self._reporter.progress, "Loading draft layers"))]
        outputs = settings["eagle3_layers_to_capture"] or ()  # TensorRT-LLM names the layers by their outputs
        return [load_eagle3(checkpoint, target, sorted(layer % target.config.layers + 1 for layer in outputs))]

    def _judge(self, model: Path | None, **facts: int) -> cgconfig.Report:
        facts["engine.ranks"] = self._group.size
        report = cgconfig.validate(self._config, model=model, facts=facts, **AS_THE_ENGINE)
        report.raise_for_errors()
        return report


def _is_dummy(load_format: object) -> bool:
    return str(load_format).upper() in ("DUMMY", "1")  # TensorRT-LLM also takes the enum's number
