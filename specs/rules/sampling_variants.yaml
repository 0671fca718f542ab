# cuda_graph_config.sampling_variants: one rule for each cause.

- id: sampling-variants-empty
  severity: error
  phase: input
  since: "1.4"
  when: cuda_graph_config.sampling_variants == []
  at: [cuda_graph_config.sampling_variants]
  invalidates: [cuda_graph_config.sampling_variants]
  message: sampling_variants is empty
  help: "List at least one variant, or leave the key out to capture all. cuda_graph_config: null turns graphs off."
  base: &mtp {speculative_config: {decoding_type: MTP, max_draft_len: 3}}
  trips: {cuda_graph_config.sampling_variants: []}
  passes: {cuda_graph_config.sampling_variants: [greedy]}

- id: sampling-variants-repeated
  severity: error
  phase: input
  since: "1.4"
  when: repeats(cuda_graph_config.sampling_variants)
  at: [cuda_graph_config.sampling_variants]
  message: sampling_variants lists {names(repeats(cuda_graph_config.sampling_variants))} more than once
  help: List each variant once.
  fix: [{value: distinct(cuda_graph_config.sampling_variants)}]
  base: *mtp
  trips: {cuda_graph_config.sampling_variants: [greedy, greedy]}
  passes: {cuda_graph_config.sampling_variants: [greedy, advanced]}

- id: sampling-variants-unknown
  severity: error
  phase: input
  since: "1.4"
  when: outside(cuda_graph_config.sampling_variants, choices(cuda_graph_config.sampling_variants))
  at: [cuda_graph_config.sampling_variants]
  message: >-
    there is no sampling variant
    {names(outside(cuda_graph_config.sampling_variants, choices(cuda_graph_config.sampling_variants)))}
  help: Choose from {names(choices(cuda_graph_config.sampling_variants))}, in lower case and with underscores.
  base: *mtp
  trips: {cuda_graph_config.sampling_variants: [Greedy]}
  passes: {cuda_graph_config.sampling_variants: [greedy]}

- id: sampling-variants-need-one-engine
  severity: error
  phase: variants
  since: "1.4"
  when: variants_listed and not one_engine
  at: [cuda_graph_config.sampling_variants, speculative_config.decoding_type]
  message: >-
    sampling_variants needs one-engine speculative decoding, and this config
    has {decoding_type or "no speculative_config"}
  help: Remove sampling_variants, or speculate with a one-engine mode such as MTP, Eagle3, Draft_Target, SA or AUTO.
  base: {cuda_graph_config.sampling_variants: [greedy]}
  trips: {speculative_config: {decoding_type: NGram, max_draft_len: 3}}
  passes: {speculative_config.decoding_type: AUTO}

- id: sampling-variants-with-confidence-scheduling
  severity: error
  phase: variants
  since: "1.4"
  when: variants_listed and confidence_scheduling
  at: [cuda_graph_config.sampling_variants, speculative_config.enable_confidence_scheduling]
  message: confidence scheduling picks a step's graph before its variant is known, so it needs them all
  help: Remove sampling_variants, or turn enable_confidence_scheduling off.
  base:
    cuda_graph_config: {enable_padding: true, sampling_variants: [greedy]}
    speculative_config: {decoding_type: DSpark, max_draft_len: 5, confidence_cost_table_path: costs.json}
  trips: {speculative_config.enable_confidence_scheduling: true}
  passes: {}

- id: temperature-only-needs-mtp-eagle
  severity: error
  phase: variants
  since: "1.4"
  when: temperature_only_listed and not mtp_eagle
  at: [cuda_graph_config.sampling_variants, speculative_config.use_mtp_vanilla, speculative_config.decoding_type]
  message: >-
    temperature_only exists only for the Eagle flavour of MTP, and this config
    uses {"vanilla MTP" if decoding_type == "MTP" else decoding_type}
  help: "List advanced instead, or use decoding_type: MTP without use_mtp_vanilla."
  base: &temperature-only
    tensor_parallel_size: 2
    cuda_graph_config.sampling_variants: [temperature_only]
    speculative_config: {decoding_type: MTP, max_draft_len: 3}
  trips: {speculative_config.use_mtp_vanilla: true}
  passes: {}

- id: temperature-only-needs-tensor-parallelism
  severity: error
  phase: variants
  since: "1.4"
  when: temperature_only_listed and tensor_parallel_size <= 1
  at: [cuda_graph_config.sampling_variants, tensor_parallel_size]
  message: temperature_only samples logits that are split across GPUs, and tensor_parallel_size is {tensor_parallel_size}
  help: List advanced instead, or raise tensor_parallel_size. If a flag sets it, add -- --tp_size N to this command.
  base: *temperature-only
  trips: {tensor_parallel_size: 1}
  passes: {}

- id: temperature-only-with-attention-dp
  severity: error
  phase: variants
  since: "1.4"
  when: temperature_only_listed and enable_attention_dp
  at: [cuda_graph_config.sampling_variants, enable_attention_dp]
  message: temperature_only needs all ranks to sample one batch together, and under attention DP each has its own
  help: List advanced instead, or turn enable_attention_dp off.
  base: *temperature-only
  trips: {enable_attention_dp: true}
  passes: {}

- id: temperature-only-with-relaxed-acceptance
  severity: error
  phase: variants
  since: "1.4"
  when: temperature_only_listed and speculative_config.use_relaxed_acceptance_for_thinking
  at: [cuda_graph_config.sampling_variants, speculative_config.use_relaxed_acceptance_for_thinking]
  message: temperature_only needs strict acceptance, and relaxed acceptance is on
  help: List advanced instead, or turn use_relaxed_acceptance_for_thinking off.
  base: *temperature-only
  trips: {speculative_config.use_relaxed_acceptance_for_thinking: true}
  passes: {}

- id: temperature-only-with-rejection-sampling
  severity: error
  phase: variants
  since: "1.4"
  when: temperature_only_listed and speculative_config.use_rejection_sampling
  at: [cuda_graph_config.sampling_variants, speculative_config.use_rejection_sampling]
  message: with rejection sampling no batch would replay the temperature_only graphs
  help: List advanced instead, or turn use_rejection_sampling off.
  base: *temperature-only
  trips: {speculative_config.use_rejection_sampling: true}
  passes: {}

- id: temperature-only-with-penalties
  severity: error
  phase: variants
  since: "1.4"
  when: temperature_only_listed and speculative_config.enable_penalty
  at: [cuda_graph_config.sampling_variants, speculative_config.enable_penalty]
  message: with penalties enabled no batch would replay the temperature_only graphs
  help: List advanced instead, or turn enable_penalty off.
  base: *temperature-only
  trips: {speculative_config.enable_penalty: true}
  passes: {}

- id: temperature-only-with-watermark
  severity: error
  phase: variants
  since: "1.4"
  when: temperature_only_listed and watermark_config is not None
  at: [cuda_graph_config.sampling_variants, watermark_config]
  message: the temperature_only graphs cannot watermark their output
  help: List advanced instead, or remove watermark_config.
  base: *temperature-only
  trips: {watermark_config.key: 7}
  passes: {}

- id: temperature-only-needs-one-mtp-layer
  severity: error
  stage: capture
  phase: startup
  since: "1.4"
  when: temperature_only_listed and temperature_only_allowed and mtp_layers > 1
  at: [cuda_graph_config.sampling_variants]
  message: the checkpoint has {mtp_layers} MTP layers, so it runs vanilla MTP, which has no temperature_only graphs
  help: List advanced instead.
  base: *temperature-only
  trips: {with: {model: {num_nextn_predict_layers: 3}}}
  passes: {with: {model: {num_nextn_predict_layers: 1}}}

- id: temperature-only-needs-fast-paths
  severity: error
  stage: capture
  phase: startup
  since: "1.4"
  when: temperature_only_listed and temperature_only_allowed and not fast_paths
  at: [cuda_graph_config.sampling_variants]
  message: >-
    temperature_only needs {"a Qwen3.5 checkpoint on an SM 10.0 or 10.3 GPU" if engine.name == "trtllm"
    else "a vocabulary that divides among the ranks"}, so the first capture fails
  help: List advanced instead.
  base: *temperature-only
  trips: {with: {model: {model_type: deepseek_v3}, gpu: B200}}
  passes: {with: {model: {model_type: qwen3_5_moe}, gpu: B200}}

- id: default-requests-run-eagerly
  severity: note
  stage: serving
  since: "1.4"
  when: cuda_graph_config.sampling_variants == ["greedy"] and launch.role != "prefill"
  at: [cuda_graph_config.sampling_variants]
  message: an HTTP request that omits temperature samples at 1.0, and its whole batch then runs eagerly
  help: Add advanced, unless every client sends temperature 0.
  base: *mtp
  trips: {cuda_graph_config.sampling_variants: [greedy]}
  passes: {cuda_graph_config.sampling_variants: [greedy, advanced]}

- id: filtered-requests-run-eagerly
  severity: note
  stage: serving
  since: "1.4"
  when: temperature_only_listed and "advanced" not in cuda_graph_config.sampling_variants
  at: [cuda_graph_config.sampling_variants]
  message: a sampled request with top_k, top_p, min_p or a seed makes its whole batch run eagerly
  help: Add advanced, unless clients set nothing but a temperature.
  base: *temperature-only
  trips: {}
  passes: {cuda_graph_config.sampling_variants: [temperature_only, advanced]}

- id: greedy-requests-take-sampled-graphs
  severity: note
  stage: serving
  since: "1.4"
  when: variants_listed and "greedy" not in cuda_graph_config.sampling_variants
  at: [cuda_graph_config.sampling_variants]
  message: greedy batches replay the sampled graphs, with extra uploads and without the argmax shortcuts
  help: Add greedy if much of the traffic is greedy. It costs {len(graph_sizes)} more graphs for each rank.
  base: *mtp
  trips: {cuda_graph_config.sampling_variants: [advanced]}
  passes: {cuda_graph_config.sampling_variants: [greedy, advanced]}
