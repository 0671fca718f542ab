# Which sizes get a graph: decode, encoder and prefill.

- id: size-beyond-limit
  severity: error
  unchecked: summary
  phase: input
  when: <key> > 1048576
  at: [<key>]
  invalidates: [<key>]
  message: <key> is {<key>}, and cgconfig checks sizes up to 1048576
  help: No GPU holds a batch of that size. Look for a slip in the number.
  cases:
    - max_batch_size
    - cuda_graph_config.max_batch_size
    - {key: encoder_cuda_graph_config.max_batch_size, base: &encoder {encoder_max_batch_size: 4}, since: "1.3"}
  trips: {<key>: 1000000000000}
  passes: {<key>: 4}

- id: graph-sizes-disagree
  severity: error
  phase: sections
  since: "1.3"
  when: len(<list>) > 0 and <key> > 0 and <key> != max(<list>)
  at: [<key>, <list>]
  invalidates: [<list>]
  message: <key> is {<key>}, but the largest of <list> is {max(<list>)}
  help: Remove <key>. It is taken from the list.
  trips: {<list>: [1, 2, 4], <key>: 8}
  passes: {<list>: [1, 2, 4], <key>: 4}
  cases:
    - {key: cuda_graph_config.max_batch_size, list: cuda_graph_config.batch_sizes}
    - {key: cuda_graph_config.max_num_token, list: cuda_graph_config.num_tokens}
    - {key: cuda_graph_config.max_seq_len, list: cuda_graph_config.seq_lens}
    - {key: encoder_cuda_graph_config.max_batch_size, list: encoder_cuda_graph_config.batch_sizes, base: *encoder}
    - {key: encoder_cuda_graph_config.max_num_token, list: encoder_cuda_graph_config.num_tokens, base: *encoder}
    - {key: encoder_cuda_graph_config.max_seq_len, list: encoder_cuda_graph_config.seq_lens, base: *encoder}

- id: graph-sizes-differ-from-ladder
  severity: error
  phase: sections
  until: "1.2"
  when: >-
    len(cuda_graph_config.batch_sizes) > 0 and cuda_graph_config.max_batch_size > 0
    and sorted(cuda_graph_config.batch_sizes)
    != batch_ladder(cuda_graph_config.max_batch_size, cuda_graph_config.enable_padding, release)
  at: [cuda_graph_config.max_batch_size, cuda_graph_config.batch_sizes]
  invalidates: [cuda_graph_config.batch_sizes]
  message: beside max_batch_size, this release takes only the batch_sizes that it would generate itself
  help: Remove cuda_graph_config.max_batch_size. It is taken from the list.
  fix: [{when: cuda_graph_config.max_batch_size == max(cuda_graph_config.batch_sizes), remove: true}]
  base: {cuda_graph_config.batch_sizes: [1, 8]}
  trips: {cuda_graph_config.max_batch_size: 8}
  passes: {}

- id: graph-batch-sizes
  phase: sections
  when: <key> is not None
  set:
    <key>.batch_sizes: >-
      sorted(<key>.batch_sizes) or batch_ladder(<key>.max_batch_size or 128, <key>.enable_padding, release)
    <key>.max_batch_size: max(<key>.batch_sizes)
  cases: [cuda_graph_config, {key: encoder_cuda_graph_config, since: "1.3"}]

- id: encoder-graph-sizes
  phase: sections
  since: "1.3"
  when: <key>.mode == "encode"
  set:
    <key>.num_tokens: sorted(<key>.num_tokens) or token_ladder(<key>.max_num_token, <key>.enable_padding)
    <key>.max_num_token: max(<key>.num_tokens) or 0
    <key>.seq_lens: sorted(<key>.seq_lens) or length_ladder(<key>.max_seq_len, <key>.enable_padding)
    <key>.max_seq_len: max(<key>.seq_lens) or 0
  cases: [cuda_graph_config, encoder_cuda_graph_config]

- id: extra-input-name
  severity: error
  phase: sections
  since: "1.4"
  when: bad_input_names(<key>.extra_model_inputs)
  at: [<key>.extra_model_inputs]
  message: an extra input cannot be called {names(bad_input_names(<key>.extra_model_inputs))}
  help: Give each one a Python identifier of its own that is not an argument of the model already.
  cases: &encoders
    - {key: cuda_graph_config, base: {encode_only: true, cuda_graph_config.mode: encode}}
    - {key: encoder_cuda_graph_config, base: *encoder}
  trips: {<key>.extra_model_inputs: [{name: input_ids, shape: [num_tokens], dtype: int32}]}
  passes: {<key>.extra_model_inputs: [{name: token_types, shape: [num_tokens], dtype: int32}]}

- id: extra-input-shape
  severity: error
  phase: sections
  since: "1.4"
  when: bad_input_shapes(<key>.extra_model_inputs)
  at: [<key>.extra_model_inputs]
  message: the shape of {names(bad_input_shapes(<key>.extra_model_inputs))} does not have exactly one varying size
  help: Write num_tokens or batch_size once, and numbers for the other sizes.
  cases: *encoders
  trips: {<key>.extra_model_inputs: [{name: token_types, shape: [4], dtype: int32}]}
  passes: {<key>.extra_model_inputs: [{name: token_types, shape: [batch_size, 4], dtype: int32}]}

- id: graphs-became-encoder-graphs
  severity: warning
  phase: sections
  since: "1.3"
  when: cuda_graph_config.mode == "encode" and not written(cuda_graph_config.mode) and not encode_only
  at: [cuda_graph_config]
  message: an encoder key such as max_seq_len turns this section into a config of encoder graphs
  help: "If the key belongs at the top level, move it there. If you mean encoder graphs, write mode: encode."
  trips: {cuda_graph_config.max_seq_len: 4096}
  passes: {max_seq_len: 4096}

- id: encoder-graphs-conflict
  severity: error
  since: "1.3"
  when: encoder_cuda_graph_config is not None
  at: [encoder_cuda_graph_config, <key>]
  base: {encoder_cuda_graph_config: {}}
  cases:
    - key: encode_only
      when: encode_only
      message: encoder_cuda_graph_config is for encoder-decoder models, and encode_only is on
      help: Put the encoder's sizes in cuda_graph_config.
      trips: {encoder_max_batch_size: 4, encode_only: true}
    - key: encoder_max_batch_size
      when: encoder_max_batch_size is None
      message: encoder graphs need encoder_max_batch_size
      help: Set encoder_max_batch_size at the top level.
      trips: {}
  passes: *encoder

- id: multimodal-graph-buckets
  severity: error
  phase: sections
  since: "1.3"
  each: entries(multimodal_config.encoder_cuda_graph)
  at: ["multimodal_config.encoder_cuda_graph.{item.key}.buckets"]
  cases:
    - since: "1.4"
      when: item.value.buckets is None and item.value.max_batch_size is None
      message: the encoder graphs of {item.key} have no sizes
      help: Set buckets or max_batch_size.
      trips: {multimodal_config.encoder_cuda_graph.vision: {}}
    - since: "1.4"
      when: >-
        item.value.buckets is not None
        and (item.value.max_batch_size is not None or item.value.max_num_tokens is not None)
      message: the encoder graphs of {item.key} have both buckets and limits to generate them from
      help: Keep buckets, or keep max_batch_size and max_num_tokens.
      trips: {multimodal_config.encoder_cuda_graph.vision: {buckets: [[64, 2]], max_batch_size: 2}}
    - when: ascending_pairs(item.value.buckets)
      message: the bucket {names(ascending_pairs(item.value.buckets))} has fewer tokens than items
      help: Write each bucket as [tokens, items].
      trips: {multimodal_config.encoder_cuda_graph.vision.buckets: [[2, 64]]}
  passes: &vision-graphs {multimodal_config.encoder_cuda_graph.vision.buckets: [[64, 2]]}

- id: multimodal-graphs-with-side-stream
  severity: error
  phase: sections
  since: "1.3"
  when: multimodal_config.encoder_cuda_graph is not None and multimodal_config.encoder_side_stream_max_ahead > 0
  at: [multimodal_config.encoder_side_stream_max_ahead, multimodal_config.encoder_cuda_graph]
  message: an encoder that replays graphs cannot run ahead on a side stream
  help: Set encoder_side_stream_max_ahead to 0, or remove encoder_cuda_graph.
  base: *vision-graphs
  trips: {multimodal_config.encoder_side_stream_max_ahead: 1}
  passes: {}

- id: piecewise-switch-conflict
  severity: error
  since: "1.3"
  when: >-
    torch_compile_config.enable_piecewise_cuda_graph and written(prefill_cuda_graph_backend)
    and prefill_cuda_graph_backend != "piecewise"
  at: [torch_compile_config.enable_piecewise_cuda_graph, prefill_cuda_graph_backend]
  invalidates: [prefill_cuda_graph_backend]
  message: enable_piecewise_cuda_graph is on, and prefill_cuda_graph_backend is {prefill_cuda_graph_backend}
  help: Remove enable_piecewise_cuda_graph. The backend alone decides.
  base: {torch_compile_config.enable_piecewise_cuda_graph: true}
  trips: {prefill_cuda_graph_backend: disabled}
  passes: {prefill_cuda_graph_backend: piecewise}

- id: piecewise-switch-renamed
  severity: note
  since: "1.3"
  when: torch_compile_config.enable_piecewise_cuda_graph == True
  set: {prefill_cuda_graph_backend: '"piecewise"'}
  at: [torch_compile_config.enable_piecewise_cuda_graph]
  message: enable_piecewise_cuda_graph is deprecated
  help: "Write prefill_cuda_graph_backend: piecewise at the top level."
  fix: [{when: not candidate, to: prefill_cuda_graph_backend, value: '"piecewise"'}]
  trips: {torch_compile_config.enable_piecewise_cuda_graph: true}
  passes: {prefill_cuda_graph_backend: piecewise}

- id: prefill-buckets-disagree
  severity: error
  since: "1.3"
  when: >-
    torch_compile_config.capture_num_tokens is not None and prefill_capture_num_tokens is not None
    and sorted(distinct(torch_compile_config.capture_num_tokens)) != sorted(distinct(prefill_capture_num_tokens))
  at: [torch_compile_config.capture_num_tokens, prefill_capture_num_tokens]
  message: capture_num_tokens and prefill_capture_num_tokens list different sizes
  help: Keep prefill_capture_num_tokens alone.
  base: {prefill_capture_num_tokens: [128, 256]}
  trips: {torch_compile_config.capture_num_tokens: [256]}
  passes: {torch_compile_config.capture_num_tokens: [256, 128]}

- id: prefill-buckets-renamed
  severity: note
  since: "1.3"
  when: torch_compile_config.capture_num_tokens is not None and not written(prefill_capture_num_tokens)
  set: {prefill_capture_num_tokens: torch_compile_config.capture_num_tokens}
  at: [torch_compile_config.capture_num_tokens]
  message: capture_num_tokens is deprecated
  help: Write prefill_capture_num_tokens at the top level.
  fix: [{when: not candidate, to: prefill_capture_num_tokens}]
  trips: {torch_compile_config.capture_num_tokens: [256]}
  passes: {prefill_capture_num_tokens: [256]}

- id: compile-only-needs-piecewise
  severity: error
  since: "1.4"
  when: torch_compile_config.compile_only_piecewise_graphs and prefill_cuda_graph_backend != "piecewise"
  at: [torch_compile_config.compile_only_piecewise_graphs, prefill_cuda_graph_backend]
  message: compile_only_piecewise_graphs is on, and prefill_cuda_graph_backend is {prefill_cuda_graph_backend}
  help: "Write prefill_cuda_graph_backend: piecewise, or turn the switch off."
  base: {torch_compile_config.compile_only_piecewise_graphs: true}
  trips: {}
  passes: {prefill_cuda_graph_backend: piecewise}

- id: prefill-graphs-conflict
  severity: error
  since: "1.3"
  when: prefill_graphs
  at: [prefill_cuda_graph_backend, <key>, torch_compile_config.enable_piecewise_cuda_graph]
  message: "{prefill_cuda_graph_backend} prefill graphs cannot be combined with <key>"
  help: Remove <key>, or turn the prefill graphs off.
  base: {prefill_cuda_graph_backend: breakable}
  cases:
    - {key: encode_only, when: <key>, trips: {<key>: true}}
    - {key: torch_compile_config, when: prefill_cuda_graph_backend == "breakable" and <key> is not None, trips: {<key>: {}}}
    - {key: lora_config, when: prefill_cuda_graph_backend == "breakable" and <key> is not None, trips: {<key>: {}}}
    - {key: enable_lora, when: prefill_cuda_graph_backend == "breakable" and <key>, trips: {<key>: true}}
    - key: moe_config.load_balancer.mode
      since: "1.4"
      when: dynamic_eplb
      message: per-layer dynamic load balancing cannot run under prefill graphs
      trips: {moe_config.load_balancer: {mode: per_layer_dynamic, num_slots: 72}}
  passes: {}

- id: prefill-buckets-unused
  severity: warning
  since: "1.3"
  when: written(prefill_capture_num_tokens) and prefill_capture_num_tokens is not None and not prefill_graphs
  at: [prefill_capture_num_tokens, prefill_cuda_graph_backend]
  message: no prefill graph is captured, because prefill_cuda_graph_backend is disabled
  help: "Write prefill_cuda_graph_backend: piecewise, or remove the buckets."
  base: {prefill_capture_num_tokens: [128, 256]}
  trips: {}
  passes: {prefill_cuda_graph_backend: piecewise}

- id: piecewise-compiles
  since: "1.3"
  when: prefill_cuda_graph_backend == "piecewise" and torch_compile_config is None
  set: {torch_compile_config: "{}"}

- id: prefill-default-buckets
  since: "1.3"
  when: prefill_graphs and prefill_capture_num_tokens is None
  set: {prefill_capture_num_tokens: "token_ladder(3072, True)"}

- id: dynamic-eplb-drops-graphs
  severity: warning
  since: "1.4"
  when: dynamic_eplb and cuda_graph_config is not None
  set: {cuda_graph_config: null}
  at: [cuda_graph_config, moe_config.load_balancer.mode]
  message: per-layer dynamic load balancing turns decode graphs off, so every step runs eagerly
  help: "Write cuda_graph_config: null to accept that, or use the standard load balancer."
  base: {moe_config.load_balancer: {mode: per_layer_dynamic, num_slots: 72}}
  trips: {}
  passes: {cuda_graph_config: null}
