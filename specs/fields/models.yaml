# Adapters, multimodal input, watermarks and weight loading. docs/contributing.md describes the format.

Nvfp4GemmConfig:
  fields:
    allowed_backends:
      type: list[literal]
      values: [cutlass, cublaslt, cutedsl, cuda_core, marlin]
      default: [cutlass, cublaslt, cutedsl, cuda_core]
      min_length: 1
      up_to: {"1.3": {default: [cutlass, cublaslt, cuda_core]}, "1.2": {values: [cutlass, cublaslt, cutedsl,
        cuda_core]}}

LoraConfig:
  fields:
    lora_dir: {type: "list[str]", default: []}
    lora_ckpt_source: {type: literal, values: [hf, nemo], default: hf}
    max_lora_rank: {type: int, default: 64}
    lora_target_modules: {type: "list[str]", default: []}
    trtllm_modules_to_hf_modules: {type: "dict[str, str]", default: {}}
    max_loras: {type: int | null}
    max_cpu_loras: {type: int | null}
    swap_gate_up_proj_lora_b_weight: {type: bool, default: true}
    overlap_lora_and_base: {type: bool, default: false, since: "1.3"}
    cuda_graph_specialize_lora: {type: bool, default: false, since: "1.3"}

PeftCacheConfig:
  fields:
    num_host_module_layer: {type: int, default: 0}
    num_device_module_layer: {type: int, default: 0}
    optimal_adapter_size: {type: int, default: 8}
    max_adapter_size: {type: int, default: 64}
    num_put_workers: {type: int, default: 1}
    num_ensure_workers: {type: int, default: 1}
    num_copy_streams: {type: int, default: 1}
    max_pages_per_block_host: {type: int, default: 24}
    max_pages_per_block_device: {type: int, default: 8}
    device_cache_percent: {type: float, default: 0.02}
    host_cache_size: {type: int, default: 1073741824}
    lora_prefetch_dir: {type: str | null}

MultimodalConfig:
  since: "1.3"
  fields:
    vision_gpu_normalize: {type: bool, default: false, since: "1.4"}
    encoder_cuda_graph: {type: "dict[str, MultimodalEncoderCudaGraphConfig] | null"}
    encoder_side_stream_max_ahead: {type: int, default: 0, ge: 0}
    encoder_cache_max_bytes:
      type: int | str
      default: 134217728
      ge: 0
      pattern: '^\s*\d+\s*(([KkMmGgTt][Ii]?)?[Bb])?\s*$'
      looks_like: a size such as 128MiB
    encoder_scheduling_policy:
      type: enum:MultimodalEncoderSchedulingPolicy
      values: [DISABLED, DEFAULT, EAGER]
      default: DEFAULT
    video_pruning_rate: {type: float | null, ge: 0, lt: 1}

WatermarkConfig:
  since: "1.4"
  fields:
    key: {type: int, required: true, ge: 0, lt: 18446744073709551616, telemetry: false}
    algorithm: {type: literal, values: [gumbel, gumbel_dual_key], default: gumbel}
    allow_request_opt_out: {type: bool, default: true}
    allow_target_only_watermarking: {type: bool, default: false}
    context_width: {type: int, default: 4, ge: 1, le: 64}
    deduplicate_contexts: {type: literal, values: [none, single_turn, all], default: single_turn}
    deduplicate_contexts_max_history: {type: int | null, default: 8192, ge: 1}
    prf: {type: literal, values: [philox], default: philox}

ModelExpressConfig:
  since: "1.3"
  fields:
    server_url: {type: str | null}
    server_query_timeout_s: {type: int | null, ge: 0, deprecated: true}
    preshard_strategy: {type: str, default: per_module, telemetry: [per_module], values: [per_module]}

GmsConfig:
  since: "1.3"
  fields:
    socket_path: {type: str | null}
    mode: {type: literal, values: [auto, rw, ro], default: auto}
    tag: {type: str, default: weights, pattern: '\S', looks_like: text that is not blank}
