# How the model is spread over GPUs.

- id: dynamic-eplb-backend-default
  phase: sections
  since: "1.4"
  when: dynamic_eplb and moe_config.backend == "AUTO"
  set: {moe_config.backend: '"MEGAMOE_CUTEDSL"'}

- id: dynamic-eplb-backend
  severity: error
  phase: sections
  since: "1.4"
  when: dynamic_eplb and moe_config.backend != "MEGAMOE_CUTEDSL"
  at: [moe_config.backend, moe_config.load_balancer.mode]
  message: per-layer dynamic load balancing does not run on {moe_config.backend}
  help: Write MEGAMOE_CUTEDSL, or remove the backend.
  base: {moe_config.load_balancer: {mode: per_layer_dynamic, num_slots: 72}}
  trips: {moe_config.backend: CUTLASS}
  passes: {}

- id: balance-wait-negative
  severity: error
  phase: sections
  when: attention_dp_config.enable_balance and <key> < 0
  at: [<key>, attention_dp_config.enable_balance]
  message: balancing cannot wait {<key>} steps
  help: Write 0 or more.
  base: {enable_attention_dp: true, attention_dp_config.enable_balance: true}
  cases: [attention_dp_config.batching_wait_iters, attention_dp_config.timeout_iters]
  trips: {<key>: -1}
  passes: {<key>: 0}

- id: attention-dp-config-unused
  severity: note
  when: attention_dp_config is not None and not enable_attention_dp and (launch.flags_known or written(enable_attention_dp))
  at: [attention_dp_config, enable_attention_dp]
  message: attention_dp_config has no effect, because attention DP is off
  help: Remove the section, or turn enable_attention_dp on.
  base: {attention_dp_config.enable_balance: true}
  trips: {enable_attention_dp: false}
  passes: {enable_attention_dp: true}

- id: ray-placement-incomplete
  severity: error
  phase: sections
  when: ray_placement_config.placement_bundle_indices is not None
  at: [ray_placement_config.placement_bundle_indices]
  message: placement_bundle_indices needs placement_groups, which are Python objects that a file cannot hold
  help: Use the Python API, or remove the key.
  base: {orchestrator_type: ray}
  trips: {ray_placement_config.placement_bundle_indices: [[0]]}
  passes: {ray_placement_config.defer_workers_init: true}

- id: ray-setting-needs-ray
  severity: error
  when: <key> is not None and orchestrator_type != "ray"
  at: [<key>, orchestrator_type]
  message: <key> is set, and the workers are not started by Ray
  help: "Write orchestrator_type: ray, or remove the key."
  cases:
    - {key: ray_worker_extension_cls, base: {<key>: package.Extension}}
    - {key: ray_placement_config, base: {<key>: {}}}
  trips: {}
  passes: {orchestrator_type: ray}

- id: context-parallelism-needs-helix
  severity: error
  since: "1.4"
  when: context_parallel_size > 1 and cp_config.cp_type != "HELIX"
  at: [cp_config.cp_type, context_parallel_size]
  message: HELIX is the only kind of context parallelism left
  help: "Write cp_config: {{cp_type: HELIX}}."
  base: {context_parallel_size: 2, cache_transceiver_config.backend: NIXL}
  trips: {}
  passes: {cp_config.cp_type: HELIX}

- id: helix-block-size
  severity: error
  when: >-
    helix and cp_config.tokens_per_block is not None and cp_config.tokens_per_block != kv_cache_config.tokens_per_block
  at: [cp_config.tokens_per_block, kv_cache_config.tokens_per_block]
  message: HELIX has blocks of {cp_config.tokens_per_block}, and the KV cache of {kv_cache_config.tokens_per_block}
  help: Make the two equal.
  base: &helix {context_parallel_size: 2, cp_config.cp_type: HELIX, cache_transceiver_config.backend: NIXL}
  trips: {cp_config.tokens_per_block: 64}
  passes: {cp_config.tokens_per_block: 32}

- id: helix-needs-disaggregation
  severity: error
  stage: startup
  when: >-
    helix and not transceiver and get(env_overrides, "TRTLLM_HELIX_AGG_EXPERIMENTAL") != "1"
    and get(launch.env, "TRTLLM_HELIX_AGG_EXPERIMENTAL") != "1"
  at: [cp_config.cp_type, cache_transceiver_config]
  message: HELIX runs only on the decode workers of a disaggregated deployment
  help: Set cache_transceiver_config.backend, or set TRTLLM_HELIX_AGG_EXPERIMENTAL to 1 in env_overrides.
  base: *helix
  trips: {cache_transceiver_config.backend: null}
  passes: {}

- id: helix-with-attention-dp
  severity: warning
  stage: serving
  when: helix and enable_attention_dp
  at: [enable_attention_dp, cp_config.cp_type]
  message: TensorRT-LLM's documentation lists known issues for HELIX with attention DP
  help: Check the output of this combination, or drop one of the two.
  base: *helix
  trips: {enable_attention_dp: true}
  passes: {}

- id: dwdp-settings
  severity: error
  phase: sections
  since: "1.4"
  when: dwdp_config is not None
  at: [<key>]
  invalidates: [dwdp_config]
  base: &expert-dwdp {cuda_graph_config: null, dwdp_config.dwdp_size: 4}
  cases:
    - key: dwdp_config.enable_experts
      when: not <key> and not dwdp_config.enable_dense
      message: DWDP shares neither the experts nor the dense weights
      help: Turn enable_experts or enable_dense on, or remove dwdp_config.
      trips: {<key>: false}
    - key: dwdp_config.copy_mode
      when: dwdp_config.contention_opt and <key> not in (None, "batched")
      message: contention_opt copies in batches, and copy_mode is {<key>}
      help: Keep one of the two.
      trips: {<key>: gather, dwdp_config.contention_opt: true}
    - key: dwdp_config.gather_kernel
      when: <key> is not None and dwdp_config.copy_mode != "gather"
      message: "gather_kernel needs copy_mode: gather"
      help: Set copy_mode, or remove gather_kernel.
      trips: {<key>: tma}
    - key: dwdp_config.num_prefetch_experts
      at: [dwdp_config, <key>, dwdp_config.num_experts_per_worker]
      when: >-
        dwdp_config.enable_experts and ((<key> == 0 and dwdp_config.num_experts_per_worker != 0)
        or (<key> != 0 and dwdp_config.num_experts_per_worker == 0))
      message: only one of num_experts_per_worker and num_prefetch_experts is set
      help: Set both, or neither.
      trips: {<key>: 8}
  passes: {}

- id: dwdp-experts-are-off
  severity: error
  phase: sections
  since: "1.4"
  when: dwdp_config.enable_experts == False and <key> != default(<key>)
  at: [<key>, dwdp_config.enable_experts]
  message: <key> concerns the experts, and enable_experts is off
  help: Remove the key.
  base: &dense-dwdp
    cuda_graph_config: null
    tensor_parallel_size: 4
    enable_attention_dp: true
    dwdp_config: {enable_experts: false, enable_dense: true}
  cases:
    - dwdp_config.dwdp_size
    - dwdp_config.num_groups
    - dwdp_config.num_experts_per_worker
    - dwdp_config.num_prefetch_experts
    - dwdp_config.num_prefetch_slots
    - {key: dwdp_config.contention_opt, trips: {<key>: true}}
  trips: {<key>: 4}
  passes: {}

- id: dwdp-conflict
  severity: error
  phase: variants
  since: "1.4"
  when: dwdp_config is not None
  at: [<key>, dwdp_config]
  message: DWDP cannot be combined with <key> above 1
  help: Remove one of the two.
  base: *expert-dwdp
  cases:
    - {key: pipeline_parallel_size, when: <key> > 1, trips: {<key>: 2}}
    - {key: context_parallel_size, when: <key> > 1, trips: {<key>: 2}}
    - key: cuda_graph_config
      when: <key> is not None and not dynamic_eplb
      message: DWDP cannot run under decode graphs, which are on unless they are turned off
      help: "Write cuda_graph_config: null."
      trips: {<key>: {}}
    - key: dwdp_config.dwdp_size
      when: expert_dwdp and <key> <= 1
      message: sharing experts needs a dwdp_size above 1
      help: Set dwdp_size to the number of workers that share them.
      trips: {<key>: 1}
    - key: tensor_parallel_size
      when: expert_dwdp and not dwdp_config.enable_dense and <key> > 1 and not enable_attention_dp
      message: sharing experts allows a tensor_parallel_size above 1 only under attention DP
      help: Turn enable_attention_dp on. If a flag does, add -- --enable_attention_dp to this command.
      trips: {<key>: 2}
  passes: {}

- id: dense-dwdp-conflict
  severity: error
  phase: variants
  since: "1.4"
  when: dwdp_config.enable_dense == True
  at: [<key>, dwdp_config.enable_dense]
  message: dense DWDP cannot be combined with <key>
  help: Remove <key>, or turn enable_dense off.
  base: *dense-dwdp
  cases:
    - key: tensor_parallel_size
      when: expert_dwdp and <key> != 1
      message: dense DWDP beside shared experts needs a tensor_parallel_size of 1
      help: Remove tensor_parallel_size, or turn enable_experts off.
      trips: &with-experts {dwdp_config: {enable_experts: true, dwdp_size: 4}}
    - key: disable_overlap_scheduler
      when: expert_dwdp and not <key>
      message: dense DWDP beside shared experts cannot use the overlap scheduler
      help: "Write disable_overlap_scheduler: true."
      trips: *with-experts
    - key: enable_attention_dp
      when: not expert_dwdp and not <key>
      message: dense DWDP alone needs attention DP
      help: Turn enable_attention_dp on. If a flag does, add -- --enable_attention_dp to this command.
      trips: {<key>: false}
    - key: tensor_parallel_size
      when: not expert_dwdp and <key> <= 1
      message: dense DWDP alone needs a tensor_parallel_size above 1
      help: Raise it. If a flag sets it, add -- --tp_size N to this command.
      trips: {<key>: 1}
    - {key: torch_compile_config, when: <key> is not None, trips: {<key>: {}}}
    - {key: sleep_config, when: <key> is not None, trips: {<key>: {}}}
    - {key: lora_config, when: <key> is not None, trips: {<key>: {}}}
    - {key: speculative_config, when: speculating, trips: {speculative_config.decoding_type: MTP}}
    - {key: prefill_cuda_graph_backend, when: prefill_graphs, trips: {<key>: breakable}}
    - {key: enable_locality_domains, when: <key>, trips: {<key>: true}}
  passes: {}

- id: dense-dwdp-on-decode
  severity: warning
  stage: startup
  since: "1.4"
  when: dwdp_config.enable_dense and launch.role == "decode"
  at: [dwdp_config.enable_dense]
  message: dense DWDP is documented as refused on decode workers
  help: Use it on the prefill workers only.
  base: *dense-dwdp
  trips: {cache_transceiver_config.backend: NIXL, with: {facts: {launch.role: decode}}}
  passes: {}

- id: size-not-positive
  severity: warning
  stage: startup
  phase: startup
  when: <key> < 1
  at: [<key>]
  invalidates: [<key>]
  message: <key> is {<key>}, which passes the argument check but cannot serve a request
  help: Write 1 or more.
  cases: [tensor_parallel_size, pipeline_parallel_size, context_parallel_size, max_batch_size, max_num_tokens, max_seq_len]
  trips: {<key>: 0}
  passes: {<key>: 1}

- id: moe-split
  severity: error
  stage: startup
  when: not expert_dwdp
  at: [<key>, moe_tensor_parallel_size, tensor_parallel_size]
  invalidates: [moe_expert_parallel_size]
  base: {tensor_parallel_size: 8}
  cases:
    - key: moe_expert_parallel_size
      when: <key> not in (None, -1) and moe_tp * moe_ep * moe_cluster != moe_ranks
      message: >-
        expert parallelism of {moe_ep}{"" if moe_tp_unset else " times moe_tensor_parallel_size"}
        does not fit {count(moe_ranks, "rank")}
      help: &moe-help >-
        The MoE tensor, expert and cluster sizes must multiply to tensor_parallel_size. If a flag sets that,
        add -- --tp_size N to this command.
      trips: {<key>: 3}
    - key: moe_tensor_parallel_size
      when: not moe_tp_unset and moe_tp * moe_ep * moe_cluster != moe_ranks
      message: experts sharded {moe_tp} ways do not fit {count(moe_ranks, "rank")}
      help: *moe-help
      trips: {<key>: 3}
    - key: moe_cluster_parallel_size
      when: moe_cluster != 1 and (moe_ep != 1 or moe_tp * moe_cluster != moe_ranks)
      message: a cluster size of {moe_cluster} must divide the ranks, and rules out expert parallelism
      help: Remove moe_cluster_parallel_size.
      trips: {<key>: 2, moe_expert_parallel_size: 4}
  passes: {moe_expert_parallel_size: 4}

- id: lm-head-tp-needs-attention-dp
  severity: error
  stage: startup
  when: enable_lm_head_tp_in_adp and not enable_attention_dp
  at: [enable_lm_head_tp_in_adp, enable_attention_dp]
  message: enable_lm_head_tp_in_adp is on, and attention DP is off
  help: Turn enable_attention_dp on, or this off. If a flag turns it on, add -- --enable_attention_dp to this command.
  base: {enable_lm_head_tp_in_adp: true}
  trips: {}
  passes: {enable_attention_dp: true}

- id: more-ranks-than-gpus
  severity: error
  stage: startup
  unchecked: summary
  when: ranks > 1 and ranks > launch.gpus
  at: [tensor_parallel_size, pipeline_parallel_size, context_parallel_size]
  message: the worker has {ranks} ranks and {count(launch.gpus, "GPU")}
  help: Give each worker {ranks} GPUs, or lower the parallel sizes.
  base: {tensor_parallel_size: 8}
  trips: {with: {facts: {launch.gpus: 4}}}
  passes: {with: {facts: {launch.gpus: 8}}}

- id: pipeline-partition
  severity: error
  stage: capture
  when: pp_partition is not None
  at: [pp_partition, pipeline_parallel_size]
  base: {pipeline_parallel_size: 2, with: {model: {num_hidden_layers: 32}}}
  cases:
    - when: len(pp_partition) != pipeline_parallel_size
      message: pp_partition has {count(len(pp_partition), "stage")}, and pipeline_parallel_size is {pipeline_parallel_size}
      help: Give one layer count for each stage. If a flag sets the stages, add -- --pp_size N to this command.
      trips: {pp_partition: [32]}
    - when: sum(pp_partition) != checkpoint.layers
      message: pp_partition places {sum(pp_partition)} layers, and the model has {checkpoint.layers}
      help: Make the counts add up to {checkpoint.layers}.
      trips: {pp_partition: [16, 15]}
  passes: {pp_partition: [17, 15]}

- id: expert-slots
  severity: error
  stage: capture
  when: is_mapping(moe_config.load_balancer)
  at: [moe_config.load_balancer.num_slots, moe_expert_parallel_size]
  base: {tensor_parallel_size: 8, moe_expert_parallel_size: 8}
  cases:
    - when: moe_config.load_balancer.num_slots is None
      message: the load balancer has no num_slots
      help: Set it to the number of experts, plus the copies that you want.
      trips: {moe_config.load_balancer: {}}
    - when: moe_config.load_balancer.num_slots % moe_ep > 0
      message: "{moe_config.load_balancer.num_slots} slots do not divide among {moe_ep} ranks"
      help: Use a multiple of {moe_ep}.
      trips: {moe_config.load_balancer.num_slots: 260}
    - since: "1.4"
      when: dynamic_eplb and (moe_config.load_balancer.num_slots <= checkpoint.experts or checkpoint.experts % moe_ep > 0)
      message: >-
        dynamic balancing needs more slots than the {checkpoint.experts} experts, and experts that divide
        among {moe_ep} ranks
      help: Raise num_slots, or change moe_expert_parallel_size.
      trips:
        moe_config.load_balancer: {mode: per_layer_dynamic, num_slots: 256}
        with: {model: {n_routed_experts: 256}}
  passes: {moe_config.load_balancer.num_slots: 288}
