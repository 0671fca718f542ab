# speculative_config: what each mode needs, and what it changes.

- id: draft-model-written-twice
  severity: error
  phase: input
  when: written(speculative_config.speculative_model_dir) and written(speculative_config.speculative_model)
  at: [speculative_config.speculative_model_dir, speculative_config.speculative_model]
  message: speculative_model_dir is another name for speculative_model, and both are written
  help: Keep speculative_model.
  fix: [{when: speculative_config.speculative_model_dir == speculative_config.speculative_model, remove: true}]
  base: &mtp {speculative_config: {decoding_type: MTP, max_draft_len: 3}}
  trips: {speculative_config: {speculative_model: draft, speculative_model_dir: draft}}
  passes: {speculative_config.speculative_model_dir: draft}

- id: draft-model-alias
  phase: input
  when: written(speculative_config.speculative_model_dir)
  set: {speculative_config.speculative_model: speculative_config.speculative_model_dir}

- id: mtp-draft-length-overwritten
  severity: warning
  phase: input
  until: "1.2"
  when: >-
    decoding_type == "MTP" and speculative_config.max_draft_len is not None
    and speculative_config.max_draft_len != speculative_config.num_nextn_predict_layers
  at: [speculative_config.max_draft_len, speculative_config.num_nextn_predict_layers]
  message: >-
    release {release} ignores max_draft_len for MTP: it drafts {speculative_config.num_nextn_predict_layers},
    not {speculative_config.max_draft_len}
  help: "Write num_nextn_predict_layers: {speculative_config.max_draft_len}."
  base: *mtp
  trips: {}
  passes: {speculative_config.num_nextn_predict_layers: 3}

- id: mtp-layers-set-draft-length
  phase: input
  until: "1.2"
  when: decoding_type == "MTP"
  set: {speculative_config.max_draft_len: speculative_config.num_nextn_predict_layers}

- id: mtp-layers-renamed
  severity: note
  phase: input
  since: "1.3"
  when: written(speculative_config.num_nextn_predict_layers) and not written(speculative_config.max_draft_len)
  set: {speculative_config.max_draft_len: speculative_config.num_nextn_predict_layers}
  at: [speculative_config.num_nextn_predict_layers]
  message: num_nextn_predict_layers is the old name of max_draft_len
  help: Rename it once you no longer run 1.2, which reads only the old name.
  fix: [{when: not candidate, to: speculative_config.max_draft_len}]
  base: {speculative_config.decoding_type: MTP}
  trips: {speculative_config.num_nextn_predict_layers: 3}
  passes: {speculative_config.max_draft_len: 3}

- id: mtp-layers-dropped
  severity: warning
  phase: input
  since: "1.3"
  when: >-
    speculative_config.num_nextn_predict_layers is not None
    and speculative_config.num_nextn_predict_layers != speculative_config.max_draft_len
  at: [speculative_config.num_nextn_predict_layers, speculative_config.max_draft_len]
  message: >-
    num_nextn_predict_layers: {speculative_config.num_nextn_predict_layers} is ignored,
    because max_draft_len is {speculative_config.max_draft_len}
  help: Keep max_draft_len alone.
  base: *mtp
  trips: {speculative_config.num_nextn_predict_layers: 1}
  passes: {speculative_config.num_nextn_predict_layers: 3}

- id: mtp-layers-cleared
  phase: input
  since: "1.3"
  when: speculative_config.num_nextn_predict_layers is not None
  set: {speculative_config.num_nextn_predict_layers: null}

- id: static-tree-invalid
  severity: error
  phase: input
  until: "1.3"
  when: decoding_type == "Eagle" and speculative_config.eagle_choices is not None
  at: [speculative_config.eagle_choices, speculative_config.use_dynamic_tree]
  invalidates: [speculative_config.eagle_choices]
  base: &old-eagle
    speculative_config: {decoding_type: Eagle, max_draft_len: 2, speculative_model: draft}
    with: {release: "1.2"}
  cases:
    - when: dynamic_tree
      message: eagle_choices fixes the tree, and use_dynamic_tree is on
      help: Keep one of the two.
      trips: {speculative_config: {eagle_choices: [[0]], use_dynamic_tree: true, dynamic_tree_max_topK: 2}}
    - when: tree_depth(speculative_config.eagle_choices) is None
      message: eagle_choices is not a tree
      help: Write a list of paths, and list the parent of each path too.
      trips: {speculative_config.eagle_choices: [[0], [1, 0]]}
  passes: {speculative_config.eagle_choices: [[0], [0, 0]]}

- id: static-tree-sets-draft-length
  severity: warning
  phase: input
  until: "1.3"
  when: >-
    decoding_type == "Eagle" and speculative_config.eagle_choices is not None
    and tree_depth(speculative_config.eagle_choices) != speculative_config.max_draft_len
  set: {speculative_config.max_draft_len: tree_depth(speculative_config.eagle_choices)}
  at: [speculative_config.max_draft_len, speculative_config.eagle_choices]
  message: max_draft_len becomes {tree_depth(speculative_config.eagle_choices)}, the depth of eagle_choices
  help: Write that number.
  base: *old-eagle
  trips: {speculative_config.eagle_choices: [[0]]}
  passes: {speculative_config.eagle_choices: "[[0], [0, 0]]"}

- id: draft-length-required
  severity: error
  phase: sections
  when: not speculative_config.max_draft_len > 0
  at: [speculative_config.max_draft_len, speculative_config.decoding_type]
  invalidates: [speculative_config.max_draft_len]
  message: "{decoding_type} needs a max_draft_len above 0"
  help: Set max_draft_len to the number of tokens to draft, such as 3.
  cases:
    - when: >-
        decoding_type in ("Eagle", "Eagle3", "Draft_Target", "DraftTarget", "PARD", "DFlash", "DSpark", "SA", "NGram")
      trips: {speculative_config: {decoding_type: Eagle3, speculative_model: draft}}
    - when: decoding_type == "MTP" and (speculative_config.max_draft_len is not None or dynamic_tree)
      trips: {speculative_config: {decoding_type: MTP, max_draft_len: 0}}
  passes: {speculative_config.decoding_type: MTP}

- id: draft-model-required
  severity: error
  phase: sections
  when: >-
    decoding_type in ("Eagle", "Eagle3", "Draft_Target", "DraftTarget") and speculative_config.speculative_model is None
  at: [speculative_config.speculative_model, speculative_config.decoding_type]
  message: "{decoding_type} needs a draft checkpoint"
  help: Set speculative_model to its name or folder.
  base: {speculative_config: {decoding_type: Eagle3, max_draft_len: 3}}
  trips: {}
  passes: {speculative_config.speculative_model: draft}

- id: user-drafter-needs-python
  severity: error
  phase: sections
  when: decoding_type in ("User_Provided", "UserProvided")
  at: [speculative_config.drafter, speculative_config.decoding_type]
  message: "{decoding_type} needs a Python object as its drafter, which a file cannot hold"
  help: Use the Python API, or choose another mode.
  trips: {speculative_config: {decoding_type: User_Provided, max_draft_len: 3}}
  passes: *mtp

- id: decoding-type-deprecated
  severity: note
  phase: sections
  at: [speculative_config.decoding_type]
  cases:
    - since: "1.3"
      when: decoding_type == "Eagle"
      message: Eagle is the old name of Eagle3
      help: Write Eagle3.
      fix: [{when: not candidate, value: '"Eagle3"'}]
      trips: &eagle {speculative_config: {decoding_type: Eagle, max_draft_len: 2, speculative_model: draft}}
    - since: "1.4"
      when: decoding_type == "NGram"
      message: NGram is deprecated, and its removal was announced for January 2027
      help: SA drafts from the request's own text too.
      trips: {speculative_config: {decoding_type: NGram, max_draft_len: 3}}
  passes: *mtp

- id: draft-target-spelling-on-candidate
  severity: warning
  phase: sections
  since: "1.3"
  until: "1.3"
  when: decoding_type == "DraftTarget"
  at: [speculative_config.decoding_type]
  message: all but the first few candidates of 1.3 refuse DraftTarget
  help: Write Draft_Target.
  base: {speculative_config: {max_draft_len: 3, speculative_model: draft}, with: {release: 1.3.0rc12}}
  trips: {speculative_config.decoding_type: DraftTarget}
  passes: {speculative_config.decoding_type: Draft_Target}

- id: two-model-switch-ignored
  severity: warning
  phase: sections
  since: "1.3"
  until: "1.3"
  when: <key> == False
  at: [<key>]
  message: the later candidates of 1.3 ignore this switch and draft inside the target's engine
  help: Remove the key.
  cases:
    - {key: speculative_config.eagle3_one_model, base: *eagle}
    - {key: speculative_config.mtp_eagle_one_model, base: *mtp}
  trips: {<key>: false, with: {release: 1.3.0rc24}}
  passes: {<key>: true, with: {release: 1.3.0rc24}}

- id: schedule-invalid
  severity: error
  phase: sections
  when: speculative_config.draft_len_schedule is not None
  at: [speculative_config.draft_len_schedule, speculative_config.max_draft_len]
  invalidates: [speculative_config.draft_len_schedule]
  help: "Map batch sizes to draft lengths and start at max_draft_len, as in {{1: 3, 16: 1}}."
  base: {speculative_config: {decoding_type: NGram, max_draft_len: 3, max_matching_ngram_size: 2}}
  cases:
    - when: len(speculative_config.draft_len_schedule) == 0
      message: draft_len_schedule is empty
      base: {speculative_config.decoding_type: MTP}
      trips: {speculative_config.draft_len_schedule: {}}
      passes: {}
    - when: min(keys(speculative_config.draft_len_schedule)) < 1
      message: draft_len_schedule has the batch size {min(keys(speculative_config.draft_len_schedule))}
      trips: {speculative_config.draft_len_schedule: {0: 3}}
    - when: min(values(speculative_config.draft_len_schedule)) < 0
      message: draft_len_schedule has a negative draft length
      trips: {speculative_config.draft_len_schedule: {1: 3, 4: -1}}
    - until: "1.2"
      when: 1 not in keys(speculative_config.draft_len_schedule)
      message: this release needs draft_len_schedule to start at batch size 1
      trips: {speculative_config.draft_len_schedule: {4: 3}}
    - when: >-
        speculative_config.max_draft_len is not None
        and first_value(speculative_config.draft_len_schedule) != speculative_config.max_draft_len
      message: >-
        draft_len_schedule starts at {first_value(speculative_config.draft_len_schedule)} drafts,
        and max_draft_len is {speculative_config.max_draft_len}
      trips: {speculative_config.draft_len_schedule: {1: 2}}
    - since: "1.3"
      candidates: false
      when: max(values(speculative_config.draft_len_schedule)) > speculative_config.max_draft_len
      message: >-
        draft_len_schedule asks for {max(values(speculative_config.draft_len_schedule))} drafts,
        and max_draft_len is {speculative_config.max_draft_len}
      trips: {speculative_config.draft_len_schedule: {1: 3, 4: 4}}
  passes: {speculative_config.draft_len_schedule: {1: 3, 4: 1}}

- id: concurrency-with-schedule
  severity: error
  phase: sections
  since: "1.3"
  candidates: false
  when: speculative_config.max_concurrency is not None
  at: [speculative_config.max_concurrency, speculative_config.draft_len_schedule]
  invalidates: [speculative_config.max_concurrency]
  cases:
    - when: speculative_config.draft_len_schedule is not None
      message: max_concurrency is short for a draft_len_schedule, and both are written
      help: Keep one of the two.
      trips: {speculative_config: {decoding_type: MTP, max_draft_len: 3, max_concurrency: 8, draft_len_schedule: {8: 3}}}
    - when: decoding_type == "Eagle"
      message: turning Eagle into Eagle3 makes max_concurrency clash with the schedule derived from it
      help: "Write decoding_type: Eagle3."
      trips: {speculative_config: {decoding_type: Eagle, max_draft_len: 3, speculative_model: draft, max_concurrency: 8}}
  passes: &concurrency {speculative_config: {decoding_type: MTP, max_draft_len: 3, max_concurrency: 8}}

- id: concurrency-with-model-defaults
  severity: error
  stage: capture
  phase: sections
  since: "1.3"
  candidates: false
  when: >-
    speculative_config.max_concurrency is not None and speculative_config.max_draft_len is not None and follows_schedule
    and starts_with(checkpoint.model_type, "qwen3_next", "qwen3_5", "deepseek_v4", "nemotron_h", "gemma4")
  at: [speculative_config.max_concurrency]
  message: "{checkpoint.model_type} validates the config again as it loads, and max_concurrency fails the second time"
  help: >-
    Write draft_len_schedule: {{{speculative_config.max_concurrency}: {speculative_config.max_draft_len}}} instead.
  fix:
    - to: speculative_config.draft_len_schedule
      value: "{speculative_config.max_concurrency: speculative_config.max_draft_len}"
  base: *concurrency
  trips: {with: {model: {model_type: qwen3_next}}}
  passes: {with: {model: {model_type: deepseek_v3}}}

- id: draft-limit-ignored
  severity: warning
  phase: sections
  since: "1.3"
  when: <key> is not None
  at: [<key>, speculative_config.decoding_type]
  message: DSpark ignores <key>, and drafts at every batch size
  help: Remove the key.
  base: {speculative_config: {decoding_type: DSpark, max_draft_len: 3}}
  cases:
    - {key: speculative_config.max_concurrency, when: decoding_type == "DSpark", trips: {<key>: 8}}
    - {key: speculative_config.draft_len_schedule, when: decoding_type == "DSpark", trips: {<key>: {8: 3}}}
    - key: speculative_config.max_concurrency
      when: decoding_type == "MTP" and speculative_config.max_draft_len is None
      message: without max_draft_len, MTP ignores max_concurrency
      help: Set max_draft_len.
      base: {speculative_config.decoding_type: MTP}
      trips: {<key>: 8}
  passes: {}

- id: auto-discards-settings
  severity: warning
  phase: sections
  when: decoding_type == "AUTO" and len(given(speculative_config)) > 1
  at: [speculative_config]
  message: >-
    AUTO chooses its own settings, and discards
    {names(sorted(outside(keys(given(speculative_config)), ["decoding_type"])))}
  help: Remove them, or choose a mode yourself.
  base: {speculative_config.decoding_type: AUTO}
  trips: {speculative_config.max_draft_len: 8}
  passes: {}

- id: tree-width-without-tree
  severity: warning
  phase: sections
  when: speculative_config.dynamic_tree_max_topK is not None and not dynamic_tree
  set: {speculative_config.dynamic_tree_max_topK: null}
  at: [speculative_config.dynamic_tree_max_topK, speculative_config.use_dynamic_tree]
  message: dynamic_tree_max_topK is ignored, because use_dynamic_tree is off
  help: Turn use_dynamic_tree on, or remove the key.
  base: *mtp
  trips: {speculative_config.dynamic_tree_max_topK: 4}
  passes: &tree {speculative_config: {use_dynamic_tree: true, dynamic_tree_max_topK: 4}}

- id: tree-needs-width
  severity: error
  phase: sections
  when: dynamic_tree and not speculative_config.dynamic_tree_max_topK > 0
  at: [speculative_config.dynamic_tree_max_topK, speculative_config.use_dynamic_tree]
  invalidates: [speculative_config.dynamic_tree_max_topK]
  message: a dynamic tree needs a dynamic_tree_max_topK above 0
  help: Set it to the number of branches for each draft step.
  base: *mtp
  trips: {speculative_config.use_dynamic_tree: true}
  passes: *tree

- id: tree-size-out-of-range
  severity: error
  phase: sections
  since: "1.3"
  candidates: false
  when: >-
    dynamic_tree and (speculative_config.max_total_draft_tokens < speculative_config.max_draft_len
    or speculative_config.max_total_draft_tokens > full_tree_size)
  at: [speculative_config.max_total_draft_tokens, speculative_config.dynamic_tree_max_topK]
  message: >-
    max_total_draft_tokens is {speculative_config.max_total_draft_tokens},
    and this tree holds {speculative_config.max_draft_len} to {full_tree_size}
  help: Choose a number in that range, or remove the key for the whole tree.
  base: {speculative_config: {decoding_type: MTP, max_draft_len: 3, use_dynamic_tree: true, dynamic_tree_max_topK: 4}}
  trips: {speculative_config.max_total_draft_tokens: 13}
  passes: {speculative_config.max_total_draft_tokens: 12}

- id: tree-size-default
  phase: sections
  since: "1.3"
  when: dynamic_tree and speculative_config.max_total_draft_tokens is None
  set: {speculative_config.max_total_draft_tokens: full_tree_size}

- id: total-draft-tokens-overwritten
  severity: warning
  phase: sections
  when: >-
    drafts_in_a_line and speculative_config.max_total_draft_tokens is not None
    and speculative_config.max_total_draft_tokens != speculative_config.max_draft_len
  at: [speculative_config.max_total_draft_tokens, speculative_config.max_draft_len]
  message: max_total_draft_tokens silently becomes {speculative_config.max_draft_len}, the draft length
  help: Remove the key.
  base: *mtp
  trips: {speculative_config.max_total_draft_tokens: 8}
  passes: {speculative_config.max_total_draft_tokens: 3}

- id: total-draft-tokens
  phase: sections
  when: >-
    drafts_in_a_line or (decoding_type in ("Eagle", "Eagle3") and speculative_config.max_total_draft_tokens is None)
  set: {speculative_config.max_total_draft_tokens: speculative_config.max_draft_len}

- id: eagle-layers-follow-draft-length
  phase: sections
  until: "1.3"
  when: decoding_type in ("Eagle", "Eagle3")
  set: {speculative_config.num_eagle_layers: speculative_config.max_draft_len}

- id: mistral-eagle-layers
  phase: sections
  when: >-
    speculative_config.eagle3_model_arch == "mistral_large3" and speculative_config.eagle3_layers_to_capture is None
  set: {speculative_config.eagle3_layers_to_capture: "[-1]"}

- id: captured-layers-are-a-set
  phase: sections
  when: repeats(speculative_config.eagle3_layers_to_capture)
  set: {speculative_config.eagle3_layers_to_capture: distinct(speculative_config.eagle3_layers_to_capture)}

- id: suffix-match-length
  severity: error
  phase: sections
  since: "1.3"
  when: decoding_type == "SA"
  at: [speculative_config.max_matching_ngram_size, speculative_config.enable_global_pool]
  base: &sa {speculative_config: {decoding_type: SA, max_draft_len: 3}}
  cases:
    - when: speculative_config.max_matching_ngram_size == 0
      message: SA cannot match 0 tokens
      help: Write -1 for the longest match, or a length above 0.
      trips: {speculative_config.max_matching_ngram_size: 0}
    - when: >-
        speculative_config.enable_global_pool
        and (speculative_config.max_matching_ngram_size < -1 or speculative_config.max_matching_ngram_size > 64)
      message: the global pool cannot match {speculative_config.max_matching_ngram_size} tokens
      help: Write -1 for the longest match, or a length from 1 to 64.
      trips: {speculative_config: {enable_global_pool: true, max_matching_ngram_size: 65}}
  passes: {speculative_config: {enable_global_pool: true, max_matching_ngram_size: 64}}

- id: suffix-pool-size
  severity: error
  phase: sections
  since: "1.3"
  when: speculative_config.global_pool_size is not None
  at: [speculative_config.global_pool_size, <key>]
  base: *sa
  cases:
    - key: speculative_config.enable_global_pool
      when: not <key>
      message: global_pool_size is set, and the pool is off
      help: Turn enable_global_pool on, or remove the size.
      trips: {speculative_config.global_pool_size: 4096}
    - key: max_batch_size
      when: speculative_config.enable_global_pool and speculative_config.global_pool_size < max_batch_size
      message: a pool of {speculative_config.global_pool_size} cannot hold a batch of {max_batch_size}
      help: Enlarge the pool, or lower max_batch_size. If a flag sets it, add -- --max_batch_size N to this command.
      trips: {speculative_config: {enable_global_pool: true, global_pool_size: 64}}
  passes: {max_batch_size: 64, speculative_config: {enable_global_pool: true, global_pool_size: 64}}

- id: rejection-sampling-unsupported
  severity: error
  phase: speculation
  since: "1.3"
  when: speculative_config.use_rejection_sampling == True
  at: [speculative_config.use_rejection_sampling, <key>]
  message: "{decoding_type} cannot combine rejection sampling with <key>"
  help: Turn use_rejection_sampling off, or remove <key>.
  base: {speculative_config: {decoding_type: MTP, max_draft_len: 3, use_rejection_sampling: true}}
  cases:
    - key: speculative_config.decoding_type
      when: decoding_type in ("SA", "AUTO", "NGram", "User_Provided", "SaveState")
      message: "{decoding_type} has no draft distribution, so it cannot use rejection sampling"
      help: Turn use_rejection_sampling off.
      trips: {<key>: SA}
    - {key: speculative_config.sa_config, when: <key> is not None, trips: {<key>: {}}}
    - key: speculative_config.dynamic_tree_max_topK
      when: dynamic_tree and <key> > 32
      message: rejection sampling takes a dynamic_tree_max_topK of at most 32
      help: Narrow the tree, or turn use_rejection_sampling off.
      trips: {<key>: 33, speculative_config.use_dynamic_tree: true}
    - key: speculative_config.use_relaxed_acceptance_for_thinking
      when: <key> and limited_rejection_sampling
      trips: {<key>: true, speculative_config.use_mtp_vanilla: true}
    - key: context_parallel_size
      when: <key> > 1 and limited_rejection_sampling
      trips: {<key>: 2, speculative_config.use_mtp_vanilla: true}
    - key: guided_decoding_backend
      when: <key> is not None and limited_rejection_sampling
      trips: {<key>: xgrammar, speculative_config.use_mtp_vanilla: true}
  passes: {guided_decoding_backend: xgrammar}

- id: dflash-token-budget
  severity: error
  phase: speculation
  since: "1.3"
  when: dflash_over_budget and not dflash_batch_can_shrink
  at: [max_num_tokens, max_batch_size, speculative_config.max_draft_len]
  message: >-
    DFlash verifies {max_batch_size * (1 + speculative_config.max_draft_len)} tokens for a batch of {max_batch_size},
    and max_num_tokens is {max_num_tokens}
  help: Raise max_num_tokens, or lower max_batch_size. If flags set them, show those after --.
  base: {max_batch_size: 32, speculative_config: {decoding_type: DFlash, max_draft_len: 7}}
  trips: {max_num_tokens: 255}
  passes: {max_num_tokens: 256}

- id: dflash-batch-lowered
  severity: warning
  phase: speculation
  since: "1.3"
  when: dflash_over_budget and dflash_batch_can_shrink and batch_size_known
  at: [max_batch_size, max_num_tokens]
  message: max_batch_size drops from {max_batch_size} to {batch_limit}, which is all that max_num_tokens can verify
  help: Set max_batch_size yourself.
  base: {speculative_config: {decoding_type: DFlash, max_draft_len: 7}, with: {args: []}}
  trips: {}
  passes: {max_batch_size: 128}

- id: dflash-batch
  phase: speculation
  since: "1.3"
  when: dflash_over_budget and dflash_batch_can_shrink
  set: {max_batch_size: batch_limit}

- id: dflash-disaggregated
  severity: warning
  phase: speculation
  since: "1.3"
  when: decoding_type == "DFlash" and transceiver
  at: [cache_transceiver_config.backend, speculative_config.decoding_type]
  message: DFlash accepts fewer drafts when another worker prefilled the prompt
  help: Measure the acceptance, or serve it aggregated.
  base: &dflash {speculative_config: {decoding_type: DFlash, max_draft_len: 3, speculative_model: draft}}
  trips: {cache_transceiver_config.backend: NIXL}
  passes: {}

- id: dflash-block-size
  severity: warning
  phase: speculation
  since: "1.4"
  when: decoding_type == "DFlash" and drafter.block_size != speculative_config.max_draft_len + 1
  at: [speculative_config.max_draft_len]
  message: >-
    the drafter was trained to draft {drafter.block_size - 1} tokens,
    and max_draft_len is {speculative_config.max_draft_len}
  help: Set max_draft_len to {drafter.block_size - 1}.
  base: *dflash
  trips: {with: {facts: {drafter.block_size: 8}}}
  passes: {with: {facts: {drafter.block_size: 4}}}

- id: dspark-block-size
  severity: error
  phase: speculation
  since: "1.3"
  when: decoding_type == "DSpark"
  at: [speculative_config.block_size, speculative_config.max_draft_len]
  message: DSpark drafts whole blocks of {<key>}, and max_draft_len is {speculative_config.max_draft_len}
  help: Set max_draft_len to {<key>}.
  base: &dspark {speculative_config: {decoding_type: DSpark, max_draft_len: 5}}
  cases:
    - key: speculative_config.block_size
      when: <key> is not None and <key> != speculative_config.max_draft_len
      trips: {<key>: 4}
    - key: drafter.block_size
      when: >-
        speculative_config.block_size is None and speculative_config.speculative_model is not None
        and <key> != speculative_config.max_draft_len
      trips: {speculative_config.speculative_model: draft, with: {facts: {<key>: 4}}}
  passes: {speculative_config.block_size: 5}

- id: dspark-target-layers
  severity: error
  phase: speculation
  since: "1.3"
  when: >-
    decoding_type == "DSpark" and speculative_config.target_layer_ids is not None
    and speculative_config.target_layer_ids != drafter.target_layer_ids
  at: [speculative_config.target_layer_ids]
  message: the drafter was trained on the target's layers {drafter.target_layer_ids}
  help: Remove target_layer_ids. It is taken from the checkpoint.
  base:
    speculative_config: {decoding_type: DSpark, max_draft_len: 5}
    with: {facts: {drafter.target_layer_ids: [1, 9]}}
  trips: {speculative_config.target_layer_ids: [2, 9]}
  passes: {speculative_config.target_layer_ids: [1, 9]}

- id: dspark-with-watermark
  severity: error
  phase: speculation
  since: "1.4"
  when: decoding_type == "DSpark" and watermark_config is not None
  at: [watermark_config, speculative_config.decoding_type]
  message: DSpark cannot watermark its output
  help: Remove watermark_config, or choose another mode.
  base: *dspark
  trips: {watermark_config.key: 7}
  passes: {}

- id: confidence-scheduling-switched-off
  severity: warning
  phase: speculation
  since: "1.4"
  when: confidence_scheduling and speculative_config.max_draft_len == 1
  set: {speculative_config.enable_confidence_scheduling: false}
  at: [speculative_config.enable_confidence_scheduling, speculative_config.max_draft_len]
  message: with one draft token there is nothing to schedule, so confidence scheduling is switched off
  help: Draft more tokens, or remove the switch.
  base: &confidence
    cuda_graph_config.enable_padding: true
    speculative_config:
      {decoding_type: DSpark, max_draft_len: 5, enable_confidence_scheduling: true, confidence_cost_table_path: costs.json}
  trips: {speculative_config.max_draft_len: 1}
  passes: {}

- id: confidence-scheduling-conflict
  severity: error
  phase: speculation
  since: "1.4"
  when: confidence_scheduling
  at: [speculative_config.enable_confidence_scheduling, <key>]
  message: confidence scheduling cannot be combined with <key>
  help: Remove <key>, or turn enable_confidence_scheduling off.
  base: *confidence
  cases:
    - key: speculative_config.confidence_cost_table_path
      when: not <key>
      at: [<key>, speculative_config.enable_confidence_scheduling]
      message: confidence scheduling needs a cost table
      help: Set confidence_cost_table_path.
      trips: {<key>: null}
    - key: speculative_config.acceptance_rate_window_size
      when: acceptance_cutoff
      trips: {<key>: 16, speculative_config.acceptance_rate_threshold: 0.3}
    - {key: context_parallel_size, when: <key> > 1, trips: {<key>: 2}}
    - {key: pipeline_parallel_size, when: <key> > 1, trips: {<key>: 2}}
    - {key: guided_decoding_backend, when: <key> is not None, trips: {<key>: xgrammar}}
    - {key: enable_lora, when: <key>, trips: {<key>: true}}
    - {key: lora_config, when: <key> is not None, trips: {<key>: {}}}
    - key: cuda_graph_config
      when: not cuda_graph_config.enable_padding
      message: confidence scheduling needs decode graphs with padding
      help: "Write cuda_graph_config: {{enable_padding: true}}."
      trips: {cuda_graph_config.enable_padding: false}
    - key: moe_config.load_balancer.mode
      when: dynamic_eplb
      trips: {moe_config.load_balancer: {mode: per_layer_dynamic, num_slots: 72}}
    - {key: sparse_attention_config.enable_heuristic_topk, when: <key>, trips: &v4 {<key>: true, sparse_attention_config.algorithm: deepseek_v4}}
    - {key: sparse_attention_config.use_cute_dsl_topk, when: <key>, trips: *v4}
  passes: {}

- id: confidence-scheduling-with-paged-logits
  severity: warning
  phase: speculation
  since: "1.4"
  when: confidence_scheduling and sparse_attention_config.use_cute_dsl_paged_mqa_logits
  at: [sparse_attention_config.use_cute_dsl_paged_mqa_logits, speculative_config.enable_confidence_scheduling]
  message: the engine warns against use_cute_dsl_paged_mqa_logits, which is on by default, under confidence scheduling
  help: "Write use_cute_dsl_paged_mqa_logits: false."
  base: *confidence
  trips: {sparse_attention_config.algorithm: deepseek_v4}
  passes: {sparse_attention_config: {algorithm: deepseek_v4, use_cute_dsl_paged_mqa_logits: false}}

- id: save-state-overrides
  severity: warning
  phase: speculation
  when: decoding_type == "SaveState"
  set:
    max_batch_size: 1
    disable_overlap_scheduler: true
    cuda_graph_config: null
    speculative_config.max_draft_len: 1
  at: [speculative_config.decoding_type]
  message: SaveState runs one request at a time, without graphs and without the overlap scheduler
  help: Use it to collect hidden states, not to serve.
  trips: {speculative_config: {decoding_type: SaveState, output_directory: states}}
  passes: *mtp

- id: concurrency-becomes-schedule
  phase: speculation
  since: "1.3"
  when: >-
    speculative_config.max_concurrency is not None and speculative_config.max_draft_len is not None and follows_schedule
  set: {speculative_config.draft_len_schedule: "{speculative_config.max_concurrency: speculative_config.max_draft_len}"}

- id: schedule-overrides-padding
  severity: warning
  phase: speculation
  since: "1.3"
  when: >-
    speculative_config.draft_len_schedule is not None and written(cuda_graph_config.enable_padding)
    and cuda_graph_config.enable_padding == False
  at: [cuda_graph_config.enable_padding, speculative_config.draft_len_schedule, speculative_config.max_concurrency]
  message: a draft length that depends on the batch size turns padding on
  help: "Write enable_padding: true, which also generates the shorter list of sizes."
  base: *concurrency
  trips: {cuda_graph_config.enable_padding: false}
  passes: {cuda_graph_config.enable_padding: true}

- id: schedule-adds-graph-sizes
  phase: speculation
  since: "1.3"
  when: speculative_config.draft_len_schedule is not None and cuda_graph_config is not None
  set:
    cuda_graph_config.enable_padding: true
    cuda_graph_config.batch_sizes: with_sizes(cuda_graph_config.batch_sizes, keys(speculative_config.draft_len_schedule))

- id: eagle-becomes-eagle3
  phase: speculation
  since: "1.3"
  when: decoding_type == "Eagle"
  set: {speculative_config.decoding_type: '"Eagle3"'}

- id: decoding-config-dropped
  severity: warning
  phase: speculation
  when: decoding_config is not None and not speculating
  set: {decoding_config: null}
  at: [decoding_config]
  message: without speculative_config, decoding_config is silently dropped
  help: Remove the key.
  trips: {decoding_config: {}}
  passes: {}
