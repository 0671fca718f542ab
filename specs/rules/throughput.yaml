# Configs that start and then run slower than they look.

- id: batch-above-token-budget
  severity: warning
  stage: serving
  when: max_batch_size > batch_limit and batch_size_known
  at: [max_num_tokens, max_batch_size, speculative_config.max_draft_len]
  help: Raise max_num_tokens to {max_batch_size * tokens_per_request}, or lower max_batch_size.
  phase: loading
  base: {max_batch_size: 128}
  cases:
    - when: not speculating or (launch.role == "prefill" and max_batch_size > max_num_tokens)
      message: a step holds {max_num_tokens} tokens, so a batch never reaches {max_batch_size} requests
      trips: {max_num_tokens: 64}
    - when: speculating and launch.role != "prefill" and (max_batch_size > max_num_tokens or not rows_in_workload <= batch_limit)
      message: >-
        each request takes {tokens_per_request} of the step's {max_num_tokens} tokens, so batches stop
        at {batch_limit} and not {max_batch_size}
      trips: {max_num_tokens: 128, speculative_config: {decoding_type: MTP, max_draft_len: 3}}
  passes: {max_num_tokens: 512, speculative_config: {decoding_type: MTP, max_draft_len: 3}}

- id: prompt-above-token-budget
  severity: warning
  stage: serving
  phase: loading
  when: launch.role in ("prefill", "aggregated") and not enable_chunked_prefill and not launch.routed_only
  at: [max_num_tokens, max_seq_len]
  help: Raise max_num_tokens, or turn enable_chunked_prefill on.
  base: {max_num_tokens: 4096, with: {facts: {launch.role: aggregated}}}
  cases:
    - when: max_num_tokens < launch.prompt_length
      message: the workload's prompts of {launch.prompt_length} tokens are refused, since a step holds {max_num_tokens}
      trips: {with: {facts: {launch.prompt_length: 8192}}}
    - when: launch.prompt_length is None and max_num_tokens < max_seq_len
      message: prompts above {max_num_tokens} tokens are refused, although max_seq_len is {max_seq_len}
      trips: {max_seq_len: 8192}
  passes: {max_seq_len: 8192, with: {facts: {launch.prompt_length: 1024}}}

- id: token-budget-lowered
  when: max_seq_len is not None and max_num_tokens > max_seq_len * max_batch_size
  set: {max_num_tokens: max_seq_len * max_batch_size}
  cases: [{phase: loading}, {phase: model}]  # the model may lower max_seq_len

- id: graphs-stop-short
  severity: warning
  stage: serving
  when: decodes_with_graphs and batch_size_known and (largest_graph or 0) < largest_batch
  at: [cuda_graph_config, max_batch_size]
  message: batches of {span((largest_graph or 0) + 1, largest_batch)} run eagerly, above the largest graph
  help: >-
    {"Add a size of" if written(cuda_graph_config.batch_sizes) else "Set cuda_graph_config.max_batch_size to"}
    {batch_limit}{"" if cuda_graph_config.enable_padding else ", and turn enable_padding on"}.
  base: {max_batch_size: 256, cuda_graph_config.enable_padding: true}
  trips: {cuda_graph_config.max_batch_size: 32}
  passes: {cuda_graph_config.max_batch_size: 256}

- id: graphs-leave-holes
  severity: warning
  stage: serving
  when: >-
    decodes_with_graphs and not cuda_graph_config.enable_padding and batch_size_known
    and holes(graph_sizes, largest_batch)
  at: [cuda_graph_config.enable_padding, cuda_graph_config.batch_sizes, max_batch_size]
  message: with padding off, batches of {names(holes(graph_sizes, largest_batch))} run eagerly
  help: "Write cuda_graph_config.enable_padding: true."
  base: {max_batch_size: 64}
  trips: {}
  passes: {cuda_graph_config.enable_padding: true}

- id: coarse-padding
  severity: note
  stage: serving
  when: >-
    decodes_with_graphs and cuda_graph_config.enable_padding and written(cuda_graph_config.batch_sizes)
    and batch_size_known and len(widest_gap(graph_sizes, largest_batch)) == 2
    and max(widest_gap(graph_sizes, largest_batch)) - min(widest_gap(graph_sizes, largest_batch)) >= 64
  at: [cuda_graph_config.batch_sizes]
  message: >-
    a batch of {min(widest_gap(graph_sizes, largest_batch))} is padded to {max(widest_gap(graph_sizes, largest_batch))}
  help: Add sizes in between, or let cgconfig tune choose them from a log.
  base: {max_batch_size: 256, cuda_graph_config.enable_padding: true}
  trips: {cuda_graph_config.batch_sizes: [1, 8, 64, 128, 256]}
  passes: {cuda_graph_config.batch_sizes: [1, 8, 64, 128, 192, 256]}

- id: graph-sizes-never-captured
  severity: note
  stage: capture
  when: decode_graphs and batch_size_known and largest_written_graph > batch_limit
  at: [cuda_graph_config.batch_sizes, cuda_graph_config.max_batch_size, max_batch_size]
  message: >-
    no graph is captured for {names(above(cuda_graph_config.batch_sizes, batch_limit))},
    since a batch holds at most {count(batch_limit, "request")}
  help: Stop the sizes at {batch_limit}. The others cost nothing, but mislead.
  base: {cuda_graph_config: {enable_padding: true, batch_sizes: [1, 4, 64]}}
  trips: {max_batch_size: 4}
  passes: {max_batch_size: 64}

- id: prefill-buckets-out-of-reach
  severity: warning
  stage: capture
  when: <graphs> and max(<key>) > largest_prefill
  at: [<key>, max_num_tokens]
  message: a prefill step holds at most {largest_prefill} tokens, so no graph is captured for {names(above(<key>, largest_prefill))}
  help: Remove those buckets, or raise {"max_num_tokens" if largest_prefill == max_num_tokens else "max_seq_len"}.
  cases:
    - key: prefill_capture_num_tokens
      graphs: prefill_graphs
      since: "1.3"
      when: written(<key>) or written(torch_compile_config.capture_num_tokens)
      base: {prefill_cuda_graph_backend: piecewise, max_num_tokens: 2048}
    - key: torch_compile_config.capture_num_tokens
      graphs: torch_compile_config.enable_piecewise_cuda_graph
      until: "1.2"
      base: {torch_compile_config.enable_piecewise_cuda_graph: true, max_num_tokens: 2048}
  trips: {<key>: [1024, 4096]}
  passes: {<key>: [1024, 2048]}
