# Disaggregated serving: the router file and the KV transfer. docs/contributing.md describes the format.

DisaggWorkerConfig:
  extends: ServeConfig
  fields:
    free_gpu_memory_fraction: {like: KvCacheConfig.free_gpu_memory_fraction}
    kv_cache_dtype: {like: KvCacheConfig.dtype, since: "1.3"}
    video_pruning_rate: {like: MultimodalConfig.video_pruning_rate, since: "1.3"}

CacheTransceiverConfig:
  fields:
    backend:
      type: literal | null
      values: [DEFAULT, UCX, NIXL, MOONCAKE, MPI]
      doc: The transport. Every prefill and decode worker needs one.
    transceiver_runtime:
      type: literal | null
      values: [CPP, PYTHON, auto]
      default: PYTHON
      since: "1.3"
      up_to: {"1.3": {default: auto}}
      doc: Which implementation moves the blocks. PYTHON works with NIXL only.
    max_tokens_in_buffer:
      type: int | null
      doc: Size of the transfer buffer, in tokens.
    kv_transfer_timeout_ms: {type: int | null, default: 60000, gt: 0, up_to: {"1.2": {default: null}}}
    kv_transfer_sender_future_timeout_ms: {type: int | null, default: 1000, gt: 0}
    kv_transfer_poll_interval_ms: {type: int | null, default: 5000, gt: 0, since: "1.3"}
    kv_cache_bounce_size_mb: {type: int, default: 0, ge: 0, since: "1.3"}
    enable_pipelined_transfer: {type: bool, default: false, since: "1.3"}
    agent_bounce_buffer_enable:
      type: bool
      default: false
      deprecated: true
      since: "1.3"
      up_to: {"1.3": {deprecated: null}}
    agent_bounce_params:
      type: dict[str, any] | null
      keys: [max_chunk_size, arena_allocation_granularity, max_inflight_chunks_per_request, copy_stream_count,
        scatter_worker_count, min_descriptor_count, max_average_descriptor_size, request_timeout_ms,
        disable_fabric_memory, enable_eager_gather, use_zero_copy_arguments, scatter_on_order_stream,
        scatter_copy_engine, copy_stream_priority]
      since: "1.3"

DisaggClusterConfig:
  fields:
    cluster_uri: {type: str, required: true}
    cluster_name: {type: str, default: ""}
    minimal_instances: {type: MinimalInstances | null}
    heartbeat_interval_sec: {type: int, default: 5}
    inactive_timeout_sec: {type: int, default: 10}

MinimalInstances:
  fields:
    context_servers: {type: int, default: 1}
    generation_servers: {type: int, default: 1}

DisaggConfig:
  extends: DisaggWorkerConfig
  fields:
    hostname:
      type: str
      default: localhost
      doc: Address that the router listens on.
    port:
      type: int
      default: 8000
      doc: Port that the router listens on.
    max_retries: {type: int, default: 1}
    perf_metrics_max_requests: {type: int, default: 0}
    return_perf_metrics: {type: bool, default: false, since: "1.3"}
    perf_metrics_output_dir: {type: str | null, since: "1.3"}
    context_servers:
      type: DisaggServerBlock | null
      doc: The prefill workers. They inherit every worker key of the top level.
    generation_servers:
      type: DisaggServerBlock | null
      doc: The decode workers. They inherit every worker key of the top level.
    conditional_disagg_config: {type: ConditionalDisaggConfig | null}
    otlp_config: {type: OtlpConfig | null}
    disagg_cluster: {type: DisaggClusterConfig | null}
    node_id: {type: int | null, ge: 0, le: 255, up_to: {"1.2": {ge: null, le: null}}}
    schedule_style: {type: literal, values: [context_first, generation_first], default: context_first, since: "1.3"}
    allow_request_chat_template: {type: bool, default: false, strict: true, since: "1.3"}
    gen_strip_message_history: {type: bool, default: false, since: "1.3"}
    gen_tokids_ctxbytes: {type: bool, default: false, since: "1.3"}
    num_workers: {type: int, default: 1, le: 64, since: "1.3", up_to: {"1.3": {le: null}}}
    disagg_coordinator_url: {type: str | null, since: "1.3"}
    server_keep_alive_timeout:
      type: int
      default: 10
      ge: 0
      strict: true
      since: "1.3"
      up_to: {"1.3": {strict: null}}
    internal_request_auth_key: {type: str | null, min_length: 1, since: "1.3"}
    bounded_replay_on_generation: {type: bool, default: false, strict: true, inherited: true, since: "1.4"}
    conversation_affinity_header_for_subagents: {type: str | null, since: "1.3"}
    subagent_affinity_scope: {type: literal, values: [context, both], default: context, since: "1.3"}

DisaggServerBlock:
  extends: DisaggWorkerConfig
  fields:
    num_instances:
      type: int
      default: 1
      doc: How many workers have this role.
    urls:
      type: list[str] | null
      pattern: '^[^:]*:\s*[+-]?\d+\s*$'
      looks_like: "host:port, with no scheme"
      doc: One host:port for each worker.
    router:
      type: RouterConfig
      default: {}
      doc: How requests are spread over these workers.

RouterConfig:
  open: true
  fields:
    type: {type: str, default: round_robin}

ConditionalDisaggConfig:
  fields:
    max_local_prefill_length: {type: int, default: 0}

OtlpConfig:
  fields:
    otlp_traces_endpoint: {type: str | null}
