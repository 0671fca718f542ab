import json
from textwrap import dedent, indent

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from cgconfig.editing import fix


def fixed(text, release="1.4"):
    result = fix(text.encode(), release=release)
    assert not fix(result.data, release=release).changed
    return result.data.decode()


REWRITES = {
    "rename": ("'autotuner_enabled':   no  # why\n", "'enable_autotuner':   no  # why\n"),
    "new value": ("enable_overlap_scheduler: true # a\n", "disable_overlap_scheduler: false # a\n"),
    "quoted value": (
        "cache_transceiver_config: {backend: 'nixl'}\n",
        "cache_transceiver_config: {backend: 'NIXL'}\n",
    ),
    "new section in the file's indentation": (
        "# header\nmoe_backend: CUTLASS  # b\nkv_cache_config:\n    dtype: fp8\n",
        "# header\nmoe_config:\n    backend: CUTLASS  # b\nkv_cache_config:\n    dtype: fp8\n",
    ),
    "comments travel": (
        "kv_cache_config:\n  tokens_per_block: 32\n\nmax_batch_size: 8\n# above\nkv_cache_dtype: fp8 # beside\n",
        "kv_cache_config:\n  tokens_per_block: 32\n  # above\n  dtype: fp8 # beside\n\nmax_batch_size: 8\n",
    ),
    "block list": (
        "cuda_graph_batch_sizes:\n- 1 # one\n- 2\ncuda_graph_padding_enabled: true\n",
        "cuda_graph_config:\n  batch_sizes:\n  - 1 # one\n  - 2\n  enable_padding: true\n",
    ),
    "removal keeps comments": ("use_cuda_graph: true # on\nmax_batch_size: 8\n", "# on\nmax_batch_size: 8\n"),
    "last key of a section": ("kv_cache_config: # kv\n  onboard_blocks: true\n", "kv_cache_config: {} # kv\n"),
    "last key of the file": ("use_cuda_graph: true\n", "{}\n"),
    "wrapper": (
        "pytorch_backend_config:\n  use_cuda_graph: true\n  print_iter_log: true # log\n  moe_backend: CUTLASS\n",
        "print_iter_log: true # log\nmoe_config:\n  backend: CUTLASS\n",
    ),
    "flow wrapper": ("pytorch_backend_config: {print_iter_log: true}\n", "print_iter_log: true\n"),
    "into a flow mapping": (
        "kv_cache_config: {tokens_per_block: 32}\nkv_cache_dtype: fp8 # c\n",
        "kv_cache_config: {tokens_per_block: 32, dtype: fp8}\n# c\n",
    ),
    "equal value is dropped": (
        "kv_cache_dtype: fp8\nkv_cache_config:\n  dtype: fp8\n",
        "kv_cache_config:\n  dtype: fp8\n",
    ),
    "errors behind a wrong tag": (
        "speculative_config:\n  decoding_type: DraftTarget\n  max_draft_len: 3\n  pytorch_weights_path: d\n",
        "speculative_config:\n  decoding_type: Draft_Target\n  max_draft_len: 3\n  speculative_model: d\n",
    ),
    "graphs stay off": (
        "cuda_graph_max_batch_size: 8\nuse_cuda_graph: false\n",
        "cuda_graph_max_batch_size: 8\ncuda_graph_config: null\n",
    ),
    "list items": (
        "speculative_config: {decoding_type: SA, max_draft_len: 2}\n"
        "cuda_graph_config:\n  sampling_variants:\n    - greedy # a\n    - advanced\n    - advanced # b\n",
        "speculative_config: {decoding_type: SA, max_draft_len: 2}\n"
        "cuda_graph_config:\n  sampling_variants:\n    - greedy # a\n    - advanced # b\n",
    ),
    "roles of a disaggregated file": (
        "cache_transceiver_config: {backend: NIXL}\ncontext_servers:\n  moe_backend: CUTLASS\n"
        "generation_servers:\n  moe_backend: TRTLLM\n",
        "cache_transceiver_config: {backend: NIXL}\ncontext_servers:\n  moe_config:\n    backend: CUTLASS\n"
        "generation_servers:\n  moe_config:\n    backend: TRTLLM\n",
    ),
    "empty braces become lines": (
        "moe_config: { # none\n  }\nmoe_backend: CUTLASS\n",
        "moe_config:\n  # none\n  backend: CUTLASS\n",
    ),
    "blank wrapper": ("pytorch_backend_config:\nmax_batch_size: 8\n", "max_batch_size: 8\n"),
    "json": (
        '{\n  "moe_backend": "CUTLASS",\n  "kv_cache_config": {\n    "tokens_per_block": 32\n  },\n'
        '  "kv_cache_dtype": "fp8"\n}\n',
        '{\n  "moe_config": {"backend": "CUTLASS"},\n  "kv_cache_config": {\n    "tokens_per_block": 32,\n'
        '    "dtype": "fp8"\n  }\n}\n',
    ),
}
SAVED = {
    "as typed": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "no final newline": lambda text: text.removesuffix("\n"),
}


def config_map(text):
    return "apiVersion: v1\ndata:\n  é.yaml: |\n" + indent(text + "enable_lora: false\n", "     ") + "kind: ConfigMap\n"


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", REWRITES)
def test_only_the_needed_bytes_change(name, saved):
    before, after = map(SAVED[saved], REWRITES[name])
    assert fixed(before) == after


@pytest.mark.parametrize("name", ["comments travel", "block list", "wrapper", "into a flow mapping", "list items"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_inside_a_config_map(name, newline):
    before, after = (config_map(text).replace("\n", newline) for text in REWRITES[name])
    assert fixed(before) == after


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("kv_cache_dtype: fp8\nkv_cache_config: {dtype: auto}\n", "written already"),
        ("cuda_graph_max_batch_size: 8\ncuda_graph_config:\n", "no section"),
        ("moe_backend: WIDEEP\n", "another error"),
        ("moe_backend: CUTLASS\nmoe_backend: TRTLLM\n", "would change their meaning"),
        ("speculative_config: {decoding_type: DraftTarget, max_draft_len: 3}\n", "another error"),
    ],
)
def test_an_unsafe_fix_is_left_and_explained(text, reason):
    result = fix(text.encode(), release="1.4")
    assert not result.changed
    assert reason in result.report.errors[0].help
    assert not any(finding.fix for finding in result.report.findings)


def test_one_unsafe_fix_does_not_stop_the_others():
    assert fixed("moe_backend: WIDEEP\nautotuner_enabled: true\n") == "moe_backend: WIDEEP\nenable_autotuner: true\n"


def test_a_key_that_the_release_lacks_is_never_written():
    text = "speculative_config: {decoding_type: MTP, num_nextn_predict_layers: 3}\n"
    assert fixed(text, "1.2") == fixed(text, None) == text
    assert fixed(text) == "speculative_config: {decoding_type: MTP, max_draft_len: 3}\n"


def recipe(**layers):
    return "".join(
        f"{name}:\n  backend:\n    trtllm_config:\n      aggregated:\n{indent(dedent(text), ' ' * 8)}\n"
        for name, text in layers.items()
    )


@pytest.mark.parametrize(
    "layers",
    [
        {"base": "KEY: true", "override_a": "KEY: false", "override_b": "max_batch_size: 8"},
        {"base": "KEY: true", "override_hides": "KEY: false"},
        {"base": "KEY: true", "override_deletes": "KEY: null", "override_b": "max_batch_size: 8"},
        {"base": "max_batch_size: 8", "zip_override_a": "KEY: [true, false]"},
    ],
)
def test_a_key_is_renamed_in_every_layer_of_a_recipe(layers):
    text = recipe(**layers)
    assert fixed(text.replace("KEY", "autotuner_enabled")) == text.replace("KEY", "enable_autotuner")


def test_one_variant_with_a_retired_value_holds_back_no_other():
    layers = {f"override_{number}": "moe_backend: CUTLASS" for number in range(20)}
    text = fixed(recipe(base="max_batch_size: 8", override_old="moe_backend: WIDEEP", **layers))
    assert (text.count("moe_backend: WIDEEP"), text.count("moe_config:")) == (1, 20)


def test_zipped_values_change_one_by_one():
    before = recipe(base="max_batch_size: 8", zip_override_a="enable_overlap_scheduler: [true, false]")
    assert fixed(before) == recipe(base="max_batch_size: 8", zip_override_a="disable_overlap_scheduler: [false, true]")


def test_a_line_that_another_variant_needs_stays():
    text = recipe(
        base="cuda_graph_config: {max_batch_size: 8}",
        override_a="cuda_graph_config: {batch_sizes: [1, 8]}",
        override_b="max_batch_size: 8",
    )
    assert fixed(text, "1.2") == text


ANCHORED = """\
backend:
  trtllm_config:
    prefill: &shared
      cache_transceiver_config: {backend: NIXL}
      kv_cache_dtype: fp8
    decode:
      <<: *shared
"""


def test_an_anchored_key_moves_once_for_all_roles():
    assert fixed(ANCHORED) == ANCHORED.replace("kv_cache_dtype: fp8", "kv_cache_config:\n        dtype: fp8")


@pytest.mark.parametrize("tail", ["      kv_cache_config: {tokens_per_block: 32}\n", "notes: *shared\n"])
def test_an_anchored_key_stays_if_moving_it_would_change_something_else(tail):
    assert fixed(ANCHORED + tail) == ANCHORED + tail


OLD_AND_NEW = [
    ("kv_cache_dtype", "fp8", {"kv_cache_config": {"dtype": "fp8"}}),
    ("moe_backend", "CUTLASS", {"moe_config": {"backend": "CUTLASS"}}),
    ("moe_max_num_tokens", 64, {"moe_config": {"max_num_tokens": 64}}),
    ("cuda_graph_batch_sizes", [1, 2], {"cuda_graph_config": {"batch_sizes": [1, 2]}}),
    ("enable_overlap_scheduler", False, {"disable_overlap_scheduler": True}),
    ("use_cuda_graph", True, {}),
    ("print_iter_log", True, {"print_iter_log": True}),
]
WRITERS = [
    json.dumps,
    lambda data: json.dumps(data, indent="  "),
    *(
        lambda data, flow=flow: yaml.safe_dump(data, default_flow_style=flow, sort_keys=False, indent=3, width=30)
        for flow in (True, False, None)
    ),
]


@settings(derandomize=True, max_examples=120, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.sampled_from(OLD_AND_NEW), st.booleans()), unique_by=lambda pick: pick[0][0], min_size=1),
    st.sampled_from(WRITERS),
    st.booleans(),
)
def test_any_mix_of_old_keys_in_any_style_comes_out_right(picks, write, commented):
    old, new = {"kv_cache_config": {"tokens_per_block": 32}}, {"kv_cache_config": {"tokens_per_block": 32}}
    for (key, value, result), wrapped in picks:
        (old.setdefault("pytorch_backend_config", {}) if wrapped else old)[key] = value
        for name, item in result.items():
            new[name] = new.get(name, {}) | item if isinstance(item, dict) else item
    lines = write(old).splitlines()
    comments = [f" # note {number}." * (commented and write is WRITERS[3]) for number in range(len(lines))]
    text = fixed("".join(f"{line}{comment}\n" for line, comment in zip(lines, comments, strict=True)))
    assert (json.loads if write in WRITERS[:2] else yaml.safe_load)(text) == new
    assert all(comment.strip() in text for comment in comments)


def test_one_variant_with_the_new_key_taken_holds_back_none_of_many():
    layers = {f"override_{n}": {"roles": {"agg": {"args": {"kv_cache_dtype": "fp8"}}}} for n in range(40)}
    layers["override_3"]["roles"]["agg"]["args"]["kv_cache_config"] = {"dtype": "auto"}
    text = yaml.safe_dump({"base": {"engine": "trtllm", "roles": {}}, **layers})
    assert fixed(text).count("kv_cache_dtype") == 1
