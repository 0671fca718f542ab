# The top level of a trtllm-serve config. docs/contributing.md describes the format.

ServeConfig:
  fields:
    model:
      type: str
      doc: Checkpoint name or folder. The MODEL argument of trtllm-serve usually supplies it.
    tokenizer: {type: str | null}
    tokenizer_mode: {type: literal, values: [auto, slow], default: auto}
    custom_tokenizer: {type: str | null}
    post_processor_hook: {type: str | null, since: "1.3"}
    skip_tokenizer_init: {type: bool, default: false}
    trust_remote_code:
      type: bool
      default: false
      doc: Run the Python code that comes with the checkpoint.
    tensor_parallel_size:
      type: int
      default: 1
      doc: How many GPUs share each layer.
    dtype:
      type: str
      default: auto
      telemetry: [auto, float16, bfloat16, float32]
      doc: Precision of the weights and activations.
    revision: {type: str | null}
    tokenizer_revision: {type: str | null}
    model_kwargs: {type: "dict[str, any] | null", since: "1.3"}
    pipeline_parallel_size:
      type: int
      default: 1
      doc: How many stages the layers are split into.
    context_parallel_size:
      type: int
      default: 1
      doc: How many GPUs share each sequence. Above 1 it needs HELIX.
    gpus_per_node: {type: int | null}
    moe_cluster_parallel_size: {type: int | null, deprecated: true, up_to: {"1.2": {deprecated: null}}}
    moe_tensor_parallel_size:
      type: int | null
      doc: How many GPUs share each expert.
    moe_expert_parallel_size:
      type: int | null
      doc: How many GPUs the experts are spread over.
    enable_attention_dp:
      type: bool
      default: false
      doc: Each rank runs attention for its own requests, with its own KV cache.
    enable_lm_head_tp_in_adp:
      type: bool
      default: false
      doc: Shard the LM head under attention DP.
    pp_partition: {type: "list[int] | null"}
    cp_config: {type: CpConfig | null, up_to: {"1.2": {type: "dict[str, any]", default: {}}}}
    load_format:
      type: str | enum:LoadFormat
      values: [AUTO, DUMMY, VISION_ONLY, GMS]
      default: AUTO
      any_case: true
      telemetry: [auto, dummy, vision_only, gms]
      by_index: true
      up_to: {"1.2": {values: [AUTO, DUMMY, VISION_ONLY], by_index: null}}
      doc: How weights are loaded. DUMMY makes random ones.
    enable_lora: {type: bool, default: false}
    lora_config: {type: LoraConfig | null}
    kv_cache_config:
      type: KvCacheConfig
      default: {}
      doc: Size, precision and reuse of the KV cache.
    enable_chunked_prefill:
      type: bool
      default: false
      doc: Spread a long prompt over several steps, so that it may exceed max_num_tokens.
    guided_decoding_backend: {type: literal | null, values: [xgrammar, llguidance]}
    batched_logits_processor: {type: object | null}
    iter_stats_max_iterations: {type: int | null, ge: -1, up_to: {"1.2": {ge: null}}}
    request_stats_max_iterations: {type: int | null, ge: -1, up_to: {"1.2": {ge: null}}}
    peft_cache_config: {type: PeftCacheConfig | null}
    scheduler_config: {type: SchedulerConfig, default: {}}
    cache_transceiver_config:
      type: CacheTransceiverConfig | null
      doc: How KV blocks travel from prefill to decode workers.
    sparse_attention_config:
      type: QSASparseAttentionConfig | RocketSparseAttentionConfig | DeepSeekSparseAttentionConfig |
        DeepSeekV4SparseAttentionConfig | CSA2SparseAttentionConfig | SkipSoftmaxAttentionConfig |
        MiniMaxM3SparseAttentionConfig | null
      tag: algorithm
    kv_cache_compression_config:
      type: ColdPageQuantizationCompressionConfig | TriAttentionKvCacheCompressionConfig | null
      tag: algorithm
      since: "1.3"
    speculative_config:
      type: DraftTargetDecodingConfig | Eagle3DecodingConfig | EagleDecodingConfig | MTPDecodingConfig |
        NGramDecodingConfig | SADecodingConfig | UserProvidedDecodingConfig | SaveHiddenStatesDecodingConfig |
        PARDDecodingConfig | DFlashDecodingConfig | DSparkDecodingConfig | AutoDecodingConfig | null
      tag: decoding_type
      doc: Speculative decoding. decoding_type picks the mode.
    max_batch_size:
      type: int | null
      default: 2048
      doc: The most requests in one step.
    max_input_len: {type: int | null, default: 1024}
    max_seq_len:
      type: int | null
      doc: The most tokens in one request, prompt and output together.
    max_beam_width: {type: int | null, default: 1}
    max_num_tokens:
      type: int | null
      default: 8192
      doc: The most tokens in one step, draft tokens included.
    gather_generation_logits: {type: bool, default: false}
    num_postprocess_workers:
      type: int
      default: 0
      doc: How many processes turn tokens into responses.
    postprocess_tokenizer_dir: {type: str | null}
    num_serve_frontends: {type: int, default: 1, ge: 1, le: 64, since: "1.3"}
    serve_frontend_affinity_port_stride: {type: int | null, gt: 0, since: "1.4"}
    serve_graceful_shutdown_timeout_s: {type: int | null, gt: 0, since: "1.4"}
    reasoning_parser:
      type: str | null
      telemetry: [auto, deepseek-r1, poolside_v1, laguna, qwen3, qwen3_5, minimax_m2, minimax_m2_append_think, nano-v3,
        gemma4, kimi_k2, kimi_k25, k-exaone]
    decoding_config: {type: "dict[any, any] | null", deprecated: true}
    _mpi_session: {type: object | null}
    otlp_traces_endpoint: {type: str | null}
    backend: {type: literal, values: [pytorch], default: pytorch, deprecated: true}
    return_perf_metrics: {type: bool, default: false}
    per_request_spec_decode_stats: {type: bool, default: false, since: "1.4"}
    perf_metrics_output_dir: {type: str | null, telemetry: false, since: "1.3"}
    perf_metrics_max_requests:
      type: int
      default: 0
      ge: 0
      deprecated: true
      up_to: {"1.2": {ge: null, deprecated: null}}
    prometheus_metrics_config: {type: PrometheusMetricsConfig | null, since: "1.3"}
    enable_energy_metrics: {type: bool, default: false, since: "1.3"}
    orchestrator_type: {type: literal | null, values: [rpc, ray]}
    env_overrides:
      type: dict[any, any] | null
      doc: Environment variables for the workers.
    telemetry_config: {type: TelemetryConfig, default: {}, discard: unless_mapping, since: "1.3"}
    generation_config: {type: literal, values: [auto, trtllm], default: trtllm, since: "1.3"}
    garbage_collection_gen0_threshold: {type: int, default: 20000}
    cuda_graph_config:
      type: DecodeCudaGraphConfig | EncodeCudaGraphConfig | null
      default: {}
      tag: mode
      default_tag: decode
      tag_if_set: {encode: [num_tokens, max_num_token, seq_lens, max_seq_len]}
      doc: Decode CUDA graphs. Leaving it out keeps them on; null turns them off.
    encoder_cuda_graph_config: {type: EncodeCudaGraphConfig | null, since: "1.3"}
    enable_encoder_decoder_mixed_cuda_graph: {type: bool, default: true, since: "1.3"}
    multimodal_config: {type: MultimodalConfig | null, default: {}, since: "1.3"}
    attention_dp_config:
      type: AttentionDpConfig | null
      doc: How requests are balanced across attention-DP ranks.
    disable_overlap_scheduler:
      type: bool
      default: false
      doc: Stop preparing the next step while the GPU runs this one.
    enable_return_routed_experts: {type: bool, default: false, since: "1.3"}
    watermark_config: {type: WatermarkConfig | null, since: "1.4"}
    lm_head_output_dtype: {type: literal, values: [auto, float32], default: auto, since: "1.4"}
    moe_config:
      type: MoeConfig
      default: {}
      doc: Kernels and load balancing for mixture-of-experts layers.
    nvfp4_gemm_config: {type: Nvfp4GemmConfig, default: {}}
    dwdp_config: {type: DwdpConfig | null, since: "1.3"}
    encoder_max_batch_size: {type: int | null, gt: 0, since: "1.3"}
    encoder_max_num_tokens: {type: int | null, gt: 0, since: "1.3"}
    attn_backend:
      type: str
      default: TRTLLM
      telemetry: [VANILLA, TRTLLM, FLASHINFER]
      doc: Which attention kernels to use.
    enable_mla_skip_correction: {type: bool, default: false, since: "1.3"}
    mla_skip_correction_threshold: {type: float, default: 8.0, gt: 0, le: 32, since: "1.3"}
    sampler_force_async_worker: {type: bool, default: false}
    enable_in_graph_sampling: {type: bool, default: false, since: "1.3"}
    enable_speculative_beam_history_d2h: {type: bool, default: false, since: "1.3"}
    enable_early_first_token_response: {type: bool, default: false, since: "1.3"}
    enable_low_latency_host_dispatch: {type: bool, default: false, since: "1.3"}
    enable_iter_perf_stats: {type: bool, default: false}
    enable_tokenization_cache: {type: bool, default: false, since: "1.3"}
    enable_iter_req_stats: {type: bool, default: false}
    iter_perf_stats_interval: {type: int, default: 1, gt: 0, since: "1.4"}
    print_iter_log:
      type: bool
      default: false
      doc: Log one line for each step. cgconfig tune reads that log.
    batch_wait_timeout_ms: {type: float, default: 0, ge: 0}
    batch_wait_timeout_iters: {type: int, default: 0, ge: 0}
    batch_wait_max_tokens_ratio: {type: float, default: 0, ge: 0, le: 1}
    bounded_replay_on_generation: {type: bool, default: false, telemetry: false, since: "1.4"}
    torch_compile_config: {type: TorchCompileConfig | null}
    prefill_cuda_graph_backend:
      type: enum:PrefillCudaGraphBackend
      values: [disabled, piecewise, breakable]
      default: disabled
      since: "1.3"
      doc: Whether and how prefill steps use CUDA graphs.
    prefill_capture_num_tokens:
      type: list[int] | null
      since: "1.3"
      doc: The token counts that prefill graphs are captured for.
    enable_autotuner:
      type: bool
      default: true
      doc: Time the candidate kernels during warm-up and keep the fastest.
    use_fine_grained_sync: {type: bool, default: false, since: "1.3"}
    enable_layerwise_nvtx_marker: {type: bool, default: false}
    enable_min_latency: {type: bool, default: false}
    stream_interval:
      type: int
      default: 1
      gt: 0
      doc: How many steps pass between streamed responses.
    force_dynamic_quantization: {type: bool, default: false}
    allreduce_strategy:
      type: literal | null
      values: [AUTO, NCCL, UB, MINLATENCY, ONESHOT, TWOSHOT, LOWPRECISION, MNNVL, NCCL_SYMMETRIC]
      default: AUTO
      doc: Which all-reduce implementation to use.
    mnnvl_allreduce_fp8_payload: {type: bool, default: false, since: "1.4"}
    replicate_embedding: {type: bool, default: false, since: "1.4"}
    checkpoint_loader: {type: object | null}
    checkpoint_format: {type: str | null, telemetry: false}
    checkpoint_io_policy:
      type: enum:CheckpointIOPolicy
      values: [auto, native, rank_striped_read_ahead]
      default: auto
      since: "1.3"
    mx_config: {type: ModelExpressConfig, default: {}, since: "1.3"}
    gms_config: {type: GmsConfig, default: {}, since: "1.3"}
    kv_connector_config: {type: KvCacheConnectorConfig | null}
    mm_encoder_only: {type: bool, default: false}
    disable_mm_encoder: {type: bool, default: false, since: "1.3"}
    encode_only: {type: bool, default: false, since: "1.3"}
    ray_worker_extension_cls: {type: str | null}
    ray_placement_config: {type: RayPlacementConfig | null}
    ray_worker_nsight_options: {type: "dict[str, str] | null", since: "1.3"}
    sleep_config: {type: SleepConfig | null, since: "1.3"}
    reorder_policy_config: {type: ReorderRequestPolicyConfig | null, since: "1.3"}
    enable_resource_governor: {type: bool, default: false, since: "1.3"}
    use_cute_dsl_blockscaling_mm: {type: bool, default: false, since: "1.3"}
    use_cute_dsl_blockscaling_bmm: {type: bool, default: false, since: "1.3"}
    enable_locality_domains: {type: bool, default: false, since: "1.4"}
    use_cute_dsl_bf16_bmm: {type: bool, default: false, since: "1.3"}
    use_cute_dsl_bf16_gemm: {type: bool, default: false, since: "1.3"}
    max_stats_len: {type: int, default: 1000, ge: -1, up_to: {"1.2": {ge: null}}}
    layer_wise_benchmarks_config: {type: LayerwiseBenchmarksConfig, default: {}, since: "1.3"}
    modeling_v2: {type: literal, values: ["off", auto, require], default: auto, since: "1.4"}
    allow_request_chat_template: {type: bool, default: false, strict: true, telemetry: false, since: "1.3"}
    internal_request_auth_key: {type: str | null, min_length: 1, telemetry: false, since: "1.3"}
    disagg_cluster: {type: DisaggClusterConfig | null, telemetry: false}
    sampler_type:
      type: str
      values: [auto, TorchSampler]
      deprecated: true
      telemetry: false
      up_to: {"1.2": {values: null, deprecated: null, default: auto}}
    hf_revision: {like: ServeConfig.revision, since: "1.3"}
    fail_fast_on_attention_window_too_large: {type: bool, default: false, until: "1.2"}
    enable_sleep: {type: bool, default: false, until: "1.2"}
    disable_flashinfer_sampling: {type: bool, default: false, until: "1.2"}
    build_config: {type: "dict[str, any]", default: {}, until: "1.2"}
