# yaml-language-server: $schema=../../schemas/trtllm-serve-config.schema.json
tensor_parallel_size: 4
moe_expert_parallel_size: 4
enable_attention_dp: true
max_batch_size: 256
cuda_graph_config:
  enable_padding: true
  max_batch_size: 256
  sampling_variants: [greedy, advanced]
speculative_config:
  decoding_type: MTP
  max_draft_len: 3
