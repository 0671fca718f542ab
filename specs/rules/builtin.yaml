# Findings that come from reading a file and matching it with the field table, rather than from a condition.

- id: invalid-yaml
  severity: error
  builtin: true
  message: The engine's loader cannot read the file
  trips: {with: {text: "max_batch_size: [8\n"}}
  passes: {with: {text: "max_batch_size: 8\n"}}

- id: input-too-large
  severity: error
  builtin: true
  message: The file is past one of cgconfig's limits of size, nesting or alias expansion
  trips: {with: {text: "model_kwargs: {a: [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]]}\n"}}
  passes: {with: {text: "model_kwargs: {a: [[]]}\n"}}

- id: duplicate-key
  severity: warning
  builtin: true
  message: A key is written twice, and the loader silently keeps the last value
  trips: {with: {text: "max_seq_len: 8\nmax_seq_len: 16\n"}}
  passes: {with: {text: "max_seq_len: 16\n"}}

- id: unknown-key
  severity: error
  builtin: true
  message: The release has no such key in this section
  trips: {cuda_graph_config.enable_paddng: true}
  passes: {cuda_graph_config.enable_padding: true}

- id: retired-key
  severity: error
  builtin: true
  message: An older release took this key, and it has since been renamed, moved or removed
  trips: {kv_cache_dtype: fp8}
  passes: {kv_cache_config.dtype: fp8}

- id: missing-key
  severity: error
  builtin: true
  message: A section lacks a key that has no default
  trips: {speculative_config.max_draft_len: 3}
  passes: {speculative_config: {decoding_type: MTP, max_draft_len: 3}}

- id: invalid-value
  severity: error
  builtin: true
  message: A value has the wrong type, is out of range, or is not one of the choices
  trips: {max_batch_size: eight}
  passes: {max_batch_size: "8"}

- id: retired-value
  severity: error
  builtin: true
  message: An older release took this value
  trips: {moe_config.backend: WIDEEP}
  passes: {moe_config.backend: CUTEDSL}

- id: invalid-flag
  severity: error
  builtin: true
  message: The launcher refuses a flag or its value
  trips: {with: {args: [--max_bach_size, "8"]}}
  passes: {with: {args: [--max_batch_size, "8"]}}

- id: invalid-recipe
  severity: error
  builtin: true
  message: A recipe misspells a key on the way to a config, or its variants cannot be expanded
  base: {base: {engine: trtllm, roles.agg.args: {}}, zip_override_sizes.roles.agg.args.max_batch_size: [4, 8]}
  trips: {zip_override_sizes.roles.agg.args.max_seq_len: [512, 1024, 2048]}
  passes: {zip_override_sizes.roles.agg.args.max_seq_len: [512, 1024]}

- id: no-config
  severity: error
  builtin: true
  message: The source holds no TensorRT-LLM config, so nothing was checked
  trips: {apiVersion: v1, kind: Service}
  passes: {max_seq_len: 4096}

- id: not-checked
  severity: note
  builtin: true
  message: An error could not be ruled out, because a fact or a placeholder's value is unknown
  trips: {max_seq_len: "${LENGTH}"}
  passes: {max_seq_len: 4096}

- id: unused-suppression
  severity: warning
  builtin: true
  message: An ignore comment silences nothing
  trips: {with: {text: "max_seq_len: 4096  # cgconfig: ignore[unknown-key]\n"}}
  passes: {with: {text: "max_sequence: 4096  # cgconfig: ignore[unknown-key]\n"}}
