# Written for a release before 1.0.
max_batch_size: 64
pytorch_backend_config:
  use_cuda_graph: true
  # Keep in step with max_batch_size.
  cuda_graph_max_batch_size: 64
  cuda_graph_padding_enabled: true
  enable_overlap_scheduler: true
kv_cache_dtype: fp8  # halves the cache
kv_cache_config:
  free_gpu_memory_fraction: 0.85
