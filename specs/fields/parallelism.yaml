# Experts, attention DP, context parallelism and weight sharing. docs/contributing.md describes the format.

MoeConfig:
  fields:
    backend:
      type: literal
      values: [AUTO, CUTLASS, CUTEDSL, CUTEDSL_FC12, TRTLLM, DEEPGEMM, DENSEGEMM, VANILLA, TRITON, MARLIN,
        MEGAMOE_DEEPGEMM, MEGAMOE_CUTEDSL]
      default: AUTO
      up_to: {"1.2": {values: [CUTLASS, CUTEDSL, WIDEEP, TRTLLM, DEEPGEMM, VANILLA, TRITON], default: CUTLASS}}
      doc: Which expert kernels to use.
    max_num_tokens: {type: int | null}
    load_balancer:
      type: MoeLoadBalancerConfig | MoePerLayerDynamicLoadBalancerConfig | str | null
      tag: mode
      default_tag: standard
      doc: Expert load balancing, inline or as the path of a YAML file.
    disable_finalize_fusion: {type: bool, default: false}
    use_low_precision_moe_combine: {type: bool, default: false}

MoeLoadBalancerConfig:
  fields:
    mode: {type: literal, values: [standard], default: standard, since: "1.4"}
    num_slots: {type: int | null}
    initial_global_assignments: {type: "dict[int, list[int]] | null"}
    layer_updates_per_iter: {type: int, default: 0}

MoePerLayerDynamicLoadBalancerConfig:
  since: "1.4"
  fields:
    mode: {type: literal, values: [per_layer_dynamic], default: per_layer_dynamic}
    num_slots: {type: int, required: true, gt: 0}
    auxiliary_sms: {type: int, default: 4, ge: 1, le: 8}
    helper_slot_mode: {type: literal, values: [per_layer_resident, shared_banks], default: per_layer_resident}

AttentionDpConfig:
  fields:
    enable_balance: {type: bool, default: false}
    enable_packed_sync: {type: bool, default: false, since: "1.4"}
    timeout_iters: {type: int, default: 50}
    batching_wait_iters: {type: int, default: 10}
    enable_kv_balanced_admission: {type: bool, default: false, since: "1.4"}
    enable_kv_cache_aware_routing: {type: bool, default: false, since: "1.3"}
    kv_cache_routing_load_balance_weight: {type: float, default: 1.0, since: "1.3"}
    kv_cache_routing_match_rate_threshold: {type: float, default: 0.1, since: "1.3"}
    kv_cache_routing_fair_share_multiplier: {type: float, default: 2.0, since: "1.3"}
    kv_cache_routing_cold_start_warmup: {type: bool, default: false, since: "1.3"}
    kv_cache_routing_account_for_in_transfer: {type: bool, default: false, since: "1.3"}
    kv_cache_routing_conversation_affinity: {type: bool, default: false, since: "1.3"}
    kv_cache_routing_max_sessions: {type: int, default: 65536, since: "1.3"}
    kv_cache_routing_new_conv_placement:
      type: literal
      values: [round_robin, least_queued, least_tokens]
      default: round_robin
      since: "1.3"

CpConfig:
  since: "1.3"
  fields:
    cp_type: {type: enum:CpType, values: [ULYSSES, RING, HELIX], default: ULYSSES, any_case: true}
    tokens_per_block: {type: int | null}
    use_nccl_for_alltoall: {type: bool | null}
    fifo_version: {type: int | null}

DwdpConfig:
  since: "1.3"
  fields:
    enable_experts: {type: bool, default: true, since: "1.4"}
    enable_dense: {type: bool, default: false, since: "1.4"}
    copy_mode: {type: literal | null, values: [per_slice, batched, gather], since: "1.4"}
    gather_kernel: {type: literal | null, values: [register, tma], since: "1.4"}
    dwdp_size: {type: int, default: 1}
    num_groups: {type: int, default: 1}
    num_experts_per_worker: {type: int, default: 0, ge: 0, up_to: {"1.3": {ge: null}}}
    num_prefetch_experts: {type: int, default: 0, ge: 0, up_to: {"1.3": {ge: null}}}
    contention_opt: {type: bool, default: false}
    num_prefetch_slots: {type: int, default: 2, ge: 2, since: "1.4"}

RayPlacementConfig:
  fields:
    defer_workers_init: {type: bool, default: false}
    placement_groups: {type: object | null}
    placement_bundle_indices: {type: "list[list[int]] | null"}
    per_worker_gpu_share: {type: float | null, gt: 0, le: 1}
