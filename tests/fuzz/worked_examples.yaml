# What the engine makes of a config, worked out without the rules: mostly overrides, which no finding shows.
# `with` holds options. `gives` and `resolves` hold values of the planned and the resolved config, `has` sections that
# are not null, `variants` the plan's variants, and `finds` and `lacks` a rule that trips or does not.

- config: {hf_revision: v2}
  gives: {revision: v2}
- config: {free_gpu_memory_fraction: 0.5, kv_cache_dtype: fp8, video_pruning_rate: 0.25}
  with: {kind: disagg}
  gives:
    kv_cache_config.free_gpu_memory_fraction: 0.5
    kv_cache_config.dtype: fp8
    multimodal_config.video_pruning_rate: 0.25
- config: {max_batch_size: null, max_num_tokens: null, max_input_len: null, max_beam_width: null, max_stats_len: 0}
  gives: {max_batch_size: 2048, max_num_tokens: 8192, max_input_len: 1024, max_beam_width: 1, max_stats_len: 1}
- config: {multimodal_config: null}
  gives: {multimodal_config.encoder_cache_max_bytes: 134217728, checkpoint_format: HF}
- config: {multimodal_config: {encoder_cache_max_bytes: 2KiB}}
  gives: {multimodal_config.encoder_cache_max_bytes: 2048}
- config: {disable_mm_encoder: true}
  gives: {multimodal_config.encoder_cache_max_bytes: 0}
- config: {}
  with: {args: [--enable_sleep_mode]}
  has: [sleep_config]
- config: {env_overrides: {A: 1}, sampler_type: auto, decoding_config: {}}
  gives: {env_overrides: {A: "1"}, sampler_type: null, decoding_config: null}
- config: {cache_transceiver_config: {kv_cache_bounce_size_mb: 64, agent_bounce_params: {copy_stream_count: 2}}}
  gives: {cache_transceiver_config.agent_bounce_params: {copy_stream_count: "2"}}
- config: {enable_early_first_token_response: true, disable_overlap_scheduler: true}
  gives: {enable_early_first_token_response: false}
- config: {pipeline_parallel_size: 2}
  with: {gpu: B200}
  gives: {use_cute_dsl_bf16_bmm: true, use_cute_dsl_bf16_gemm: true}

# Graphs
- config: {cuda_graph_config: {batch_sizes: [8, 2]}}
  gives: {cuda_graph_config.batch_sizes: [2, 8], cuda_graph_config.max_batch_size: 8}
- config: {cuda_graph_config: {num_tokens: [64, 8], seq_lens: [32, 4]}, encode_only: true}
  gives:
    cuda_graph_config.num_tokens: [8, 64]
    cuda_graph_config.max_num_token: 64
    cuda_graph_config.seq_lens: [4, 32]
    cuda_graph_config.max_seq_len: 32
- config:
    encoder_max_batch_size: 4
    encoder_cuda_graph_config: {batch_sizes: [4, 1], num_tokens: [64, 8], seq_lens: [32, 4]}
  gives:
    encoder_cuda_graph_config.batch_sizes: [1, 4]
    encoder_cuda_graph_config.max_batch_size: 4
    encoder_cuda_graph_config.num_tokens: [8, 64]
    encoder_cuda_graph_config.max_num_token: 64
    encoder_cuda_graph_config.seq_lens: [4, 32]
    encoder_cuda_graph_config.max_seq_len: 32
- config: {torch_compile_config: {enable_piecewise_cuda_graph: true, capture_num_tokens: [16]}}
  gives: {prefill_cuda_graph_backend: piecewise, prefill_capture_num_tokens: [16]}
- config: {prefill_cuda_graph_backend: piecewise}
  gives:
    torch_compile_config.enable_fullgraph: true
    prefill_capture_num_tokens:
      [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 768, 1024, 1280, 1536, 1792, 2048, 2304, 2560, 2816, 3072]
- config: {moe_config: {load_balancer: {mode: per_layer_dynamic, num_slots: 72}}}
  gives: {cuda_graph_config: null, moe_config.backend: MEGAMOE_CUTEDSL}

# Size limits
- config: {max_seq_len: 64, max_batch_size: 4}
  gives: {max_num_tokens: 256}
- config: {max_seq_len: 64, max_batch_size: 4}
  with: {model: {max_position_embeddings: 32}}
  gives: {max_seq_len: 32, max_num_tokens: 128}
- config: # 2 x 8 tokens a step hold 4 requests of 4 tokens
    max_seq_len: 2
    max_batch_size: 8
    cuda_graph_config: {batch_sizes: [8]}
    speculative_config: {decoding_type: SA, max_draft_len: 3}
  finds: graph-sizes-never-captured

# KV cache and attention
- config:
    kv_cache_config:
      secondary_offload_min_priority: 40
      mamba_state_cache_interval: 64
      mamba_state_config: {enable_branch_snapshot: true}
  gives:
    kv_cache_config.cold_tier_offload_min_priority: 40
    kv_cache_config.mamba_state_config.periodic_snapshot_interval: 64
    kv_cache_config.block_reuse_config.enable_branch_snapshot: true
- config:
    kv_cache_config:
      block_reuse_config: {policy: per_conversation}
      mamba_state_config: {periodic_snapshot_interval: 64}
  gives: {kv_cache_config.mamba_state_config.periodic_snapshot_interval: 0}
- config: {sparse_attention_config: {algorithm: deepseek_v4, compress_ratios: [0, 4]}}
  with: {gpu: H100}
  gives: {sparse_attention_config.compress_ratios: [1, 4], sparse_attention_config.indexer_k_dtype: fp8}
- config: {sparse_attention_config: {algorithm: minimax_m3, implementation: msa}}
  gives: {kv_cache_config.tokens_per_block: 128}

# Speculation
- config: {speculative_config: {decoding_type: Eagle, max_draft_len: 3, speculative_model_dir: draft}}
  gives:
    speculative_config.decoding_type: Eagle3
    speculative_config.speculative_model: draft
    speculative_config.max_total_draft_tokens: 3
- config:
    speculative_config:
      {decoding_type: Eagle3, max_draft_len: 3, speculative_model: draft, eagle3_model_arch: mistral_large3}
  gives: {speculative_config.eagle3_layers_to_capture: [-1]}
- config:
    speculative_config:
      {decoding_type: Eagle3, max_draft_len: 3, speculative_model: draft, eagle3_layers_to_capture: [1, 1, 2]}
  gives: {speculative_config.eagle3_layers_to_capture: [1, 2]}
- config:
    speculative_config: {decoding_type: Eagle, max_draft_len: 3, speculative_model: draft, eagle_choices: [[0], [0, 0]]}
  with: {release: "1.2"}
  gives: {speculative_config.max_draft_len: 2}
- config: {speculative_config: {decoding_type: MTP, num_nextn_predict_layers: 2}}
  with: {release: "1.2"}
  gives: {speculative_config.max_draft_len: 2}
- config: {speculative_config: {decoding_type: MTP, num_nextn_predict_layers: 2, dynamic_tree_max_topK: 4}}
  gives:
    speculative_config.max_draft_len: 2
    speculative_config.num_nextn_predict_layers: null
    speculative_config.dynamic_tree_max_topK: null
- config: {speculative_config: {decoding_type: MTP, max_draft_len: 3, use_dynamic_tree: true, dynamic_tree_max_topK: 4}}
  gives: {speculative_config.max_total_draft_tokens: 12}
- config: {speculative_config: {decoding_type: MTP}}
  with: {model: {num_nextn_predict_layers: 3}}
  gives:
    speculative_config.use_mtp_vanilla: true
    speculative_config.max_draft_len: 3
    speculative_config.max_total_draft_tokens: 3
- config: {max_batch_size: 64, max_num_tokens: 64, speculative_config: {decoding_type: MTP}} # 2 tokens a request
  finds: batch-above-token-budget
- config: # the written tree size gives way too, so batches reach 64
    max_batch_size: 64
    max_num_tokens: 128
    speculative_config: {decoding_type: MTP, max_total_draft_tokens: 5}
  lacks: batch-above-token-budget
- config: {speculative_config: {decoding_type: MTP, max_draft_len: 3}}
  with: {model: {num_nextn_predict_layers: 2}}
  gives: {speculative_config.max_draft_len: 2, speculative_config.max_total_draft_tokens: 2}
- config: {speculative_config: {decoding_type: DFlash, max_draft_len: 7}}
  gives: {max_batch_size: 1024}
- config: {speculative_config: {decoding_type: DSpark, max_draft_len: 1, enable_confidence_scheduling: true}}
  gives: {speculative_config.enable_confidence_scheduling: false}
- config: {speculative_config: {decoding_type: SaveState, output_directory: states}}
  resolves: {max_batch_size: 1, disable_overlap_scheduler: true, cuda_graph_config: null, speculative_config.max_draft_len: 1}
- config: {speculative_config: {decoding_type: NGram, max_draft_len: 3}}
  gives: {disable_overlap_scheduler: true}
- config:
    cuda_graph_config: {batch_sizes: [1, 8]}
    speculative_config: {decoding_type: SA, max_draft_len: 3, max_concurrency: 5}
  gives:
    speculative_config.draft_len_schedule: {5: 3}
    cuda_graph_config.enable_padding: true
    cuda_graph_config.batch_sizes: [1, 5, 8]
- config: {max_batch_size: 4, speculative_config: {decoding_type: AUTO}}
  gives:
    speculative_config.decoding_type: SA
    speculative_config.max_draft_len: 5
    speculative_config.max_total_draft_tokens: 5
    speculative_config.max_matching_ngram_size: 3
    speculative_config.draft_len_schedule: {32: 5}

# On 1.2 and the 1.3 candidates a draft model can run as a second engine, whose graphs end at the logits.
- config: {speculative_config: {decoding_type: Eagle, max_draft_len: 3, speculative_model: draft, eagle3_one_model: false}}
  with: {release: "1.2"}
  variants: [any]
- config: {speculative_config: {decoding_type: Eagle, max_draft_len: 3, speculative_model: draft}}
  with: {release: "1.2"}
  variants: [greedy, advanced]
- config: {speculative_config: {decoding_type: MTP, mtp_eagle_one_model: false}}
  with: {release: "1.2"}
  variants: [any]
- config: {speculative_config: {decoding_type: MTP, mtp_eagle_one_model: false}}
  with: {release: 1.3.0rc10}
  variants: [any]
- config: {speculative_config: {decoding_type: MTP}}
  with: {release: "1.2"}
  variants: [greedy, advanced]

# The reference engine has the fast paths wherever its vocabulary divides among the ranks, whatever the model and GPU.
- config: &two-ranks {tensor_parallel_size: 2, speculative_config: {decoding_type: MTP}}
  with: {engine: reference, model: {model_type: mimo, vocab_size: 64}}
  variants: [greedy, advanced, temperature_only]
- config: *two-ranks
  with: {engine: reference, model: {model_type: qwen3_5, vocab_size: 65}, gpu: B200}
  variants: [greedy, advanced]

# A prefill worker never decodes, so nothing that it serves runs eagerly.
- config: {cuda_graph_config: {sampling_variants: [greedy]}, speculative_config: {decoding_type: MTP}}
  with: {args: [--server_role, CONTEXT]}
  lacks: default-requests-run-eagerly
- config: {speculative_config: {decoding_type: Eagle, max_draft_len: 3, speculative_model: draft, num_eagle_layers: 1}}
  with: {release: "1.2"}
  gives: {speculative_config.num_eagle_layers: 3}
