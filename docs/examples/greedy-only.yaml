max_batch_size: 256
print_iter_log: true
speculative_config:
  decoding_type: MTP
  max_draft_len: 3
cuda_graph_config:
  enable_padding: true
  max_batch_size: 256
  sampling_variants: [greedy]
