"""A compact inference engine that obeys cgconfig's rules and graph plan."""

import sys
from importlib.util import find_spec

if find_spec("torch") is None:
    _ADVICE = "engine_ref needs the engine extra: run pip install '.[engine]' in a clone of cgconfig"
    # Under `python -m`, the package is imported before its command line can catch anything.
    raise SystemExit(_ADVICE) if sys.argv[:1] == ["-m"] else ModuleNotFoundError(_ADVICE, name="torch")

from engine_ref.llm import LLM
from engine_ref.models import CheckpointError
from engine_ref.options import EngineOptions
from engine_ref.process_group import RankError
from engine_ref.request import RequestOutput, SamplingParams

__all__ = ["LLM", "CheckpointError", "EngineOptions", "RankError", "RequestOutput", "SamplingParams"]
