# Names for what several rules ask. `is` gives a condition, `value` anything else.

decoding_type: {value: speculative_config.decoding_type}
speculating: {is: speculative_config is not None}
one_engine:
  is: >-
    decoding_type in ("MTP", "Eagle", "Eagle3", "Draft_Target", "PARD", "DFlash", "DSpark", "SA", "AUTO")
    and not two_models
two_models:
  is: >-
    (release == "1.2" or candidate) and (
    (decoding_type in ("Eagle", "Eagle3") and not speculative_config.eagle3_one_model)
    or (mtp_eagle and not speculative_config.mtp_eagle_one_model))
# The argument check assumes one MTP layer. Loading a checkpoint with more turns use_mtp_vanilla on.
mtp_eagle: {is: decoding_type == "MTP" and not speculative_config.use_mtp_vanilla}
mtp_layers: {value: checkpoint.mtp_layers or 1}
mtp_draft_length_unset:
  is: >-
    decoding_type == "MTP" and release != "1.2" and given(speculative_config.max_draft_len) is None
    and (written(speculative_config.max_draft_len) or given(speculative_config.num_nextn_predict_layers) is None)
dynamic_tree: {is: speculative_config.use_dynamic_tree == True}
full_tree_size: {value: speculative_config.dynamic_tree_max_topK * speculative_config.max_draft_len}
drafts_in_a_line:
  is: >-
    speculative_config.max_draft_len is not None and decoding_type != "SaveState"
    and (release == "1.2" or (not dynamic_tree and decoding_type not in ("Eagle", "Eagle3")))
limited_rejection_sampling:
  is: speculative_config.use_mtp_vanilla or decoding_type in ("PARD", "DFlash", "DSpark", "Draft_Target")
follows_schedule:
  is: release != "1.2" and decoding_type in ("MTP", "Eagle", "Eagle3", "Draft_Target", "PARD", "DFlash", "SA")
acceptance_cutoff:
  is: speculative_config.acceptance_rate_window_size > 0 and speculative_config.acceptance_rate_threshold is not None
confidence_scheduling: {is: speculative_config.enable_confidence_scheduling == True}
draft_length_varies:
  is: speculative_config.draft_len_schedule is not None or speculative_config.max_concurrency is not None
overlap_unsupported: {is: 'decoding_type in ("NGram", "User_Provided", "SaveState") or mm_encoder_only'}
dflash_over_budget:
  is: decoding_type == "DFlash" and max_batch_size * (1 + speculative_config.max_draft_len) > max_num_tokens
dflash_batch_can_shrink:
  is: not written(max_batch_size) and 1 + speculative_config.max_draft_len <= max_num_tokens

variants_listed: {is: cuda_graph_config.sampling_variants is not None}
temperature_only_listed: {is: '"temperature_only" in cuda_graph_config.sampling_variants and one_engine'}
temperature_only_possible:
  is: >-
    mtp_eagle and tensor_parallel_size > 1 and not enable_attention_dp
    and not speculative_config.use_relaxed_acceptance_for_thinking and watermark_config is None
# TensorRT-LLM captures these graphs by default even where no batch can replay them. The reference engine does not.
temperature_only_idle: {is: speculative_config.use_rejection_sampling or speculative_config.enable_penalty}
temperature_only_allowed: {is: temperature_only_possible and not temperature_only_idle}
fast_paths:
  is: >-
    (engine.name == "trtllm" and starts_with(checkpoint.model_type, "qwen3_5") and gpu.sm in (100, 103))
    or (engine.name == "reference" and checkpoint.vocab_size % tensor_parallel_size == 0)
temperature_only_captured:
  is: >-
    release not in ("1.2", "1.3") and temperature_only_possible and mtp_layers == 1 and fast_paths
    and (engine.name == "trtllm" or not temperature_only_idle)

ranks: {value: tensor_parallel_size * pipeline_parallel_size * context_parallel_size}
attention_dp_ranks: {value: "max(tensor_parallel_size, 1) if enable_attention_dp else 1"}
helix: {is: cp_config.cp_type == "HELIX" and context_parallel_size > 1}
moe_ranks: {value: tensor_parallel_size * context_parallel_size if helix else tensor_parallel_size}
moe_cluster: {value: "1 if moe_cluster_parallel_size in (None, -1) else moe_cluster_parallel_size"}
moe_tp_unset: {is: "moe_tensor_parallel_size in (None, -1)"}
moe_ep:
  value: >-
    moe_expert_parallel_size if moe_expert_parallel_size not in (None, -1)
    else 1 if moe_tp_unset else moe_ranks // (moe_tensor_parallel_size * moe_cluster)
moe_tp: {value: moe_ranks // (moe_ep * moe_cluster) if moe_tp_unset else moe_tensor_parallel_size}
dynamic_eplb: {is: moe_config.load_balancer.mode == "per_layer_dynamic"}
expert_dwdp: {is: dwdp_config is not None and dwdp_config.enable_experts != False}

# Marlin unpacks NVFP4 weights on older GPUs.
least_sm_for_checkpoint:
  value: >-
    100 if is_word(checkpoint.quantization, "NVFP4") and moe_config.backend != "MARLIN"
    and "marlin" not in nvfp4_gemm_config.allowed_backends
    else 89 if starts_with(upper(checkpoint.quantization), "FP8") else 0
prefill_graphs: {is: 'prefill_cuda_graph_backend in ("piecewise", "breakable")'}
transceiver: {is: cache_transceiver_config.backend is not None}
backend_is_not_nixl: {is: 'cache_transceiver_config.backend in ("UCX", "MPI", "MOONCAKE")'}
minimax_block_size: {value: 128 if sparse_attention_config.implementation == "msa" else 32}
mixed_kv_dtype:
  is: kv_cache_config.dtype in ("mixed_nvfp4_fp8", "mixed_nvfp4_float16", "mixed_nvfp4_bfloat16") and release != "1.2"
mixed_cold_pages:
  is: kv_cache_compression_config.mixed_precision_first_n > 0 or kv_cache_compression_config.mixed_precision_last_n > 0

# The graph plan.
decode_graphs: {is: cuda_graph_config is not None and cuda_graph_config.mode != "encode"}
tokens_per_request:
  value: >-
    2 * speculative_config.max_draft_len if decoding_type == "PARD"
    else 1 + (speculative_config.max_total_draft_tokens or speculative_config.max_draft_len or 0)
tokens_once_loaded: {value: 1 + mtp_layers if mtp_draft_length_unset else tokens_per_request}
batch_limit: {value: "min(max_batch_size, max_num_tokens // tokens_per_request)"}
graph_sizes:
  value: >-
    capped_sizes(cuda_graph_config.batch_sizes, batch_limit, cuda_graph_config.enable_padding) if decode_graphs else []
largest_written_graph:
  value: >-
    cuda_graph_config.max_batch_size
    if given(cuda_graph_config.batch_sizes) or given(cuda_graph_config.max_batch_size) else None
largest_graph: {value: max(graph_sizes)}
lora_doubles_graphs: {is: lora_config.cuda_graph_specialize_lora == True}
short_sequences_apart:
  is: >-
    sparse_attention_config.algorithm == "qsa"
    or (sparse_attention_config.algorithm == "dsa" and sparse_attention_config.skip_indexer_for_short_seqs)
sparse_doubles_graphs:
  is: >-
    short_sequences_apart
    and not (sparse_attention_config.seq_len_threshold or sparse_attention_config.index_topk) >= max_seq_len
concurrency_doubles_graphs:
  is: decoding_type in ("NGram", "User_Provided") and speculative_config.max_concurrency is not None

# Advice needs a batch limit that is really the deployment's, and looks no further than the workload goes.
batch_size_known: {is: launch.flags_known or written(max_batch_size)}
rows_in_workload: {value: "divide_up(launch.concurrency, launch.workers * attention_dp_ranks)"}
largest_batch: {value: "min(batch_limit, rows_in_workload)"}
decodes_with_graphs: {is: decode_graphs and launch.role != "prefill" and not encode_only and not mm_encoder_only}
largest_prefill: {value: "min(max_num_tokens, max_batch_size * (max_seq_len - 1))"}
prefill_sizes:
  value: >-
    sorted(distinct(outside(above(prefill_capture_num_tokens, 0), above(prefill_capture_num_tokens, largest_prefill))))
    if prefill_graphs else []
