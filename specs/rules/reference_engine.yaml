# What engine_ref refuses beyond TensorRT-LLM's own rules. It ignores only settings that cannot change its tokens.

- id: reference-decoding-type
  severity: error
  stage: startup
  phase: startup
  engine: reference
  since: "1.4"
  when: speculating and decoding_type not in ("MTP", "Eagle3", "Draft_Target", "SA", "AUTO")
  at: [speculative_config.decoding_type]
  message: the reference engine does not implement {decoding_type}
  help: Use MTP, Eagle3, Draft_Target, SA or AUTO.
  base: {speculative_config.max_draft_len: 3}
  trips: {speculative_config.decoding_type: NGram}
  passes: {speculative_config.decoding_type: SA}

- id: reference-setting
  severity: error
  stage: startup
  phase: startup
  engine: reference
  since: "1.4"
  at: [<key>]
  message: the reference engine does not implement <what>
  help: Remove <key>, or check this config for TensorRT-LLM with --engine trtllm.
  cases:
    - {key: pipeline_parallel_size, what: pipeline parallelism, when: <key> > 1, trips: {<key>: 2}}
    - key: context_parallel_size
      what: context parallelism
      when: <key> > 1
      trips: {<key>: 2, cp_config.cp_type: HELIX}
    - {key: max_beam_width, what: beam search, when: <key> > 1, trips: {<key>: 2}}
    - {key: enable_lora, what: LoRA, when: <key> == True, trips: {<key>: true}}
    - {key: lora_config, what: LoRA, when: <key> is not None, trips: {<key>: {}}}
    - {key: guided_decoding_backend, what: guided decoding, when: <key> is not None, trips: {<key>: xgrammar}}
    - {key: watermark_config, what: watermarks, when: <key> is not None, trips: {watermark_config.key: 7}}
    - {key: sparse_attention_config, what: sparse attention, when: <key> is not None, trips: {<key>: {algorithm: dsa}}}
    - key: kv_cache_compression_config
      what: KV cache compression
      when: <key> is not None
      trips: {<key>: {algorithm: quantization_for_cold_page}}
    - {key: kv_cache_config.dtype, what: a KV cache of another type, when: <key> != "auto", trips: {<key>: fp8}}
    - key: kv_cache_config.max_attention_window
      what: attention windows
      when: <key> is not None
      trips: {<key>: [256]}
    - {key: force_dynamic_quantization, what: quantization, when: <key> == True, trips: {<key>: true}}
    - key: dtype
      what: types other than float32, float16 and bfloat16
      when: <key> not in ("auto", "float32", "float16", "bfloat16")
      trips: {<key>: float64}
    - {key: lm_head_output_dtype, what: logits of another type, when: <key> != "auto", trips: {<key>: float32}}
    - key: load_format
      what: load formats other than AUTO and DUMMY
      when: upper(<key>) not in ("AUTO", "DUMMY", 0, 1)
      trips: {<key>: VISION_ONLY}
    - {key: checkpoint_format, what: other checkpoint formats, when: '<key> not in (None, "HF")', trips: {<key>: MX}}
    - {key: revision, what: model revisions, when: <key> is not None, trips: {<key>: v2}}
    - {key: tokenizer_revision, what: tokenizer revisions, when: <key> is not None, trips: {<key>: v2}}
    - {key: custom_tokenizer, what: custom tokenizers, when: <key> is not None, trips: {<key>: my.Tokenizer}}
    - {key: post_processor_hook, what: output hooks, when: <key> is not None, trips: {<key>: my.Hook}}
    - {key: model_kwargs, what: changes to config.json, when: len(<key>) > 0, trips: {<key>: {num_hidden_layers: 2}}}
    - {key: generation_config, what: the model's sampling defaults, when: <key> == "auto", trips: {<key>: auto}}
    - {key: encode_only, what: encoder models, when: <key> == True, trips: {<key>: true}}
    - {key: mm_encoder_only, what: encoder models, when: <key> == True, trips: {<key>: true}}
    - {key: cuda_graph_config.mode, what: encoder graphs, when: <key> == "encode", trips: {<key>: encode}}
    - key: speculative_config.use_dynamic_tree
      what: tree drafting
      when: dynamic_tree
      trips: {speculative_config: {decoding_type: MTP, max_draft_len: 3, use_dynamic_tree: true, dynamic_tree_max_topK: 4}}
    - key: speculative_config.acceptance_rate_threshold
      what: the acceptance-rate cutoff
      when: acceptance_cutoff
      trips:
        speculative_config: {decoding_type: SA, max_draft_len: 3, acceptance_rate_window_size: 8}
        <key>: 0.3
    - key: speculative_config.eagle3_model_arch
      what: EAGLE-3 heads that are not of the Llama kind
      when: <key> not in (None, "llama3")
      trips:
        speculative_config: {decoding_type: Eagle3, max_draft_len: 3, speculative_model: draft}
        <key>: mistral_large3
  passes: {}

- id: reference-size
  severity: error
  stage: startup
  phase: arguments
  engine: reference
  since: "1.4"
  at: [<key>]
  invalidates: [<key>]
  message: <key> is {<key>}, which leaves no room for a request
  help: Raise <key>, or leave it out.
  cases:
    - {key: tensor_parallel_size, when: <key> < 1, trips: {<key>: 0}}
    - {key: max_batch_size, when: <key> < 1, trips: {<key>: 0}}
    - {key: max_seq_len, when: <key> < 2, trips: {<key>: 1}}
    - {key: max_num_tokens, when: <key> < 1, trips: {<key>: 0}}
    - {key: kv_cache_config.tokens_per_block, when: <key> < 1, trips: {<key>: 0}}
    - key: max_num_tokens
      phase: running
      when: <key> < tokens_once_loaded
      message: a request needs {tokens_once_loaded} tokens a step, and the budget is {<key>}
      help: Raise max_num_tokens, which is never above max_seq_len times max_batch_size, or draft fewer tokens.
      trips: {<key>: 3, speculative_config: {decoding_type: SA, max_draft_len: 3}}
    - key: kv_cache_config.max_tokens
      phase: running
      when: <key> < divide_up(2 * tokens_once_loaded, kv_cache_config.tokens_per_block) * kv_cache_config.tokens_per_block
      trips: {<key>: 31}
    - key: speculative_config.max_total_draft_tokens
      when: decoding_type == "Eagle3" and <key> < speculative_config.max_draft_len
      message: <key> is {<key>}, which leaves no room for {speculative_config.max_draft_len} drafts
      trips: {speculative_config: &eagle3 {decoding_type: Eagle3, max_draft_len: 3, speculative_model: draft}, <key>: 2}
    - key: cuda_graph_config.batch_sizes
      when: min(<key>) < 1
      message: a graph for {min(<key>)} rows cannot be captured
      help: List only positive batch sizes.
      trips: {<key>: [0, 4]}
  passes: {}

- id: reference-model
  severity: error
  stage: startup
  phase: startup
  engine: reference
  since: "1.4"
  cases:
    - when: checkpoint.model_type not in ("llama", "qwen2", "qwen3", "mimo")
      message: the reference engine does not run {checkpoint.model_type} models
      help: Use a Llama, Qwen2, Qwen3 or MiMo checkpoint.
      trips: {with: {model: {model_type: deepseek_v3}}}
    - when: checkpoint.quantization is not None
      message: the reference engine does not read {checkpoint.quantization} weights
      help: Use a checkpoint that is not quantized.
      trips: {with: {model: {model_type: llama, quantization_config: {quant_method: fp8}}}}
    - when: decoding_type == "MTP" and speculative_config.speculative_model is None and not checkpoint.mtp_layers
      at: [speculative_config.decoding_type]
      message: the checkpoint has no MTP layers
      help: Use a checkpoint whose config.json has num_nextn_predict_layers, or speculate with SA.
      trips: {speculative_config.decoding_type: MTP, with: {model: {model_type: llama}}}
    - key: speculative_config.eagle3_layers_to_capture
      when: len(<key>) > 0 and (max(<key>) >= checkpoint.layers or min(<key>) + checkpoint.layers < 0)
      at: [<key>]
      message: eagle3_layers_to_capture names a layer that is not among the checkpoint's {checkpoint.layers}
      help: Count the layers from 0, or back from -1.
      trips: {speculative_config: *eagle3, <key>: [1, 2, 8], with: {model: {model_type: llama, num_hidden_layers: 8}}}
  passes: {with: {model: {model_type: llama}}}

- id: reference-model-does-not-divide
  severity: error
  stage: startup
  phase: startup
  engine: reference
  since: "1.4"
  when: tensor_parallel_size > 1 and not enable_attention_dp and checkpoint.kv_heads % tensor_parallel_size != 0
  at: [tensor_parallel_size]
  message: >-
    tensor parallelism gives each rank whole KV heads, and the model's {checkpoint.kv_heads} do not divide
    among {tensor_parallel_size} ranks
  help: "Choose a tensor_parallel_size that divides {checkpoint.kv_heads}, or write enable_attention_dp: true."
  base: {tensor_parallel_size: 2, with: {model: {model_type: llama}}}
  trips: {with: {model: {num_key_value_heads: 3}}}
  passes: {with: {model: {num_key_value_heads: 4}}}

- id: reference-world-size
  severity: error
  stage: startup
  phase: startup
  engine: reference
  since: "1.4"
  when: engine.ranks is not None and engine.ranks != tensor_parallel_size
  at: [tensor_parallel_size]
  message: tensor_parallel_size is {tensor_parallel_size}, and {count(engine.ranks, "rank")} started
  help: Launch with torchrun --nproc-per-node {tensor_parallel_size}, or change tensor_parallel_size.
  base: {tensor_parallel_size: 2}
  trips: {with: {facts: {engine.ranks: 1}}}
  passes: {with: {facts: {engine.ranks: 2}}}

- id: reference-graph-cap
  severity: error
  stage: capture
  phase: running
  engine: reference
  since: "1.4"
  when: engine.max_graph_<unit> > 0 and engine.planned_<unit> > engine.max_graph_<unit>
  at: [cuda_graph_config]
  help: Raise the cap, capture fewer batch sizes or variants, or capture on demand.
  cases:
    - unit: nodes
      message: the graphs captured at start-up have {engine.planned_nodes} nodes, and max_graph_nodes is {engine.max_graph_nodes}
      trips: {with: {facts: {engine.max_graph_nodes: 1000, engine.planned_nodes: 1001}}}
    - unit: count
      message: start-up captures {engine.planned_count} graphs, and max_graphs is {engine.max_graph_count}
      trips: {with: {facts: {engine.max_graph_count: 8, engine.planned_count: 34}}}
  passes: {with: {facts: {engine.max_graph_nodes: 1000, engine.planned_nodes: 1000}}}
