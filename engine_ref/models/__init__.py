"""Hugging Face decoders and their draft heads, each rank holding its own slice."""

from engine_ref.models.checkpoint import Checkpoint
from engine_ref.models.config import CheckpointError, ModelConfig
from engine_ref.models.decoder import Decoder, Model, load_decoder
from engine_ref.models.drafts import DraftHead, Eagle3Head, MtpModule, load_eagle3, load_mtp
from engine_ref.models.lm_head import read_vocabulary
from engine_ref.models.placement import Collectives, Placement

__all__ = [
    "Checkpoint",
    "CheckpointError",
    "Collectives",
    "Decoder",
    "DraftHead",
    "Eagle3Head",
    "Model",
    "ModelConfig",
    "MtpModule",
    "Placement",
    "load_decoder",
    "load_eagle3",
    "load_mtp",
    "read_vocabulary",
]
