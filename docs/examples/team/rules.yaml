- id: large-deployments-use-fp8-cache
  severity: warning
  when: tensor_parallel_size >= 8 and kv_cache_config.dtype != "fp8"
  at: [kv_cache_config.dtype, tensor_parallel_size]
  message: a deployment on {tensor_parallel_size} GPUs has a cache of dtype {kv_cache_config.dtype}
  help: Write fp8.
