# The request scheduler. docs/contributing.md describes the format.

SchedulerConfig:
  fields:
    capacity_scheduler_policy:
      type: enum:CapacitySchedulerPolicy
      values: [MAX_UTILIZATION, GUARANTEED_NO_EVICT, STATIC_BATCH]
      default: GUARANTEED_NO_EVICT
    context_chunking_policy:
      type: enum:ContextChunkingPolicy | null
      values: [FIRST_COME_FIRST_SERVED, EQUAL_PROGRESS, FORCE_CHUNK]
      up_to: {"1.2": {values: [FIRST_COME_FIRST_SERVED, EQUAL_PROGRESS]}}
    dynamic_batch_config: {type: DynamicBatchConfig | null}
    waiting_queue_policy: {type: enum:WaitingQueuePolicy, values: [fcfs, priority], default: fcfs, since: "1.3"}
    use_python_scheduler: {type: bool, default: false, since: "1.3"}
    enable_prefix_aware_scheduling: {type: bool, default: true, since: "1.3"}
    gen_preemption: {type: GenPreemptionConfig, default: {}, since: "1.4"}
    context_scheduling_policy:
      type: enum:ContextSchedulingPolicy
      values: [fcfs, shortest_uncached_first]
      default: fcfs
      since: "1.4"
    context_starvation_iterations: {type: int | null, gt: 0, since: "1.4"}

DynamicBatchConfig:
  fields:
    enable_batch_size_tuning: {type: bool, default: true, up_to: {"1.2": {default: null, required: true}}}
    enable_max_num_tokens_tuning: {type: bool, default: false, up_to: {"1.2": {default: null, required: true}}}
    dynamic_batch_moving_average_window: {type: int, default: 128, up_to: {"1.2": {default: null, required: true}}}

GenPreemptionConfig:
  since: "1.4"
  fields:
    tpot_budget: {type: float | null, gt: 0, lt: 1}
    target_output_tps: {type: float | null, gt: 0}

ReorderRequestPolicyConfig:
  since: "1.3"
  fields:
    policy_name: {type: literal | null, values: [AgentTree]}
    policy_args: {type: AgentTreeConfig, default: {}}

AgentTreeConfig:
  since: "1.3"
  fields:
    agent_percentage: {type: float, default: 0.0}
    agent_types: {type: "list[str] | null"}
    agent_inflight_seq_num: {type: int, default: 2147483647}
