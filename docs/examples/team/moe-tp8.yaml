moe_expert_parallel_size: 8
moe_config:
  tactic: 2
kv_cache_config:
  dtype: auto
print_iter_logs: true  # cgconfig: ignore[unknown-key] our launcher strips it
