# CUDA graphs and compilation. docs/contributing.md describes the format.

DecodeCudaGraphConfig:
  fields:
    batch_sizes:
      type: list[int] | null
      doc: The batch sizes to capture.
    max_batch_size:
      type: int
      default: 0
      ge: 0
      doc: Capture a generated ladder of sizes up to this one (128 if 0). The top-level max_batch_size does not set it.
    enable_padding:
      type: bool
      default: false
      doc: Fill a batch with dummy rows up to the next captured size. Without it only exact sizes replay.
    mode: {type: literal, values: [decode], default: decode, since: "1.3"}
    sampling_variants:
      type: list[literal] | null
      values: [greedy, advanced, temperature_only]
      values_checked_by_rule: true
      since: "1.4"
      doc: The sampling variants to capture under one-engine speculation. All supported ones if left out.

EncodeCudaGraphConfig:
  since: "1.3"
  fields:
    batch_sizes: {type: "list[int] | null"}
    max_batch_size: {type: int, default: 0, ge: 0}
    enable_padding: {type: bool, default: false}
    mode: {type: literal, values: [encode], default: encode}
    num_tokens: {type: "list[int] | null", gt: 0, min_length: 1}
    max_num_token: {type: int, default: 0, ge: 0}
    seq_lens: {type: "list[int] | null", gt: 0, min_length: 1}
    max_seq_len: {type: int, default: 0, ge: 0}
    extra_model_inputs: {type: "list[EncodeExtraInputSpec]", default: [], since: "1.4"}

EncodeExtraInputSpec:
  since: "1.4"
  fields:
    name: {type: str, required: true}
    shape: {type: "tuple[int | literal]", values: [num_tokens, batch_size], required: true, gt: 0}
    dtype: {type: str, required: true, values: [bfloat16, float16, float32, int64, int32, int8, bool, fp8]}

TorchCompileConfig:
  fields:
    enable_fullgraph: {type: bool, default: true}
    compile_only_piecewise_graphs: {type: bool, default: false, since: "1.4"}
    enable_inductor: {type: bool, default: false}
    enable_piecewise_cuda_graph: {type: bool, default: false, deprecated: true, up_to: {"1.2": {deprecated: null}}}
    capture_num_tokens: {type: "list[int] | null", gt: 0, deprecated: true, up_to: {"1.2": {deprecated: null}}}
    enable_userbuffers: {type: bool, default: true}
    max_num_streams: {type: int, default: 3, gt: 0, up_to: {"1.2": {default: 1}}}

MultimodalEncoderCudaGraphConfig:
  since: "1.3"
  fields:
    max_batch_size: {type: int | null, gt: 0, since: "1.4"}
    max_num_tokens: {type: int | null, gt: 0, since: "1.4"}
    buckets:
      type: list[tuple[int]] | null
      gt: 0
      min_length: 1
      tuple_length: 2
      up_to: {"1.3": {type: "list[tuple[int]]", required: true}}
    enable_padding: {type: bool, default: true}
    warmup_steps: {type: int, default: 2, gt: 0}
    enable_replay_stats: {type: bool, default: false}
