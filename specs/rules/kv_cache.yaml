# The KV cache, its precision and its connectors.

- id: memory-fraction-null
  severity: error
  phase: sections
  when: kv_cache_config.free_gpu_memory_fraction is None
  at: [kv_cache_config.free_gpu_memory_fraction]
  message: an empty free_gpu_memory_fraction crashes the engine's validator
  help: Write a number from 0 to 1, or remove the key for 0.9.
  trips: {kv_cache_config.free_gpu_memory_fraction: null}
  passes: {kv_cache_config.free_gpu_memory_fraction: 0.8}

- id: pool-ratio-sum
  severity: error
  phase: sections
  since: "1.3"
  when: kv_cache_config.pool_ratio is not None and abs(sum(kv_cache_config.pool_ratio) - 1) > 0.000001
  at: [kv_cache_config.pool_ratio]
  message: pool_ratio adds up to {sum(kv_cache_config.pool_ratio)}
  help: Make the shares add up to 1.
  trips: {kv_cache_config.pool_ratio: [0.25, 0.25]}
  passes: {kv_cache_config.pool_ratio: [0.25, 0.75]}

- id: swa-rewind-conflict
  severity: error
  phase: sections
  since: "1.4"
  when: kv_cache_config.block_reuse_config.swa_endpoint_rewind_tokens > 0
  at: [kv_cache_config.block_reuse_config.swa_endpoint_rewind_tokens, <key>]
  message: "swa_endpoint_rewind_tokens cannot be used with <key>: {<key>}"
  help: Remove one of the two.
  base: {kv_cache_config.block_reuse_config.swa_endpoint_rewind_tokens: 1024}
  cases:
    - {key: kv_cache_config.block_reuse_config.policy, when: <key> != "all_reusable", trips: {<key>: per_request}}
    - &reuse-off {key: kv_cache_config.enable_block_reuse, when: <key> == False, trips: {<key>: false}}
    - &old-manager {key: kv_cache_config.use_kv_cache_manager_v2, when: <key> == False, trips: {<key>: false}}
  passes: {}

- id: kv-setting-written-twice
  severity: error
  phase: sections
  at: [<key>, <new>]
  message: <key> is the old name of <new>, and both are set
  help: Keep <new>.
  cases:
    - key: kv_cache_config.secondary_offload_min_priority
      new: kv_cache_config.cold_tier_offload_min_priority
      since: "1.4"
      when: <key> is not None and <new> is not None and <key> != <new>
      trips: {<key>: 30, <new>: 40}
    - key: kv_cache_config.mamba_state_cache_interval
      new: kv_cache_config.mamba_state_config.periodic_snapshot_interval
      since: "1.3"
      when: <key> is not None and written(<new>)
      trips: {<key>: 64, <new>: 64}
    - key: kv_cache_config.mamba_state_config.enable_branch_snapshot
      new: kv_cache_config.block_reuse_config.enable_branch_snapshot
      since: "1.4"
      when: <key> and written(<new>) and not <new>
      trips: {<key>: true, <new>: false}
      passes: {<new>: true}
  passes: {<new>: 1}

- id: branch-snapshot-conflict
  severity: error
  phase: sections
  since: "1.4"
  when: kv_cache_config.block_reuse_config.enable_branch_snapshot == True
  at: [kv_cache_config.block_reuse_config.enable_branch_snapshot, <key>]
  message: "branch snapshots cannot be used with <key>: false"
  help: Remove one of the two.
  base: {kv_cache_config.block_reuse_config.enable_branch_snapshot: true}
  cases: [*reuse-off, *old-manager]
  passes: {}

- id: kv-setting-renamed
  severity: note
  phase: sections
  set: {<new>: <key>}
  at: [<key>]
  message: <key> is deprecated
  help: Write <new>.
  fix: [{when: not candidate, to: <new>}]
  cases:
    - key: kv_cache_config.secondary_offload_min_priority
      new: kv_cache_config.cold_tier_offload_min_priority
      since: "1.4"
      when: <key> is not None
    - key: kv_cache_config.mamba_state_cache_interval
      new: kv_cache_config.mamba_state_config.periodic_snapshot_interval
      since: "1.3"
      when: <key> is not None
    - key: kv_cache_config.mamba_state_config.enable_branch_snapshot
      new: kv_cache_config.block_reuse_config.enable_branch_snapshot
      since: "1.4"
      when: <key> and kv_cache_config.enable_block_reuse
      trips: {<key>: true}
      passes: {<new>: true}
  trips: {<key>: 1}
  passes: {<new>: 1}

- id: mamba-snapshots-need-v2-manager
  severity: error
  phase: sections
  since: "1.3"
  when: kv_cache_config.use_kv_cache_manager_v2 == False and <key>
  at: [<key>, kv_cache_config.use_kv_cache_manager_v2]
  message: <key> needs the V2 cache manager
  help: Remove use_kv_cache_manager_v2.
  base: {<key>: [128]}
  cases:
    - kv_cache_config.mamba_state_config.additional_snapshot_offsets_from_start
    - kv_cache_config.mamba_state_config.additional_snapshot_offsets_from_end
    - {key: kv_cache_config.mamba_state_config.enable_branch_snapshot, base: {<key>: true}}
  trips: {kv_cache_config.use_kv_cache_manager_v2: false}
  passes: {}

- id: periodic-snapshots-dropped
  severity: warning
  phase: sections
  since: "1.3"
  when: >-
    kv_cache_config.block_reuse_config.policy == "per_conversation"
    and kv_cache_config.mamba_state_config.periodic_snapshot_interval > 0
  set: {kv_cache_config.mamba_state_config.periodic_snapshot_interval: 0}
  at: [kv_cache_config.mamba_state_config.periodic_snapshot_interval, kv_cache_config.block_reuse_config.policy]
  message: the per_conversation policy turns periodic snapshots off
  help: Remove the interval.
  base: {kv_cache_config.mamba_state_config.periodic_snapshot_interval: 64}
  trips: {kv_cache_config.block_reuse_config.policy: per_conversation}
  passes: {}

- id: ds-mla-with-rebalance
  severity: error
  phase: sections
  since: "1.3"
  when: kv_cache_config.dtype == "fp8_ds_mla" and kv_cache_config.enable_kv_pool_rebalance
  at: [kv_cache_config.enable_kv_pool_rebalance, kv_cache_config.dtype]
  message: fp8_ds_mla pools cannot be rebalanced
  help: Turn enable_kv_pool_rebalance off.
  base: {kv_cache_config.dtype: fp8_ds_mla}
  trips: {kv_cache_config.enable_kv_pool_rebalance: true}
  passes: {}

- id: disk-cache-needs-path
  severity: error
  phase: sections
  since: "1.3"
  when: kv_cache_config.disk_cache_size > 0 and not kv_cache_config.disk_cache_path
  at: [kv_cache_config.disk_cache_path, kv_cache_config.disk_cache_size]
  message: a disk cache needs a folder
  help: Set disk_cache_path to a folder that exists on the GPU machine.
  base: {kv_cache_config.disk_cache_size: 1073741824}
  trips: {}
  passes: {kv_cache_config.disk_cache_path: /var/cache/kv}

- id: kv-dtype-not-applied
  severity: warning
  at: [kv_cache_config.dtype]
  message: the engine warns that it does not support the cache dtype {kv_cache_config.dtype}
  help: Write {"auto or fp8" if release == "1.2" else "auto, fp8 or nvfp4"}.
  cases:
    - since: "1.3"
      when: kv_cache_config.dtype in ("bfloat16", "float16", "float32", "int64", "int32", "int8", "bool")
      trips: {kv_cache_config.dtype: int8}
    - {until: "1.2", when: 'kv_cache_config.dtype not in ("auto", "fp8")', trips: {kv_cache_config.dtype: nvfp4}}
  passes: {kv_cache_config.dtype: fp8}

- id: mixed-precision-needs-window
  severity: error
  phase: sections
  since: "1.4"
  when: mixed_kv_dtype and kv_cache_config.mixed_precision_first_n == 0 and kv_cache_config.mixed_precision_last_n == 0
  at: [kv_cache_config.mixed_precision_first_n, kv_cache_config.mixed_precision_last_n, kv_cache_config.dtype]
  message: "{kv_cache_config.dtype} keeps no token in the higher precision"
  help: "Raise mixed_precision_first_n or mixed_precision_last_n, or write dtype: nvfp4."
  base: {kv_cache_config: {dtype: mixed_nvfp4_fp8, mixed_precision_first_n: 0}}
  trips: {kv_cache_config.mixed_precision_last_n: 0}
  passes: {}

- id: mixed-precision-conflict
  severity: error
  since: "1.4"
  when: mixed_kv_dtype or mixed_cold_pages
  at: [<key>, kv_cache_config.dtype, kv_cache_compression_config]
  message: a mixed-precision KV cache cannot be combined with this <key>
  help: Remove <key>, or use one precision for the whole cache.
  base: {kv_cache_config.dtype: mixed_nvfp4_fp8}
  cases:
    - {key: kv_cache_config.use_kv_cache_manager_v2, when: <key> != True, trips: {<key>: auto}}
    - key: attn_backend
      when: not is_word(<key>, "TRTLLM") and (mixed_cold_pages or not is_word(<key>, "FLASHINFER"))
      trips: {<key>: VANILLA}
    - {key: kv_connector_config, when: <key> is not None, trips: {<key>: {connector: kvbm}}}
    - {key: sleep_config, when: <key> is not None, trips: {<key>: {}}}
    - key: sparse_attention_config.algorithm
      when: <key> not in (None, "dsa", "deepseek_v4")
      trips: {<key>: rocket}
    - {key: max_beam_width, when: <key> != 1, trips: {<key>: 2}}
    - key: speculative_config.use_dynamic_tree
      when: dynamic_tree
      trips: {speculative_config: {decoding_type: MTP, max_draft_len: 3, use_dynamic_tree: true}}
    - key: kv_cache_compression_config
      when: mixed_kv_dtype and <key> is not None
      trips: {<key>: {algorithm: quantization_for_cold_page}}
    - key: kv_cache_config.dtype
      when: <key> == "fp8_ds_mla"
      base: &cold {kv_cache_compression_config: {algorithm: quantization_for_cold_page, mixed_precision_last_n: 64}}
      trips: {<key>: fp8_ds_mla}
    - key: sparse_attention_config.enable_kv_cache_offload
      when: mixed_cold_pages and <key>
      base: *cold
      trips: {<key>: true, sparse_attention_config.algorithm: dsa}
  passes: {}

- id: triattention-union-unnormalized
  severity: warning
  stage: startup
  since: "1.3"
  when: kv_cache_compression_config.eviction_mode == "union" and not kv_cache_compression_config.normalize_scores
  at: [kv_cache_compression_config.normalize_scores, kv_cache_compression_config.eviction_mode]
  message: union eviction is documented to need normalized scores
  help: Turn normalize_scores on, or choose another eviction_mode.
  base: {kv_cache_compression_config: {algorithm: triattention, calibration_path: scores.pt}}
  trips: {kv_cache_compression_config.normalize_scores: false}
  passes: {}

- id: connector-incomplete
  severity: error
  phase: sections
  since: "1.3"
  when: kv_connector_config is not None and kv_connector_config.connector is None and <key> is None
  at: [<key>]
  message: a KV connector without a preset needs <key>
  help: Set it, or choose a connector from {names(choices(kv_connector_config.connector))}.
  cases:
    - kv_connector_config.connector_module
    - kv_connector_config.connector_scheduler_class
    - kv_connector_config.connector_worker_class
  trips: {kv_connector_config: {}}
  passes: &connector {kv_connector_config.connector: lmcache}

- id: mooncake-store-on-other-connector
  severity: error
  phase: sections
  since: "1.4"
  when: >-
    kv_connector_config.mooncake_store is not None and kv_connector_config.connector != "mooncake-store"
    and not (kv_connector_config.connector is None and "mooncake_store" in kv_connector_config.connector_module)
  at: [kv_connector_config.mooncake_store, kv_connector_config.connector]
  message: mooncake_store belongs to the mooncake-store connector
  help: "Write connector: mooncake-store, or remove the section."
  base: {kv_connector_config.mooncake_store: {pool: main, model_key: llama}}
  trips: *connector
  passes: {kv_connector_config.connector: mooncake-store}

- id: connector-conflict
  severity: error
  stage: capture
  phase: startup
  when: kv_connector_config is not None
  at: [kv_connector_config, <key>]
  base: *connector
  cases:
    - key: speculative_config
      since: "1.3"
      when: speculating and kv_cache_config.use_kv_cache_manager_v2 == True
      message: the V2 cache manager cannot speculate with a KV connector
      help: "Write kv_cache_config: {{use_kv_cache_manager_v2: false}}, or drop one of the two."
      trips: {speculative_config.decoding_type: MTP}
    - key: enable_attention_dp
      when: enable_attention_dp and not kv_cache_config.use_kv_cache_manager_v2
      message: the V1 cache manager cannot use a KV connector under attention DP
      help: Turn enable_attention_dp off, or use the V2 manager.
      trips: {<key>: true, kv_cache_config.use_kv_cache_manager_v2: false}
    - key: kv_cache_config.max_attention_window
      when: len(distinct(<key>)) > 1 and not kv_cache_config.use_kv_cache_manager_v2
      message: the V1 cache manager cannot use a KV connector with several attention windows
      help: Use one window, or the V2 manager.
      trips: {<key>: [128, 4096], kv_cache_config.use_kv_cache_manager_v2: false}
  passes: {}

- id: cross-cache-fraction
  severity: warning
  stage: startup
  when: checkpoint.encoder_decoder != (kv_cache_config.cross_kv_cache_fraction is not None)
  at: [kv_cache_config.cross_kv_cache_fraction]
  message: cross_kv_cache_fraction is required for encoder-decoder models, and only for them
  help: '{"Set it." if checkpoint.encoder_decoder else "Remove it."}'
  base: {with: {model: {is_encoder_decoder: true}}}
  trips: {}
  passes: {kv_cache_config.cross_kv_cache_fraction: 0.5}

- id: block-size-overridden
  severity: warning
  stage: capture
  phase: startup
  when: written(kv_cache_config.tokens_per_block) and kv_cache_config.tokens_per_block != <size>
  at: [kv_cache_config.tokens_per_block]
  message: <who> uses blocks of {<size>} tokens, not {kv_cache_config.tokens_per_block}
  help: Write that number, or remove the key.
  cases:
    - who: minimax_m3
      size: minimax_block_size
      since: "1.3"
      when: sparse_attention_config.algorithm == "minimax_m3"
      base: {sparse_attention_config.algorithm: minimax_m3}
    - who: FlashMLA on Hopper
      size: "64"
      when: checkpoint.kv_lora_rank == 512 and gpu.sm == 90
      base: {with: {model: {kv_lora_rank: 512}, gpu: H200}}
  trips: {kv_cache_config.tokens_per_block: 16}
  passes: {}

- id: minimax-block-size
  phase: loading
  since: "1.3"
  when: sparse_attention_config.algorithm == "minimax_m3"
  set: {kv_cache_config.tokens_per_block: minimax_block_size}
