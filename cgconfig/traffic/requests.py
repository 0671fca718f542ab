"""What an OpenAI request body asks of the sampler. Nothing else of it is kept."""

from collections.abc import Callable
from typing import Any, NamedTuple

from pydantic_core import SchemaValidator, ValidationError, core_schema

from cgconfig.graphs.variants import Variant, classify_request

_SHARE = core_schema.float_schema(ge=0, le=1)
_NUMBER = core_schema.float_schema(allow_inf_nan=False)
_COUNT = core_schema.int_schema(ge=0)

# Each setting's type, coerced as the server's pydantic does, and what the server fills in for it.
_SETTINGS: dict[str, tuple[core_schema.CoreSchema, Any]] = {
    "temperature": (core_schema.float_schema(ge=0, allow_inf_nan=False), 1.0),
    "top_p": (_SHARE, 1.0),
    "top_k": (_COUNT, 0),
    "min_p": (_SHARE, 0.0),
    "seed": (core_schema.int_schema(), None),
    "min_tokens": (_COUNT, 0),
    "no_repeat_ngram_size": (_COUNT, 0),
    "top_p_decay": (_NUMBER, 1.0),
    "repetition_penalty": (_NUMBER, 1.0),
    "presence_penalty": (_NUMBER, 0.0),
    "frequency_penalty": (_NUMBER, 0.0),
}
_DEFAULTS = {name: default for name, (_, default) in _SETTINGS.items()}
_VALIDATOR = SchemaValidator(
    core_schema.typed_dict_schema(
        {name: core_schema.typed_dict_field(schema, required=False) for name, (schema, _) in _SETTINGS.items()}
    )
)
_TELLTALE_KEYS = {"messages", "prompt", "max_tokens", "max_completion_tokens", "temperature", "top_p", "top_k", "min_p"}

MIN_P, PENALTIES = "min_p", "penalties"
_FEATURES: dict[str, Callable[[dict[str, Any]], Any]] = {
    "min_tokens": lambda body: body["min_tokens"],
    "bad words": lambda body: body.get("bad_words") or body.get("bad") or body.get("bad_token_ids"),
    "no_repeat_ngram_size": lambda body: body["no_repeat_ngram_size"],
    "a logit bias": lambda body: body.get("logit_bias") or body.get("embedding_bias"),
    "top_p_decay": lambda body: body["top_p_decay"] < 1,
    # Completions take a count for logprobs, and 0 still asks for the chosen token's.
    "logprobs": lambda body: any(body.get(key, False) is not False for key in ("logprobs", "prompt_logprobs")),
    "returned logits": lambda body: body.get("return_context_logits") or body.get("return_generation_logits"),
    MIN_P: lambda body: body["min_p"],
    PENALTIES: lambda body: body["repetition_penalty"] != 1 or body["presence_penalty"] or body["frequency_penalty"],
}


class Request(NamedTuple):
    needs: Variant
    features: tuple[str, ...]
    """What it uses that one-engine speculation may refuse."""


class BadSetting(Exception):
    """The argument is the setting's name."""


def read_request(record: Any) -> Request | None:
    """None for JSON that is no request."""
    body = record.get("body", record) if isinstance(record, dict) else None
    if not isinstance(body, dict) or _TELLTALE_KEYS.isdisjoint(body) or "choices" in body:
        return None
    if isinstance(extra := body.get("extra_body"), dict):  # OpenAI's client sends these beside the others
        body = body | extra
    given = {key: value for key, value in body.items() if value is not None}
    try:
        body = _DEFAULTS | given | _VALIDATOR.validate_python(given)
    except ValidationError as error:
        raise BadSetting(error.errors()[0]["loc"][0]) from None
    needs = classify_request(body["temperature"], body["top_k"], body["top_p"], body["min_p"], body["seed"])
    return Request(needs, tuple(name for name, is_used in _FEATURES.items() if is_used(body)))
