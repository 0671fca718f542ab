tensor_parallel_size: 4
enable_attention_dp: true
max_batch_size: 256
cuda_graph_config:
  enable_padding: true
  sampling_variants: [greedy, advanced, temperature_only]
speculative_config:
  decoding_type: MTP
  max_draft_len: 3
