# Metrics, telemetry, profiling and sleep. docs/contributing.md describes the format.

LayerwiseBenchmarksConfig:
  since: "1.3"
  fields:
    calibration_mode: {type: literal, values: [NONE, MARK, COLLECT], default: NONE}
    calibration_file_path: {type: str | null}
    calibration_layer_indices: {type: "list[int] | null"}

PrometheusMetricsConfig:
  since: "1.3"
  fields:
    e2e_request_latency_buckets: {type: "list[float] | null", min_length: 1}
    time_to_first_token_buckets: {type: "list[float] | null", min_length: 1}
    time_per_output_token_buckets: {type: "list[float] | null", min_length: 1}
    request_queue_time_buckets: {type: "list[float] | null", min_length: 1}
    request_prefill_time_buckets: {type: "list[float] | null", min_length: 1}
    request_decode_time_buckets: {type: "list[float] | null", min_length: 1}
    request_inference_time_buckets: {type: "list[float] | null", min_length: 1}

SleepConfig:
  since: "1.3"
  fields:
    restore_modes:
      type: dict[str, str]
      default: {kv_cache: NONE}
      keys: [sampler, drafter, guided_decoder, spec_resource_manager, _no_capture_init_kv_cache,
        _no_capture_init_extra_resources, model_extra, executor_extra, kv_cache, model, draft_model, model_weights,
        draft_model_weights]
      values: [NONE, MEMSET, CPU, PINNED]

TelemetryConfig:
  since: "1.3"
  fields:
    disabled: {type: bool, default: false}
    usage_context:
      type: enum:UsageContext
      values: [unknown, llm_class, cli_serve, cli_bench, cli_eval, disaggregated]
      default: unknown
      discard: always
