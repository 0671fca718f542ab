# Scheduling, adapters, weight loading and the other top-level settings.

- id: environment-becomes-text
  phase: sections
  when: <key> is not None
  set: {<key>: as_strings(<key>)}
  cases: [env_overrides, {key: cache_transceiver_config.agent_bounce_params, since: "1.3"}]

- id: cache-size-in-bytes
  phase: sections
  since: "1.3"
  when: written(multimodal_config.encoder_cache_max_bytes)
  set: {multimodal_config.encoder_cache_max_bytes: in_bytes(multimodal_config.encoder_cache_max_bytes)}

- id: calibration-needs-file
  severity: error
  phase: sections
  since: "1.3"
  when: >-
    layer_wise_benchmarks_config.calibration_mode == "COLLECT" and not layer_wise_benchmarks_config.calibration_file_path
  at: [layer_wise_benchmarks_config.calibration_file_path, layer_wise_benchmarks_config.calibration_mode]
  message: COLLECT has no file to write to
  help: Set calibration_file_path.
  base: {layer_wise_benchmarks_config.calibration_mode: COLLECT}
  trips: {}
  passes: {layer_wise_benchmarks_config.calibration_file_path: calibration.json}

- id: metric-buckets-order
  severity: error
  phase: sections
  since: "1.3"
  when: <key> is not None and <key> != sorted(distinct(<key>))
  at: [<key>]
  message: histogram buckets must increase strictly
  help: Sort them and remove the repeats.
  fix: [{value: sorted(distinct(<key>))}]
  cases:
    - prometheus_metrics_config.e2e_request_latency_buckets
    - prometheus_metrics_config.time_to_first_token_buckets
    - prometheus_metrics_config.time_per_output_token_buckets
    - prometheus_metrics_config.request_queue_time_buckets
    - prometheus_metrics_config.request_prefill_time_buckets
    - prometheus_metrics_config.request_decode_time_buckets
    - prometheus_metrics_config.request_inference_time_buckets
  trips: {<key>: [1, 0.5]}
  passes: {<key>: [0.5, 1]}

- id: preemption-conflict
  severity: error
  since: "1.4"
  when: >-
    scheduler_config.gen_preemption.tpot_budget is not None
    or scheduler_config.gen_preemption.target_output_tps is not None
  at: [scheduler_config.gen_preemption, <key>]
  message: gen_preemption cannot be combined with <key>
  help: Remove one of the two.
  base: {scheduler_config.gen_preemption.target_output_tps: 40}
  cases:
    - key: scheduler_config.gen_preemption.tpot_budget
      when: <key> is not None and scheduler_config.gen_preemption.target_output_tps is not None
      message: gen_preemption has both tpot_budget and target_output_tps
      trips: {<key>: 0.1}
    - {key: pipeline_parallel_size, when: <key> > 1, trips: {<key>: 2}}
    - {key: enable_attention_dp, when: <key>, trips: {<key>: true}}
  passes: {}

- id: starvation-needs-policy
  severity: error
  phase: sections
  since: "1.4"
  when: >-
    scheduler_config.context_starvation_iterations is not None
    and scheduler_config.context_scheduling_policy != "shortest_uncached_first"
  at: [scheduler_config.context_starvation_iterations, scheduler_config.context_scheduling_policy]
  message: context_starvation_iterations belongs to the shortest_uncached_first policy
  help: Set context_scheduling_policy, or remove the key.
  base: {scheduler_config.context_starvation_iterations: 8}
  trips: {}
  passes: &shortest-first {scheduler_config.context_scheduling_policy: shortest_uncached_first}

- id: documented-requirement
  severity: warning
  stage: startup
  at: [<key>, <other>]
  message: <key> is documented to need <what>
  help: Change <other>, or remove <key>.
  cases:
    - key: scheduler_config.context_scheduling_policy
      other: kv_cache_config.use_kv_cache_manager_v2
      what: the V2 cache manager for shortest_uncached_first
      since: "1.4"
      when: <key> == "shortest_uncached_first" and <other> == False
      base: *shortest-first
      trips: {<other>: false}
      passes: {}
    - key: enable_iter_req_stats
      other: enable_iter_perf_stats
      what: enable_iter_perf_stats
      when: <key> and not <other>
      trips: {<key>: true}
      passes: {<key>: true, <other>: true}
    - key: multimodal_config.encoder_scheduling_policy
      other: pipeline_parallel_size
      what: a single pipeline stage for EAGER
      since: "1.3"
      when: <key> == "EAGER" and <other> > 1
      trips: {<key>: EAGER, <other>: 2}
      passes: {<key>: EAGER}

- id: switches-conflict
  severity: error
  since: "1.3"
  when: <key> and <other>
  at: [<key>, <other>]
  message: <key> cannot be combined with <other>
  help: Remove one of the two.
  base: {<key>: true}
  cases:
    - {key: post_processor_hook, other: skip_tokenizer_init, base: {<key>: package.Hook}}
    - {key: mm_encoder_only, other: encode_only}
    - {key: mm_encoder_only, other: disable_mm_encoder}
    - {key: enable_speculative_beam_history_d2h, other: sampler_force_async_worker}
    - {key: lora_config.cuda_graph_specialize_lora, other: enable_attention_dp}
  trips: {<other>: true}
  passes: {}

- id: setting-has-no-effect
  severity: note
  since: "1.3"
  when: written(<key>)
  at: [<key>]
  message: <key> no longer has any effect
  help: Remove the key.
  fix: [{when: not candidate, remove: true}]
  cases:
    - {key: sampler_type, when: <key> != "TRTLLMSampler", set: {sampler_type: null}, trips: {<key>: TorchSampler}}
    - {key: speculative_config.allow_advanced_sampling, trips: {<key>: true, speculative_config.decoding_type: MTP}}
    - {key: cache_transceiver_config.agent_bounce_buffer_enable, since: "1.4", trips: {<key>: true}}
    - {key: scheduler_config.dynamic_batch_config, trips: {<key>: {}}}
  passes: {}

- id: star-attention-removed
  severity: warning
  stage: startup
  since: "1.3"
  candidates: false
  when: attn_backend == "FLASHINFER_STAR_ATTENTION"
  at: [attn_backend]
  message: star attention is gone, though its name still passes the argument check
  help: Remove attn_backend.
  trips: {attn_backend: FLASHINFER_STAR_ATTENTION}
  passes: {attn_backend: FLASHINFER}

- id: stats-length-at-least-one
  since: "1.3"
  when: max_stats_len == 0
  set: {max_stats_len: 1}

- id: lora-prefetch-unsupported
  severity: error
  when: peft_cache_config.lora_prefetch_dir is not None
  at: [peft_cache_config.lora_prefetch_dir]
  message: adapters cannot be prefetched from a folder
  help: Remove the key.
  trips: {peft_cache_config.lora_prefetch_dir: adapters}
  passes: {peft_cache_config: {}}

- id: lora-defaults
  severity: note
  when: lora_config is not None
  at: [<key>]
  base: {lora_config.max_lora_rank: 8}
  cases:
    - key: enable_lora
      when: written(enable_lora)
      message: enable_lora is ignored beside lora_config
      help: Remove enable_lora.
      trips: {enable_lora: true}
    - key: lora_config.lora_dir
      when: len(lora_config.lora_dir) == 0
      message: no adapter is loaded at start-up, so each request must bring its own
      help: List the adapters in lora_dir, if you know them.
      trips: {}
    - key: lora_config.lora_target_modules
      when: len(lora_config.lora_dir) == 0 and len(lora_config.lora_target_modules) == 0
      message: with no adapter and no target modules, the engine makes room for every module
      help: List the modules that your adapters touch.
      trips: {}
  passes: {lora_config.lora_dir: [adapters/support]}

- id: encoder-cache-off
  since: "1.3"
  when: disable_mm_encoder
  set: {multimodal_config.encoder_cache_max_bytes: 0}

- id: skip-correction-needs-trtllm-attention
  severity: error
  since: "1.3"
  when: enable_mla_skip_correction and not is_word(attn_backend, "TRTLLM")
  at: [enable_mla_skip_correction, attn_backend]
  message: enable_mla_skip_correction does not work on {attn_backend} attention
  help: Remove attn_backend, or turn the switch off.
  base: {enable_mla_skip_correction: true}
  trips: {attn_backend: FLASHINFER}
  passes: {attn_backend: trtllm}

- id: early-first-token-switched-off
  severity: warning
  since: "1.3"
  when: enable_early_first_token_response and (disable_overlap_scheduler or transceiver)
  set: {enable_early_first_token_response: false}
  at: [enable_early_first_token_response, disable_overlap_scheduler, cache_transceiver_config.backend]
  message: the early first token needs the overlap scheduler on an aggregated server, so it is switched off
  help: Remove the key.
  base: {enable_early_first_token_response: true}
  trips: {disable_overlap_scheduler: true}
  passes: {}

- id: checkpoint-format-default
  when: checkpoint_format is None
  set: {checkpoint_format: '"HF"'}

- id: loader-settings-unused
  severity: warning
  since: "1.3"
  at: [<key>, <other>]
  message: <key> is ignored, because <other> is {<other>}
  help: "Write <other>: <value>, or remove <key>."
  cases:
    - key: mx_config.server_url
      other: checkpoint_format
      value: MX
      when: <key> is not None and <other> != "MX"
      base: {<key>: "http://mx:8001"}
    - key: gms_config
      other: load_format
      value: GMS
      when: (<key>.socket_path is not None or <key>.mode != "auto" or <key>.tag != "weights") and <other> != "GMS"
      base: {gms_config.mode: ro}
  trips: {}
  passes: {<other>: <value>}

- id: gms-conflict
  severity: error
  since: "1.3"
  when: load_format == "GMS"
  at: [<key>, load_format]
  message: weights shared through GMS cannot be combined with <key>
  help: Remove one of the two.
  base: {load_format: GMS}
  cases:
    - {key: enable_locality_domains, since: "1.4", when: <key>, trips: {<key>: true}}
    - {key: moe_config.load_balancer, when: <key> is not None, trips: {<key>: {num_slots: 288}}}
  passes: {}

- id: cute-bf16-needs-blackwell
  severity: error
  since: "1.3"
  when: <key> and gpu.sm < 100
  at: [<key>]
  message: <key> needs SM 100, and this GPU has SM {gpu.sm}
  help: Remove the key.
  base: {<key>: true}
  cases: [use_cute_dsl_bf16_bmm, use_cute_dsl_bf16_gemm]
  trips: {with: {gpu: H100}}
  passes: {with: {gpu: B200}}

- id: cute-bf16-under-pipelining
  since: "1.3"
  when: pipeline_parallel_size > 1 and known(gpu.sm, None) in (100, 103)
  set: {use_cute_dsl_bf16_bmm: true, use_cute_dsl_bf16_gemm: true}

- id: bfloat16-needs-ampere
  severity: error
  until: "1.2"
  unchecked: summary
  when: dtype == "bfloat16" and gpu.sm < 80
  at: [dtype]
  message: bfloat16 needs SM 80, and this GPU has SM {gpu.sm}
  help: Write float16.
  base: {dtype: bfloat16}
  trips: {with: {gpu: T4}}
  passes: {with: {gpu: A100}}

- id: quantization-newer-than-gpu
  severity: error
  stage: startup
  unchecked: summary
  when: gpu.sm < 100 and least_sm_for_checkpoint > gpu.sm
  at: [model]
  message: the checkpoint is {checkpoint.quantization}, which a GPU with SM {gpu.sm} cannot run
  help: Use a newer GPU, or a checkpoint in another format.
  base: {with: {model: {quantization_config: {quant_algo: NVFP4}}}}
  trips: {with: {gpu: H100}}
  passes: {with: {gpu: B200}}

- id: sequence-limit-lowered
  severity: warning
  stage: capture
  phase: model
  when: >-
    max_seq_len > known(checkpoint.max_positions, None)
    and checkpoint.rope_type in ("default", "llama3", "yarn", "longrope", "su")
    and not get(env_overrides, "TLLM_ALLOW_LONG_MAX_MODEL_LEN") and not get(launch.env, "TLLM_ALLOW_LONG_MAX_MODEL_LEN")
  set: {max_seq_len: checkpoint.max_positions}
  at: [max_seq_len]
  message: max_seq_len drops from {max_seq_len} to the model's limit of {checkpoint.max_positions}
  help: Write that number, or set TLLM_ALLOW_LONG_MAX_MODEL_LEN to 1 in env_overrides.
  base: {with: {model: {max_position_embeddings: 8192}}}
  trips: {max_seq_len: 16384}
  passes: {max_seq_len: 8192}
