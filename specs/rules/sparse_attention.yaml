# sparse_attention_config.

- id: minimax-implementation
  severity: error
  phase: sections
  since: "1.3"
  when: sparse_attention_config.algorithm == "minimax_m3"
  at: [<key>, sparse_attention_config.implementation]
  base: {sparse_attention_config: {algorithm: minimax_m3, implementation: msa}}
  cases:
    - key: sparse_attention_config.sparse_block_size
      when: sparse_attention_config.implementation == "msa" and <key> != 128
      message: the msa implementation works on blocks of 128, not {<key>}
      help: Remove sparse_block_size.
      trips: {<key>: 64}
    - key: sparse_attention_config.indexer_kv_dtype
      when: >-
        <key> == "fp8"
        and (sparse_attention_config.implementation != "msa" or not sparse_attention_config.sparse_disable_index_value)
      message: an fp8 indexer cache needs the msa implementation and sparse_disable_index_value
      help: "Write implementation: msa and leave sparse_disable_index_value on, or use bf16."
      trips: {<key>: fp8, sparse_attention_config.implementation: triton}
    - key: sparse_attention_config.fuse_qkv_index_projection
      when: >-
        <key> and (sparse_attention_config.implementation != "msa" or sparse_attention_config.indexer_kv_dtype != "fp8")
      message: the fused projection needs the msa implementation and an fp8 indexer cache
      help: "Write implementation: msa and indexer_kv_dtype: fp8, or turn the switch off."
      trips: {<key>: true}
  passes: {sparse_attention_config: {indexer_kv_dtype: fp8, fuse_qkv_index_projection: true}}

- id: sparse-offload-conflict
  severity: error
  phase: sections
  since: "1.4"
  when: sparse_attention_config.enable_kv_cache_offload == True
  at: [<key>, sparse_attention_config.enable_kv_cache_offload]
  base: {sparse_attention_config: {algorithm: deepseek_v4, enable_kv_cache_offload: true}}
  cases:
    - key: sparse_attention_config.index_topk
      when: <key> <= 0 or (<key> is None and sparse_attention_config.algorithm == "deepseek_v4")
      message: offloading needs an index_topk above 0
      help: Remove index_topk, or write a positive number.
      trips: {<key>: null}
    - key: sparse_attention_config.compress_ratios
      when: sparse_attention_config.algorithm == "deepseek_v4" and 4 not in <key>
      message: only layers with a compress ratio of 4 are offloaded, and there is none
      help: Turn enable_kv_cache_offload off.
      trips: {<key>: [1, 128]}
  passes: {}

- id: sparse-offload-is-off
  severity: error
  phase: sections
  since: "1.4"
  when: >-
    sparse_attention_config.enable_kv_cache_offload == False
    and (sparse_attention_config.kv_cache_offload_config.gpu_cache_factor != 2
    or sparse_attention_config.kv_cache_offload_config.host_history_size is not None)
  at: [sparse_attention_config.kv_cache_offload_config, sparse_attention_config.enable_kv_cache_offload]
  message: kv_cache_offload_config is set, and offloading is off
  help: Turn enable_kv_cache_offload on, or remove the section.
  base: {sparse_attention_config: {algorithm: deepseek_v4, kv_cache_offload_config: {gpu_cache_factor: 3}}}
  trips: {}
  passes: {sparse_attention_config.enable_kv_cache_offload: true}

- id: index-head-size
  severity: error
  phase: sections
  since: "1.3"
  at: [sparse_attention_config.index_head_dim, sparse_attention_config.indexer_k_dtype]
  base: &v4 {sparse_attention_config.algorithm: deepseek_v4}
  cases:
    - when: sparse_attention_config.algorithm == "deepseek_v4" and sparse_attention_config.index_head_dim is None
      message: deepseek_v4 needs an index_head_dim
      help: Remove the key for 128.
      trips: {sparse_attention_config.index_head_dim: null}
    - when: sparse_attention_config.indexer_k_dtype == "fp4" and sparse_attention_config.index_head_dim not in (None, 128)
      message: an fp4 indexer needs an index_head_dim of 128, not {sparse_attention_config.index_head_dim}
      help: "Remove index_head_dim, or write indexer_k_dtype: fp8."
      trips: {sparse_attention_config.index_head_dim: 64}
  passes: {}

- id: fp4-indexer-needs-blackwell
  severity: error
  phase: sections
  since: "1.3"
  when: sparse_attention_config.indexer_k_dtype == "fp4" and written(sparse_attention_config.indexer_k_dtype) and gpu.sm < 100
  at: [sparse_attention_config.indexer_k_dtype]
  message: an fp4 indexer needs SM 100, and this GPU has SM {gpu.sm}
  help: Write fp8.
  base: {sparse_attention_config: {algorithm: dsa, indexer_k_dtype: fp4}}
  trips: {with: {gpu: H100}}
  passes: {with: {gpu: B200}}

- id: fp4-indexer-becomes-fp8
  severity: note
  phase: sections
  since: "1.3"
  when: sparse_attention_config.indexer_k_dtype == "fp4" and known(gpu.sm, None) < 100
  set: {sparse_attention_config.indexer_k_dtype: '"fp8"'}
  at: [sparse_attention_config.indexer_k_dtype]
  message: below SM 100 the indexer's default of fp4 becomes fp8
  help: "Write indexer_k_dtype: fp8."
  base: *v4
  trips: {with: {gpu: H100}}
  passes: {with: {gpu: B200}}

- id: heuristic-topk-size
  severity: warning
  phase: sections
  since: "1.3"
  when: sparse_attention_config.enable_heuristic_topk and sparse_attention_config.index_topk not in (None, 512, 1024, 2048)
  at: [sparse_attention_config.enable_heuristic_topk, sparse_attention_config.index_topk]
  message: the heuristic does not support an index_topk of {sparse_attention_config.index_topk}
  help: Use 512, 1024 or 2048, or turn the heuristic off.
  base: {sparse_attention_config: {algorithm: dsa, enable_heuristic_topk: true}}
  trips: {sparse_attention_config.index_topk: 256}
  passes: {sparse_attention_config.index_topk: 512}

- id: compress-ratio-zero
  phase: sections
  since: "1.3"
  when: 0 in sparse_attention_config.compress_ratios
  set: {sparse_attention_config.compress_ratios: "at_least(sparse_attention_config.compress_ratios, 1)"}
