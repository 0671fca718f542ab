# The command lines that start a worker. `sets` is the config field that a flag writes.
# A typed flag also removes the top-level key of the same name as its first spelling, or as `removes`.

trtllm-serve:
  - {names: [--tensor_parallel_size, --tp_size], takes: int, sets: tensor_parallel_size}
  - {names: [--pipeline_parallel_size, --pp_size], takes: int, sets: pipeline_parallel_size}
  - {names: [--context_parallel_size, --cp_size], takes: int, sets: context_parallel_size}
  - {names: [--moe_expert_parallel_size, --ep_size], takes: int, sets: moe_expert_parallel_size}
  - {names: [--moe_cluster_parallel_size, --cluster_size], takes: int}
  - names: [--free_gpu_memory_fraction, --kv_cache_free_gpu_memory_fraction]
    takes: float
    sets: kv_cache_config.free_gpu_memory_fraction
  - {names: [--kv_cache_dtype], choices: [auto, fp8, nvfp4], sets: kv_cache_config.dtype, since: "1.3"}
  - {names: [--video_pruning_rate], takes: float, sets: multimodal_config.video_pruning_rate, since: "1.3"}
  - {names: [--hf_revision, --revision], sets: revision, removes: revision}
  - {names: [--generation-config], choices: [auto, trtllm], sets: generation_config, since: "1.3"}
  - {names: [--telemetry], takes: nothing, value: false, sets: telemetry_config.disabled, since: "1.3"}
  - {names: [--no-telemetry], takes: nothing, sets: telemetry_config.disabled, removes: telemetry, since: "1.3"}
  - {names: [--enable_sleep_mode], takes: nothing, since: "1.3"}
  - {names: [--disagg_cluster_uri], sets: disagg_cluster.cluster_uri}
  - {names: [--max_batch_size], takes: int, sets: max_batch_size}
  - {names: [--max_num_tokens], takes: int, sets: max_num_tokens}
  - {names: [--max_seq_len], takes: int, sets: max_seq_len}
  - {names: [--max_beam_width], takes: int, sets: max_beam_width}
  - {names: [--gpus_per_node], takes: int, sets: gpus_per_node}
  - {names: [--tokenizer], sets: tokenizer}
  - {names: [--custom_tokenizer], sets: custom_tokenizer}
  - {names: [--post_processor_hook], sets: post_processor_hook, since: "1.3"}
  - {names: [--backend], sets: backend}
  - {names: [--num_postprocess_workers], takes: int, sets: num_postprocess_workers}
  - {names: [--num_serve_frontends], takes: int, sets: num_serve_frontends, since: "1.3"}
  - {names: [--reasoning_parser], sets: reasoning_parser}
  - {names: [--otlp_traces_endpoint], sets: otlp_traces_endpoint}
  - {names: [--trust_remote_code], takes: nothing, sets: trust_remote_code}
  - {names: [--enable_chunked_prefill], takes: nothing, sets: enable_chunked_prefill}
  - {names: [--enable_attention_dp], takes: nothing, sets: enable_attention_dp, since: "1.3"}
  - {names: [--enable_locality_domains], takes: nothing, sets: enable_locality_domains, since: "1.4"}
  - {names: [--allow_request_chat_template], takes: nothing, sets: allow_request_chat_template, since: "1.3"}
  - names: [--fail_fast_on_attention_window_too_large]
    takes: nothing
    sets: fail_fast_on_attention_window_too_large
    until: "1.2"
  - names: [--set]
    takes: assignment
    since: "1.4"
    refuses: [model, backend, telemetry_config, env_overrides, allow_request_chat_template, internal_request_auth_key,
      disagg_cluster, hf_revision, sampler_type, decoding_config, checkpoint_loader, batched_logits_processor,
      _mpi_session]
  - {names: [--config, --extra_llm_api_options], takes: config}
  - {names: [--host]}
  - {names: [--port], takes: int}
  - {names: [--log_level]}
  - {names: [--custom_module_dirs]}
  - {names: [--num_input_processor_workers], takes: int}
  - {names: [--num_media_load_workers], takes: int}
  - {names: [--tool_parser]}
  - {names: [--metadata_server_config_file]}
  - {names: [--server_role], roles: {context: prefill, generation: decode}}
  - {names: [--media_io_kwargs]}
  - {names: [--chat_template]}
  - {names: [--middleware]}
  - {names: [--grpc-protocol]}
  - {names: [--served_model_name]}
  - {names: [--visual_gen_args]}
  - {names: [--agent_percentage], takes: float}
  - {names: [--agent_types]}
  - {names: [--report_addr]}
  - {names: [--openengine-metrics-port]}
  - {names: [--openengine-metrics-host]}
  - {names: [--grpc], takes: nothing}
  - {names: [--openengine-enable-load-metrics], takes: nothing}
  - {names: [--enable_visual_gen], takes: nothing}

# Only the flags that bear on the engine config. Dynamo's many others are passed over.
dynamo.trtllm:
  - {names: [--tensor-parallel-size], takes: int, sets: tensor_parallel_size}
  - {names: [--pipeline-parallel-size], takes: int, sets: pipeline_parallel_size}
  - {names: [--expert-parallel-size], takes: int, sets: moe_expert_parallel_size}
  - {names: [--max-batch-size], takes: int, sets: max_batch_size}
  - {names: [--max-num-tokens], takes: int, sets: max_num_tokens}
  - {names: [--max-seq-len], takes: int, sets: max_seq_len}
  - {names: [--free-gpu-memory-fraction], takes: float, sets: kv_cache_config.free_gpu_memory_fraction}
  - {names: [--kv-block-size], takes: int, sets: kv_cache_config.tokens_per_block}
  - {names: [--extra-engine-args], takes: config}
  - {names: [--override-engine-args], takes: json}
  - {names: [--disaggregation-mode], roles: {prefill: prefill, decode: decode, prefill_and_decode: aggregated}}
