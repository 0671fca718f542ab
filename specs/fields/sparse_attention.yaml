# The algorithms of sparse_attention_config. docs/contributing.md describes the format.

QSASparseAttentionConfig:
  since: "1.3"
  fields:
    algorithm: {type: literal, values: [qsa], default: qsa}
    seq_len_threshold: {type: int | null, gt: 0}
    enable_heuristic_topk: {type: bool, default: false}
    index_share_for_mtp_iteration: {type: bool | null}

RocketSparseAttentionConfig:
  fields:
    algorithm: {type: literal, values: [rocket], default: rocket, up_to: {"1.2": {any_case: true}}}
    seq_len_threshold: {type: int | null}
    window_size: {type: int | null, default: 32}
    kernel_size: {type: int | null, default: 63}
    topr: {type: int | float | null, default: 128}
    topk: {type: int | null, default: 64}
    prompt_budget: {type: int | null, default: 2048}
    page_size: {type: int | null, default: 4}
    kt_cache_dtype: {type: str | null, default: float8_e5m2, telemetry: [bfloat16, float8_e5m2]}

DeepSeekSparseAttentionConfig:
  fields:
    algorithm: {type: literal, values: [dsa], default: dsa, up_to: {"1.2": {any_case: true}}}
    seq_len_threshold: {type: int | null}
    index_n_heads: {type: int | null}
    index_head_dim: {type: int | null}
    index_topk: {type: int | null}
    indexer_max_chunk_size: {type: int | null}
    skip_indexer_for_short_seqs: {type: bool, default: true}
    use_cute_dsl_topk: {type: bool, default: false, since: "1.3"}
    use_cute_dsl_paged_mqa_logits: {type: bool, default: true, since: "1.3", up_to: {"1.3": {default: false}}}
    q_split_threshold: {type: int, default: 8192, since: "1.3"}
    indexer_rope_interleave: {type: bool, default: false, since: "1.3"}
    enable_heuristic_topk: {type: bool, default: false, since: "1.3"}
    use_self_sampling_topk: {type: bool, default: true, since: "1.3"}
    use_gvr_emission: {type: bool, default: false, since: "1.3"}
    gvr_deterministic_topk: {type: bool, default: false, since: "1.4"}
    indexer_k_dtype: {type: literal, values: [fp8, fp4], default: fp8, since: "1.3"}
    index_share_for_mtp_iteration: {type: bool | null, since: "1.3"}
    enable_kv_cache_offload: {type: bool, default: false, since: "1.4"}
    kv_cache_offload_config: {type: SparseKvCacheOffloadConfig, default: {}, since: "1.4"}

DeepSeekV4SparseAttentionConfig:
  since: "1.3"
  extends: DeepSeekSparseAttentionConfig
  fields:
    algorithm: {type: literal, values: [deepseek_v4], default: deepseek_v4}
    index_head_dim: {type: int | null, default: 128}
    index_topk: {type: int | null, default: 512}
    skip_indexer_for_short_seqs: {type: bool, default: false}
    indexer_k_dtype: {type: literal, values: [fp8, fp4], default: fp4}
    compress_ratios: {type: "list[int]", default: [1, 1, 4, 128, 4, 128, 4], ge: 0, min_length: 1}
    window_size: {type: int, default: 128}

SparseKvCacheOffloadConfig:
  since: "1.4"
  fields:
    gpu_cache_factor: {type: float, default: 2.0, ge: 1}
    host_history_size: {type: int | null, ge: 0}

CSA2SparseAttentionConfig:
  since: "1.4"
  fields:
    algorithm: {type: literal, values: [csa2], default: csa2}
    use_fp8_staging: {type: bool | null}

SkipSoftmaxAttentionConfig:
  fields:
    algorithm: {type: literal, values: [skip_softmax], default: skip_softmax, up_to: {"1.2": {any_case: true}}}
    threshold_scale_factor: {type: "float | dict[str, float] | null"}
    target_sparsity: {type: "float | dict[str, float] | null", ge: 0, le: 1, since: "1.3"}
    uses_spcompress: {type: bool, default: false, since: "1.3"}
    seq_len_threshold: {type: int | null, until: "1.2"}

MiniMaxM3SparseAttentionConfig:
  since: "1.3"
  fields:
    algorithm: {type: literal, values: [minimax_m3], default: minimax_m3}
    sparse_num_index_heads: {type: int, default: 4, gt: 0}
    sparse_index_dim: {type: int, default: 128, gt: 0}
    sparse_block_size: {type: int, default: 128}
    sparse_topk_blocks: {type: int, default: 16}
    sparse_init_blocks: {type: int, default: 0}
    sparse_local_blocks: {type: int, default: 1}
    sparse_score_type: {type: literal, values: [max], default: max}
    sparse_disable_index_value: {type: bool, default: true}
    indexer_kv_dtype: {type: literal, values: [bf16, fp8], default: bf16}
    fuse_qkv_index_projection: {type: bool, default: false}
    num_attention_heads: {type: int | null}
    num_key_value_heads: {type: int | null}
    implementation: {type: literal, values: [triton, msa], default: triton}
