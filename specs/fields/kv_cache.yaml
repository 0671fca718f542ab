# The KV cache, its compression and its connectors. docs/contributing.md describes the format.

KvCacheConfig:
  fields:
    enable_block_reuse:
      type: bool
      default: true
      doc: Reuse cached blocks for prompts with a common prefix.
    max_tokens:
      type: int | null
      doc: Upper bound on the tokens in the cache.
    max_attention_window: {type: "list[int] | null", gt: 0, min_length: 1}
    sink_token_length: {type: int | null, deprecated: true, up_to: {"1.2": {deprecated: null}}}
    free_gpu_memory_fraction:
      type: float | null
      default: 0.9
      ge: 0
      le: 1
      doc: The share of the memory left after loading that the cache takes.
    host_cache_size:
      type: int | null
      doc: Bytes of host memory for offloaded blocks.
    disk_cache_size: {type: int | null, ge: 0, since: "1.3"}
    disk_cache_path: {type: str | null, since: "1.3"}
    cross_kv_cache_fraction: {type: float | null, ge: 0, le: 1, up_to: {"1.2": {ge: null, le: null}}}
    cold_tier_offload_min_priority: {type: int | null, since: "1.4"}
    secondary_offload_min_priority:
      type: int | null
      deprecated: true
      telemetry: false
      up_to: {"1.3": {deprecated: null}}
    event_buffer_max_size: {type: int, default: 0}
    attention_dp_events_gather_period_ms: {type: int, default: 5}
    kv_events_config: {type: KVEventsConfig | null, since: "1.3"}
    enable_partial_reuse: {type: bool, default: true}
    copy_on_partial_reuse: {type: bool, default: true}
    use_uvm: {type: bool, default: false}
    max_gpu_total_bytes: {type: int, default: 0, ge: 0}
    iteration_stats_interval: {type: int, default: 1, gt: 0, since: "1.3"}
    dtype:
      type: str
      default: auto
      telemetry: [auto, float16, bfloat16, float32, fp8, fp8_ds_mla, nvfp4, mixed_nvfp4_fp8, mixed_nvfp4_float16,
        mixed_nvfp4_bfloat16]
      values: [auto, fp8, fp8_ds_mla, nvfp4, mixed_nvfp4_fp8, mixed_nvfp4_float16, mixed_nvfp4_bfloat16, bfloat16,
        float16, float32, int64, int32, int8, bool]
      any_case: true
      up_to: {"1.3": {values: [auto, fp8, fp8_ds_mla, nvfp4, bfloat16, float16, float32, int64, int32, int8, bool]},
        "1.2": {values: null, any_case: null}}
      doc: Precision of the cache.
    mixed_precision_first_n: {type: int, default: 256, ge: 0, since: "1.4"}
    mixed_precision_last_n: {type: int, default: 256, ge: 0, since: "1.4"}
    mamba_ssm_cache_dtype: {type: literal, values: [auto, float16, bfloat16, float32], default: auto}
    mamba_ssm_stochastic_rounding: {type: bool, default: false, since: "1.3"}
    mamba_ssm_philox_rounds: {type: int, default: 10, ge: 1, since: "1.3"}
    tokens_per_block:
      type: int
      default: 32
      doc: Tokens in one cache block. Prefill and decode workers must agree.
    mamba_state_cache_interval: {type: int | null, ge: 0, deprecated: true, telemetry: false, since: "1.3"}
    mamba_state_config: {type: MambaStateConfig, default: {}, since: "1.3"}
    use_kv_cache_manager_v2:
      type: bool | literal
      values: [auto]
      default: true
      since: "1.3"
      up_to: {"1.3": {default: auto}}
    enable_swa_scratch_reuse: {type: bool, default: false, since: "1.3"}
    kv_cache_event_hash_algo:
      type: literal
      values: [auto, v1_block_key, v2_sha256, v2_sha256_64]
      default: auto
      since: "1.3"
    max_util_for_resume: {type: float, default: 0.95, gt: 0, le: 1, since: "1.3"}
    enable_kv_pool_rebalance: {type: bool, default: false, since: "1.3"}
    kv_pool_rebalance_config: {type: KvPoolRebalanceConfig, default: {}, since: "1.4"}
    disk_prefetch_num_reqs: {type: int, default: 0, ge: 0, since: "1.3"}
    fp8_context_mla_kv_len_cap: {type: int | null, since: "1.3"}
    pool_ratio: {type: "list[float] | null", gt: 0, min_length: 1, since: "1.3"}
    avg_seq_len: {type: int | null, gt: 0, since: "1.3"}
    block_reuse_config: {type: BlockReuseConfig, default: {}, since: "1.3"}
    onboard_blocks: {type: bool, default: true, until: "1.2"}
    block_reuse_policy: {type: str | null, only_candidates: true}

MambaStateConfig:
  since: "1.3"
  fields:
    periodic_snapshot_interval: {type: int, default: 0, ge: 0}
    additional_snapshot_offsets_from_start: {type: "list[int]", default: [], gt: 0, strict: true, telemetry: false}
    additional_snapshot_offsets_from_end: {type: "list[int]", default: [], ge: 0, strict: true, telemetry: false}
    enable_branch_snapshot:
      type: bool
      default: false
      deprecated: true
      telemetry: false
      up_to: {"1.3": {deprecated: null}}

KVEventsConfig:
  since: "1.3"
  fields:
    enable_kv_cache_events: {type: bool, default: false}
    publisher: {type: literal | null, values: ["null", zmq]}
    endpoint: {type: str, default: "tcp://*:5557", min_length: 1}
    replay_endpoint: {type: str | null, min_length: 1}
    buffer_steps: {type: int, default: 10000, gt: 0}
    hwm: {type: int, default: 100000, gt: 0}
    max_queue_size: {type: int, default: 100000, gt: 0}
    topic: {type: str, default: ""}

BlockReuseConfig:
  since: "1.3"
  fields:
    policy: {type: literal, values: [all_reusable, per_request, per_conversation], default: all_reusable}
    max_num_turns: {type: int, default: 1, gt: 0}
    swa_endpoint_rewind_tokens: {type: int, default: 0, ge: 0, since: "1.4"}
    enable_branch_snapshot: {type: bool, default: false, since: "1.4"}

KvPoolRebalanceConfig:
  since: "1.4"
  fields:
    min_sampled_kv_caches: {type: int, default: 2000, ge: 0}
    cooldown_secs: {type: float, default: 120.0, ge: 0, finite: true}
    target_ratio_update_interval: {type: int, default: 100, gt: 0}
    ratio_tolerance: {type: float, default: 0.25, gt: 0, finite: true}
    moving_average_decay: {type: float, default: 0.9999, gt: 0, lt: 1}
    check_interval: {type: int, default: 10, gt: 0}

ColdPageQuantizationCompressionConfig:
  since: "1.3"
  fields:
    algorithm: {type: literal, values: [quantization_for_cold_page], default: quantization_for_cold_page}
    quant: {type: literal, values: [nvfp4], default: nvfp4}
    skip_rope_quantization: {type: bool, default: false, since: "1.4"}
    nvfp4_residual_dim: {type: literal, values: [0, 64], default: 64, since: "1.4"}
    scale_checkpoint_path: {type: str | null, min_length: 1, telemetry: false}
    mixed_precision_first_n: {type: int, default: 0, ge: 0, since: "1.4"}
    mixed_precision_last_n: {type: int, default: 0, ge: 0, since: "1.4"}

TriAttentionKvCacheCompressionConfig:
  since: "1.3"
  fields:
    algorithm: {type: literal, values: [triattention], default: triattention}
    eviction_mode: {type: literal, values: [union, per_head, per_layer_perhead], default: union}
    normalize_scores: {type: bool, default: true}
    budget: {type: int, default: 2048, gt: 0}
    beta: {type: int, default: 128, gt: 0}
    calibration_path: {type: str, required: true, min_length: 1}

KvCacheConnectorConfig:
  fields:
    connector:
      type: str | null
      telemetry: [lmcache, lmcache-mp, kvbm, mooncake-store]
      values: [lmcache, lmcache-mp, kvbm, mooncake-store]
      since: "1.3"
    connector_module: {type: str | null, up_to: {"1.2": {type: str, required: true}}}
    connector_scheduler_class: {type: str | null, up_to: {"1.2": {type: str, required: true}}}
    connector_worker_class: {type: str | null, up_to: {"1.2": {type: str, required: true}}}
    server_url: {type: str | null, since: "1.3"}
    mooncake_store: {type: MooncakeStoreConfig | null, since: "1.4"}
    transfer_timeout_sec: {type: float, default: 600.0, gt: 0, finite: true, since: "1.4"}
    control_grace_sec: {type: float, default: 60.0, gt: 0, finite: true, since: "1.4"}

MooncakeStoreConfig:
  since: "1.4"
  fields:
    pool: {type: str, required: true}
    role: {type: literal, values: [both, producer, consumer, capacity], default: both}
    segment_size:
      type: int | str
      default: "16GiB"
      ge: 0
      pattern: '^\s*\d+(\.\d+)?\s*([KkMmGgTt][Ii][Bb]|[Bb])?\s*$'
      looks_like: a size in binary units such as 16GiB
    transfer_batch_size: {type: int, default: 64, gt: 0, telemetry: false}
    namespace: {type: str | null}
    model_key: {type: str, required: true, telemetry: false}
    stage_through_host: {type: bool, default: false, telemetry: false}
    local_hostname: {type: str | null, telemetry: false}
    run_dir: {type: str | null, telemetry: false}
    master_timeout: {type: float, default: 60.0, telemetry: false}
