"""A compact inference engine that obeys cgconfig's rules and graph plan."""

from engine_ref.llm import LLM
from engine_ref.models import CheckpointError
from engine_ref.options import EngineOptions
from engine_ref.process_group import RankError
from engine_ref.request import RequestOutput, SamplingParams

__all__ = ["LLM", "CheckpointError", "EngineOptions", "RankError", "RequestOutput", "SamplingParams"]
