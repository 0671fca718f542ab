# Keys and values that older releases took. `now` names the successor, and alone makes `--fix` move the key there.
# `fix` replaces that move: its first entry whose `when` holds applies, and `item` is the written value.

- key: pytorch_backend_config
  wrapper: true
  help: Remove this section and move its keys to today's places.
  fix: [{when: item is None, remove: true}]
- key: enable_overlap_scheduler
  now: disable_overlap_scheduler
  help: Write disable_overlap_scheduler, with the opposite value.
  fix: [{when: "item in (True, False)", to: disable_overlap_scheduler, value: not item}]
- key: torch_compile_enabled
  now: torch_compile_config
  help: A torch_compile_config section turns compilation on.
  fix: [{when: item == True, to: torch_compile_config, value: "{}"}, {when: item == False, remove: true}]
- key: use_cuda_graph
  now: cuda_graph_config
  help: "Graphs are on unless you write cuda_graph_config: null."
  fix: [{when: item == True, remove: true}, {when: item == False, to: cuda_graph_config, value: null}]
- {key: cuda_graph_batch_sizes, now: cuda_graph_config.batch_sizes}
- {key: cuda_graph_max_batch_size, now: cuda_graph_config.max_batch_size}
- {key: cuda_graph_padding_enabled, now: cuda_graph_config.enable_padding}
- {key: cuda_graph_config.padding_enabled, now: cuda_graph_config.enable_padding}
- {key: moe_backend, now: moe_config.backend}
- {key: moe_max_num_tokens, now: moe_config.max_num_tokens}
- {key: moe_load_balancer, now: moe_config.load_balancer}
- {key: kv_cache_dtype, now: kv_cache_config.dtype}
- {key: autotuner_enabled, now: enable_autotuner}
- {key: torch_compile_fullgraph, now: torch_compile_config.enable_fullgraph, fix: []}
- {key: torch_compile_inductor_enabled, now: torch_compile_config.enable_inductor, fix: []}
- {key: torch_compile_enable_userbuffers, now: torch_compile_config.enable_userbuffers, fix: []}
- key: torch_compile_piecewise_cuda_graph
  now: prefill_cuda_graph_backend
  help: &piecewise-help "Write prefill_cuda_graph_backend: piecewise."
  fix: [{when: item == False, remove: true}]
- {key: torch_compile_config.torch_compile_fullgraph, now: torch_compile_config.enable_fullgraph}
- {key: torch_compile_config.torch_compile_inductor_enabled, now: torch_compile_config.enable_inductor}
- {key: torch_compile_config.torch_compile_enable_userbuffers, now: torch_compile_config.enable_userbuffers}
- key: torch_compile_config.torch_compile_piecewise_cuda_graph
  now: prefill_cuda_graph_backend
  help: *piecewise-help
  fix: [{when: item == True, to: prefill_cuda_graph_backend, value: '"piecewise"'}, {when: item == False, remove: true}]
- {key: cache_transceiver_config.max_num_tokens, now: cache_transceiver_config.max_tokens_in_buffer}
- {key: speculative_config.pytorch_weights_path, now: speculative_config.speculative_model}
- {key: speculative_config.prompt_lookup_num_tokens, now: speculative_config.max_draft_len}
- {key: speculative_config.acceptance_window, now: speculative_config.acceptance_rate_window_size}
- key: speculative_config.acceptance_length_threshold
  now: speculative_config.acceptance_rate_threshold
  help: Write acceptance_rate_threshold, which is a rate from 0 to 1 and no longer a length.
  fix: []
- {key: kv_cache_config.block_reuse_policy, now: kv_cache_config.block_reuse_config.policy}
- {key: kv_cache_config.block_reuse_config.block_reuse_policy, now: kv_cache_config.block_reuse_config.policy}

# Gone without a successor. Removing one is safe only where it asked for what now always happens.
- key: speculative_config.eagle3_one_model
  help: &one-model Remove it. The drafter now always runs inside the target's engine.
  fix: &if-true [{when: item == True, remove: true}]
- {key: speculative_config.mtp_eagle_one_model, help: *one-model, fix: *if-true}
- {key: speculative_config.greedy_sampling, fix: *if-true}
- {key: kv_cache_config.onboard_blocks, fix: *if-true}
- {key: use_kv_cache, fix: *if-true}
- {key: use_torch_sampler, fix: *if-true}
- {key: mixed_decoder, fix: &if-off [{when: not item, remove: true}]}
- {key: mixed_sampler, fix: *if-off}
- {key: enable_mixed_sampler, fix: *if-off}
- {key: enable_trtllm_decoder, fix: *if-off}
- {key: enable_trtllm_sampler, fix: *if-off}
- {key: disable_flashinfer_sampling, fix: *if-off}
- {key: speculative_config.eagle_choices, fix: *if-off}
- {key: speculative_config.posterior_threshold, fix: *if-off}
- {key: speculative_config.num_eagle_layers, fix: [{remove: true}]}
- {key: cp_config.block_size}
- {key: cp_config.cp_anchor_size}
- key: build_config
  help: It went with the TensorRT backend. Remove it, and set the size limits that you need at the top level.
  fix: *if-off
- {key: enable_build_cache, help: &tensorrt Remove it. It went with the TensorRT backend., fix: *if-off}
- {key: calib_config, help: *tensorrt, fix: *if-off}
- {key: embedding_parallel_mode, help: *tensorrt}
- {key: auto_parallel, help: *tensorrt, fix: *if-off}

# Values.
- key: speculative_config.decoding_type
  value: DraftTarget
  help: Write Draft_Target.
  fix: [{value: '"Draft_Target"'}]
- {key: speculative_config.decoding_type, value: UserProvided, help: Write User_Provided.}
- {key: speculative_config.decoding_type, value: Medusa, help: &other-mode Choose another mode. This one needed the TensorRT backend.}
- {key: speculative_config.decoding_type, value: Lookahead, help: *other-mode}
- key: moe_config.backend
  value: WIDEEP
  help: Write CUTEDSL for an NVFP4 checkpoint, or DEEPGEMM for a block-scaled FP8 one.
- {key: sampler_type, value: TRTLLMSampler, help: Remove sampler_type. Only the torch sampler is left.}
- {key: cp_config.cp_type, value: STAR, help: Write HELIX. Star attention is gone.}
- {key: backend, value: tensorrt, help: &pytorch Remove the key. Only the pytorch backend is checked here.}
- {key: backend, value: _autodeploy, help: *pytorch}
