# What speculation runs into once the arguments have passed, and what start-up makes of it.

- id: flashinfer-with-draft-cache
  severity: error
  stage: startup
  phase: startup
  when: >-
    is_word(attn_backend, "FLASHINFER") and one_engine and (
    decoding_type in ("Eagle", "Eagle3", "Draft_Target", "PARD", "DFlash")
    or (decoding_type == "MTP" and speculative_config.speculative_model is None)
    or (decoding_type == "DSpark" and speculative_config.speculative_model is not None))
  at: [attn_backend, speculative_config.decoding_type]
  message: FLASHINFER attention cannot serve the separate KV cache of {decoding_type}'s drafter
  help: Remove attn_backend to use TRTLLM attention.
  base: {attn_backend: FLASHINFER, speculative_config.max_draft_len: 3}
  trips: {speculative_config.decoding_type: MTP}
  passes: {speculative_config.decoding_type: SA}

- id: flashinfer-with-overlap
  severity: warning
  stage: startup
  phase: startup
  when: is_word(attn_backend, "FLASHINFER") and one_engine and not disable_overlap_scheduler
  at: [attn_backend, disable_overlap_scheduler]
  message: one-engine speculation with the overlap scheduler is probably refused on FLASHINFER attention
  help: "Write disable_overlap_scheduler: true, or use TRTLLM attention."
  base: {attn_backend: FLASHINFER, speculative_config: {decoding_type: SA, max_draft_len: 3}}
  trips: {}
  passes: {disable_overlap_scheduler: true}

- id: overlap-switched-off
  severity: warning
  stage: startup
  phase: startup
  when: overlap_unsupported and written(disable_overlap_scheduler) and not disable_overlap_scheduler
  at: [disable_overlap_scheduler, speculative_config.decoding_type, mm_encoder_only]
  message: '{decoding_type or "mm_encoder_only"} switches the overlap scheduler off'
  help: "Write disable_overlap_scheduler: true."
  base: {speculative_config: {decoding_type: NGram, max_draft_len: 3}}
  trips: {disable_overlap_scheduler: false}
  passes: {disable_overlap_scheduler: true}

- id: overlap-off
  phase: startup
  when: overlap_unsupported
  set: {disable_overlap_scheduler: true}

- id: minimax-eagle-conflict
  severity: error
  stage: startup
  phase: startup
  since: "1.3"
  when: sparse_attention_config.algorithm == "minimax_m3" and decoding_type == "Eagle3"
  at: [<key>, speculative_config.decoding_type]
  base:
    sparse_attention_config: {algorithm: minimax_m3, implementation: msa}
    speculative_config: {decoding_type: Eagle3, max_draft_len: 3, speculative_model: draft}
  cases:
    - key: sparse_attention_config.implementation
      when: <key> != "msa" and cuda_graph_config is not None
      message: Eagle3 on minimax_m3 can use graphs only with the msa implementation
      help: "Write implementation: msa, or cuda_graph_config: null."
      trips: {<key>: triton}
    - key: speculative_config.use_dynamic_tree
      when: dynamic_tree
      message: Eagle3 on minimax_m3 cannot draft a dynamic tree
      help: Turn use_dynamic_tree off.
      trips: {<key>: true, speculative_config.dynamic_tree_max_topK: 4}
  passes: {}

- id: speculation-with-beam-search
  severity: error
  stage: capture
  phase: startup
  when: max_beam_width != 1 and one_engine
  at: [max_beam_width, speculative_config.decoding_type]
  message: "{decoding_type} cannot search {max_beam_width} beams"
  help: Remove max_beam_width, or do not speculate.
  base: &mtp {speculative_config: {decoding_type: MTP, max_draft_len: 3}}
  trips: {max_beam_width: 2}
  passes: {}

- id: save-state-with-guided-decoding
  severity: error
  stage: capture
  phase: startup
  when: decoding_type == "SaveState" and guided_decoding_backend is not None
  at: [guided_decoding_backend, speculative_config.decoding_type]
  message: SaveState cannot run with guided decoding
  help: Remove guided_decoding_backend.
  base: {speculative_config: {decoding_type: SaveState, output_directory: states}}
  trips: {guided_decoding_backend: xgrammar}
  passes: {}

- id: speculation-unsupported
  severity: warning
  stage: serving
  phase: startup
  when: speculating
  at: [<key>, speculative_config.decoding_type]
  message: TensorRT-LLM's documentation lists speculation as unsupported with <what>, though nothing refuses it
  help: Check the output of this combination, or drop one of the two.
  base: *mtp
  cases:
    - {key: pipeline_parallel_size, what: pipeline parallelism, when: <key> > 1, trips: {<key>: 2}}
    - {key: context_parallel_size, what: HELIX, when: helix, trips: {<key>: 2, cp_config.cp_type: HELIX}}
  passes: {}

- id: dynamic-tree-unsupported
  severity: warning
  stage: serving
  phase: startup
  when: dynamic_tree and (checkpoint.kv_lora_rank or (checkpoint.sliding_window and checkpoint.uses_sliding_window))
  at: [speculative_config.use_dynamic_tree]
  message: dynamic trees do not work on MLA or sliding-window models
  help: Turn use_dynamic_tree off.
  base: &tree
    speculative_config: {decoding_type: MTP, max_draft_len: 3, use_dynamic_tree: true, dynamic_tree_max_topK: 4}
  trips: {with: {model: {kv_lora_rank: 512}}}
  passes: {with: {model: {model_type: llama}}}

- id: speculation-samples-greedily
  severity: note
  stage: serving
  phase: startup
  at: [<key>, speculative_config.decoding_type]
  cases:
    - key: speculative_config.allow_advanced_sampling
      until: "1.2"
      when: one_engine and not <key>
      message: on 1.2, {decoding_type} follows a request's sampling settings only with allow_advanced_sampling
      help: Turn it on, unless all requests are greedy.
      base: *mtp
      trips: {}
      passes: {<key>: true}
    - key: speculative_config.use_dynamic_tree
      since: "1.3"
      when: dynamic_tree and decoding_type == "MTP"
      message: MTP with a dynamic tree is documented as greedy only
      help: Turn use_dynamic_tree off if requests sample.
      trips: *tree
      passes: *mtp

- id: draft-controls-combined
  severity: warning
  stage: serving
  phase: startup
  since: "1.3"
  at: [<key>, speculative_config.draft_len_schedule, speculative_config.max_concurrency]
  help: Keep one way of limiting the drafts.
  base: *tree
  cases:
    - key: speculative_config.use_dynamic_tree
      when: dynamic_tree and draft_length_varies
      message: a dynamic tree should not be combined with a draft length that depends on the batch size
      trips: {speculative_config.max_concurrency: 8}
    - key: speculative_config.acceptance_rate_threshold
      when: acceptance_cutoff and (dynamic_tree or draft_length_varies)
      message: the acceptance-rate cutoff should not be combined with a dynamic tree, a schedule or max_concurrency
      trips: {speculative_config: {acceptance_rate_window_size: 16, acceptance_rate_threshold: 0.3}}
  passes: {}

- id: auto-becomes-suffix-matching
  phase: loading
  when: decoding_type == "AUTO"
  set:
    speculative_config: >-
      {"decoding_type": "SA", "max_draft_len": 5 if max_batch_size <= 4 else 3,
      "max_matching_ngram_size": 3 if max_batch_size <= 4 else 5, "max_concurrency": 32, "enable_global_pool": True}
    speculative_config.max_total_draft_tokens: speculative_config.max_draft_len
    speculative_config.draft_len_schedule: "{speculative_config.max_concurrency: speculative_config.max_draft_len}"

- id: several-mtp-layers-run-vanilla
  phase: model
  when: decoding_type == "MTP" and known(mtp_layers, 1) > 1
  set: {speculative_config.use_mtp_vanilla: true}

- id: mtp-draft-length-lowered
  severity: warning
  stage: capture
  phase: model
  when: speculative_config.use_mtp_vanilla and speculative_config.max_draft_len > known(mtp_layers, None)
  set: {speculative_config.max_draft_len: mtp_layers, speculative_config.max_total_draft_tokens: mtp_layers}
  at: [speculative_config.max_draft_len]
  message: vanilla MTP drafts one token for each of its layers, so {mtp_layers} and not {speculative_config.max_draft_len}
  help: Set {"num_nextn_predict_layers" if release == "1.2" else "max_draft_len"} to {mtp_layers}.
  base: *mtp
  trips: {with: {model: {num_nextn_predict_layers: 2}}}
  passes: {with: {model: {num_nextn_predict_layers: 3}}}

- id: mtp-default-draft-length
  when: mtp_draft_length_unset
  set:
    speculative_config.max_draft_len: <layers>
    speculative_config.max_total_draft_tokens: speculative_config.max_draft_len
  cases: [{phase: loading, layers: 1}, {phase: model, layers: "known(mtp_layers, 1)"}]
