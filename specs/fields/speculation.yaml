# The modes of speculative_config. docs/contributing.md describes the format.

DecodingConfig:
  fields:
    max_draft_len:
      type: int | null
      ge: 0
      up_to: {"1.2": {ge: null}}
      doc: Draft tokens for each request in a step.
    max_total_draft_tokens: {type: int | null}
    speculative_model:
      type: str | null
      doc: Name or folder of the draft checkpoint.
    moe_backend:
      type: literal | null
      values: [AUTO, CUTLASS, CUTEDSL, CUTEDSL_FC12, TRTLLM, DEEPGEMM, DENSEGEMM, VANILLA, TRITON, MARLIN,
        MEGAMOE_DEEPGEMM, MEGAMOE_CUTEDSL]
      since: "1.3"
    max_concurrency:
      type: int | null
      gt: 0
      up_to: {"1.2": {gt: null}}
      doc: Stop drafting above this batch size.
    draft_len_schedule:
      type: dict[int, int] | null
      doc: Draft length by batch size. A batch uses the smallest key that holds it, and drafts nothing above the last.
    load_format: {type: str | null}
    acceptance_rate_window_size: {type: int | null, ge: 0, since: "1.3"}
    acceptance_rate_threshold: {type: float | null, ge: 0, le: 1, since: "1.3"}
    use_rejection_sampling:
      type: bool
      default: false
      since: "1.3"
      doc: Sample the drafts, and accept them by the ratio of target to draft probability.
    allow_advanced_sampling: {type: bool, default: false, deprecated: true, up_to: {"1.2": {deprecated: null}}}
    advanced_sampling_mode:
      type: enum:AdvancedSamplingMode
      values: [full, no_topk, no_topp, no_topk_no_topp]
      default: full
      since: "1.3"
    enable_penalty:
      type: bool
      default: false
      since: "1.3"
      doc: Serve requests with repetition, presence or frequency penalties.
    spec_dec_variant: {type: int, default: 1, gt: 0, since: "1.4"}
    speculative_model_dir: {like: DecodingConfig.speculative_model}
    acceptance_window: {type: int | null, ge: 0, until: "1.2"}
    acceptance_length_threshold: {type: float | null, ge: 0, until: "1.2"}
    use_sa_spec: {type: bool | null, only_candidates: true}
    sa_spec_threshold: {type: int | null, only_candidates: true}

MTPDecodingConfig:
  extends: DecodingConfig
  fields:
    decoding_type: {type: literal, values: [MTP], default: MTP}
    use_relaxed_acceptance_for_thinking:
      type: bool
      default: false
      doc: Accept near-best drafts while the model is thinking. This changes the output.
    relaxed_topk: {type: int, default: 1, gt: 0, up_to: {"1.2": {gt: null}}}
    relaxed_delta: {type: float, default: 0.0, ge: 0, up_to: {"1.2": {ge: null}}}
    use_mtp_vanilla:
      type: bool
      default: false
      doc: Run each MTP layer once, instead of one layer repeatedly.
    use_dynamic_tree: {type: bool, default: false, since: "1.3"}
    dynamic_tree_max_topK: {type: int | null, since: "1.3"}
    draft_lm_head_dtype: {type: literal, values: [auto, mxfp8], default: auto, since: "1.4"}
    draft_moe_dtype: {type: literal, values: [auto, nvfp4], default: auto, since: "1.4"}
    sa_config: {type: SAEnhancerConfig | null, since: "1.3"}
    num_nextn_predict_layers:
      type: int | null
      deprecated: true
      up_to: {"1.2": {type: int, deprecated: null, default: 1, gt: 0}}
      doc: The draft length on 1.2. Later releases call it max_draft_len.
    begin_thinking_phase_token: {type: int, default: 128798, ge: 0, up_to: {"1.2": {ge: null}}}
    end_thinking_phase_token: {type: int, default: 128799, ge: 0, up_to: {"1.2": {ge: null}}}
    mtp_eagle_one_model: {type: bool, default: true, until: "1.2"}
    num_nextn_predict_layers_from_model_config: {type: int, default: 1, until: "1.2"}

EagleDecodingConfig:
  extends: DecodingConfig
  fields:
    spec_dec_variant: {type: int, default: 3, gt: 0, since: "1.4"}
    decoding_type: {type: literal, values: [Eagle], default: Eagle}
    use_dynamic_tree: {type: bool | null, default: false}
    dynamic_tree_max_topK: {type: int | null}
    max_non_leaves_per_layer: {type: int | null}
    eagle3_layers_to_capture: {type: "set[int] | null"}
    eagle3_model_arch:
      type: literal
      values: [llama3, mistral_large3]
      default: llama3
      up_to: {"1.2": {type: str, values: null}}
    num_eagle_layers: {type: int | null, deprecated: true, until: "1.3", up_to: {"1.2": {deprecated: null}}}
    eagle_choices: {type: "list[list[int]] | str | null", until: "1.2"}
    greedy_sampling: {type: bool | null, default: true, until: "1.2"}
    posterior_threshold: {type: float | null, until: "1.2"}
    eagle3_one_model: {type: bool | null, default: true, until: "1.2"}

Eagle3DecodingConfig:
  since: "1.3"
  extends: EagleDecodingConfig
  fields:
    decoding_type: {type: literal, values: [Eagle3], default: Eagle3}
    sa_config: {type: SAEnhancerConfig | null}

DraftTargetDecodingConfig:
  extends: DecodingConfig
  fields:
    decoding_type:
      type: literal
      values: [Draft_Target]
      default: Draft_Target
      up_to: {"1.2": {values: [DraftTarget], default: DraftTarget}}

NGramDecodingConfig:
  extends: DecodingConfig
  fields:
    decoding_type:
      type: literal
      values: [NGram]
      default: NGram
      deprecated: true
      up_to: {"1.3": {deprecated: null}}
    max_matching_ngram_size: {type: int, default: 2, gt: 0, up_to: {"1.2": {default: null, required: true}}}
    is_keep_all: {type: bool, default: true}
    is_use_oldest: {type: bool, default: true}
    is_public_pool: {type: bool, default: true}

SADecodingConfig:
  since: "1.3"
  extends: DecodingConfig
  fields:
    decoding_type: {type: literal, values: [SA], default: SA}
    max_matching_ngram_size: {type: int, default: -1}
    enable_global_pool: {type: bool, default: false}
    global_pool_size: {type: int | null, gt: 0}

UserProvidedDecodingConfig:
  extends: DecodingConfig
  fields:
    decoding_type:
      type: literal
      values: [User_Provided]
      default: User_Provided
      deprecated: true
      up_to: {"1.3": {deprecated: null}, "1.2": {values: [UserProvided], default: UserProvided}}
    drafter: {type: object | null}
    resource_manager: {type: object | null}

SaveHiddenStatesDecodingConfig:
  extends: DecodingConfig
  fields:
    max_total_draft_tokens: {type: int | null, default: 1}
    decoding_type: {type: literal, values: [SaveState], default: SaveState}
    output_directory: {type: str, required: true}
    write_interval: {type: int, default: 20}
    file_prefix: {type: str, default: data}
    eagle3_layers_to_capture: {type: "set[int] | null"}
    eagle_choices: {type: "list[list[int]] | null", until: "1.2"}

PARDDecodingConfig:
  since: "1.3"
  extends: DecodingConfig
  fields:
    decoding_type: {type: literal, values: [PARD], default: PARD}
    mask_token_id: {type: int | null}
    sa_config: {type: SAEnhancerConfig | null}

DFlashDecodingConfig:
  since: "1.3"
  extends: DecodingConfig
  fields:
    spec_dec_variant: {type: int | null, gt: 0, since: "1.4"}
    decoding_type: {type: literal, values: [DFlash], default: DFlash}
    mask_token_id: {type: int | null}
    target_layer_ids: {type: "list[int] | null"}
    context_recompute_tail: {type: int | null, default: 0, since: "1.4"}
    attention_backend: {type: literal, values: [VANILLA, TRTLLM, FA4], default: VANILLA}
    skip_ctx_buffer_budget_check: {type: bool, default: false}

DSparkDecodingConfig:
  since: "1.3"
  extends: DecodingConfig
  fields:
    decoding_type: {type: literal, values: [DSpark], default: DSpark}
    mask_token_id: {type: int | null}
    target_layer_ids: {type: "list[int] | null"}
    block_size: {type: int | null, gt: 0}
    markov_rank: {type: int | null}
    markov_head_type: {type: literal | null, values: [vanilla, gated, rnn]}
    enable_confidence_scheduling: {type: bool, default: false, since: "1.4"}
    confidence_cost_table_path: {type: str | null, since: "1.4"}
    confidence_calibration_path: {type: str | null, since: "1.4"}
    confidence_min_predicted_gain: {type: float, default: 0.04, ge: 0, since: "1.4"}
    enable_fused_confidence_scheduler: {type: bool, default: true, since: "1.4"}
    attention_backend: {type: literal, values: [AUTO, VANILLA, TRTLLM, CUTEDSL], default: AUTO}

AutoDecodingConfig:
  extends: DecodingConfig
  fields:
    decoding_type: {type: literal, values: [AUTO], default: AUTO}

SAEnhancerConfig:
  since: "1.3"
  fields:
    threshold: {type: int, default: 4, gt: 0}
    enable_global_pool: {type: bool, default: false}
