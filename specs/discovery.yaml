# A YAML file found in a directory is a serve config only on good evidence.

# Other tools' files have these keys too, so they never prove that a file is ours.
shared_keys: [model, tokenizer, tokenizer_mode, tokenizer_revision, revision, dtype, backend, trust_remote_code,
  model_kwargs, load_format, generation_config, lora_config, enable_lora, max_batch_size, max_seq_len, max_input_len,
  gpus_per_node, tensor_parallel_size, pipeline_parallel_size, context_parallel_size, enable_chunked_prefill,
  speculative_config, kv_cache_dtype, skip_tokenizer_init, reasoning_parser, guided_decoding_backend, stream_interval,
  otlp_traces_endpoint, scheduler_config, build_config, disable_overlap_scheduler, use_cuda_graph, moe_backend,
  use_kv_cache, telemetry_config, env_overrides]

# A file that holds nothing but these says too little to be taken for a config.
weak_keys: [model, tokenizer, revision, dtype, backend, trust_remote_code, model_kwargs, generation_config,
  lora_config, scheduler_config, build_config, telemetry_config, env_overrides, gpus_per_node]

# A file with nothing but these may be vLLM's. It is taken for ours only while we would find no fault in its keys.
vllm_keys: [model, tokenizer, tokenizer_mode, tokenizer_revision, revision, dtype, trust_remote_code, load_format,
  generation_config, enable_lora, tensor_parallel_size, pipeline_parallel_size, enable_chunked_prefill,
  speculative_config, kv_cache_dtype, skip_tokenizer_init, reasoning_parser, guided_decoding_backend, stream_interval,
  otlp_traces_endpoint]
