# What trtllm-serve does to the file before it validates it: aliases, shorthands, nulls and flags.

- id: revision-alias
  phase: input
  since: "1.3"
  when: written(hf_revision) and not written(revision)
  set: {revision: hf_revision}

- id: revision-alias-dropped
  severity: warning
  phase: input
  since: "1.3"
  when: written(hf_revision) and hf_revision != revision
  at: [hf_revision, revision]
  message: hf_revision is ignored, because revision is set too
  help: Keep one of the two.
  trips: {hf_revision: main, revision: v2}
  passes: {hf_revision: main}

- id: shorthand-and-field-disagree
  severity: warning
  phase: input
  when: written(<key>) and written(<field>) and <key> != <field>
  at: [<field>, <key>]
  message: <field> is {<field>}, and its shorthand <key> is {<key>}; only one can apply
  help: Keep one of the two.
  base: {cache_transceiver_config.backend: NIXL, context_servers.<field>: <one>}
  cases:
    - {key: free_gpu_memory_fraction, field: kv_cache_config.free_gpu_memory_fraction, one: "0.5", other: "0.25"}
    - {key: kv_cache_dtype, field: kv_cache_config.dtype, one: fp8, other: nvfp4, since: "1.3"}
  trips: {<key>: <other>}
  passes: {<key>: <one>}

- id: disaggregated-shorthand
  phase: input
  when: written(<key>)
  set: {<field>: <key>}
  cases:
    - {key: free_gpu_memory_fraction, field: kv_cache_config.free_gpu_memory_fraction}
    - {key: kv_cache_dtype, field: kv_cache_config.dtype}
    - {key: video_pruning_rate, field: multimodal_config.video_pruning_rate}

- id: size-limit-left-empty
  severity: warning
  phase: input
  when: <key> is None
  set: {<key>: default(<key>)}
  at: [<key>]
  message: <key> is empty, so it silently becomes {default(<key>)}
  help: Write a number. If a template made this file, its variable was not set.
  cases: [max_batch_size, {key: max_num_tokens, since: "1.3"}, max_input_len, max_beam_width]
  trips: {<key>: null}
  passes: {<key>: 1}

# Null is these keys' default, so only a blank suggests a slip.
- id: setting-left-blank
  severity: warning
  phase: input
  when: written(<key>) and left_blank(<key>)
  at: [<key>]
  message: <key> is blank, so it silently becomes <what>
  help: Write a value, or null if you mean that. If a template made this file, its variable was not set.
  trips: {with: {text: "<text>\n"}}
  passes: {with: {text: "<text> null\n"}}
  cases:
    - {key: max_seq_len, what: the model's own limit, text: "max_seq_len:"}
    - {key: max_num_tokens, what: the engine's own choice, text: "max_num_tokens:", until: "1.2"}
    - {key: kv_cache_config.max_tokens, what: whatever fits, text: "kv_cache_config:\n  max_tokens:"}
    - {key: cuda_graph_config.batch_sizes, what: a generated list, text: "cuda_graph_config:\n  batch_sizes:"}
    - key: speculative_config.max_draft_len
      what: the checkpoint's number of MTP layers
      since: "1.3"
      when: decoding_type == "MTP"
      text: "speculative_config:\n  decoding_type: MTP\n  max_draft_len:"

- id: multimodal-defaults
  phase: input
  since: "1.3"
  when: multimodal_config is None
  set: {multimodal_config: "{}"}

- id: null-section-crashes
  severity: error
  phase: input
  when: written(<key>) and <key> is None
  at: [<key>]
  message: an empty <key> crashes this release while it merges the file
  help: Remove the key.
  fix: [{remove: true}]
  candidates: false
  cases:
    - {key: lora_config, until: "1.3", candidates: true}
    - {key: attention_dp_config, until: "1.3", candidates: true}
    - {key: decoding_config, until: "1.3", candidates: true}
    - {key: speculative_config, until: "1.2"}
    - {key: sparse_attention_config, until: "1.2"}
    - {key: dwdp_config, since: "1.3", until: "1.3"}
    - {key: reorder_policy_config, since: "1.3", until: "1.3"}
  trips: {<key>: null}
  passes: {}

- id: empty-file-crashes
  severity: error
  phase: input
  until: "1.2"
  when: launch.empty_file
  at: [""]
  message: an empty file crashes this release
  help: Write {{}}, or start the server without a config.
  trips: {with: {text: "# nothing yet\n"}}
  passes: {with: {text: "{}\n"}}

- id: telemetry-setting-dropped
  severity: warning
  phase: input
  since: "1.3"
  at: [<key>]
  cases:
    - key: telemetry_config
      when: given(telemetry_config) is not None and not is_mapping(given(telemetry_config))
      message: telemetry_config is not a mapping, so it is ignored
      help: "To turn telemetry off, write telemetry_config: {{disabled: true}}."
      trips: {telemetry_config: false}
    - key: telemetry_config.usage_context
      when: written(<key>)
      message: trtllm-serve discards usage_context
      help: Remove the key.
      trips: {<key>: cli_eval}
  passes: {telemetry_config.disabled: true}

- id: build-config-dropped
  severity: warning
  phase: input
  until: "1.2"
  when: len(build_config) > 0
  at: [build_config]
  message: the PyTorch backend discards build_config
  help: Set size limits such as max_batch_size at the top level.
  trips: {build_config.max_batch_size: 8}
  passes: {max_batch_size: 8}

- id: flag-and-file-disagree
  severity: warning
  phase: input
  each: launch.overruled
  at: ["{item.path}"]
  message: "{item.flag} gives {item.from_flag} and the file gives {item.from_file}; the {item.winner} wins"
  help: Keep one of the two, or make them agree.
  base: {tensor_parallel_size: 2}
  trips: {with: {args: [--tp_size, "8"]}}
  passes: {with: {args: [--tp_size, "2"]}}

- id: flags-not-applied
  severity: note
  when: launch.flags_unused
  message: this file says how its workers start, so the flags after -- were not applied
  help: Put those settings in the file.
  base: {context_servers.urls: ["node1:8001"]}
  trips: {with: {args: [--tp_size, "2"]}}
  passes: {}

- id: cluster-size-flag-dropped
  severity: warning
  phase: input
  since: "1.3"
  when: '"--moe_cluster_parallel_size" in launch.flags'
  at: [moe_cluster_parallel_size]
  message: the cluster size flag is discarded, and takes the file's moe_cluster_parallel_size with it
  help: Drop the flag.
  trips: {with: {args: [--cluster_size, "2"]}}
  passes: {with: {args: []}}

- id: sleep-mode-defaults
  phase: input
  when: sleep_config is None and "--enable_sleep_mode" in launch.flags
  set: {sleep_config: "{}"}

- id: cluster-needs-server-role
  severity: error
  when: launch.flags_known and "--server_role" not in launch.flags and launch.program == "trtllm-serve"
  at: [disagg_cluster]
  help: Pass --server_role CONTEXT or --server_role GENERATION.
  cases:
    - when: disagg_cluster is not None
      message: a worker that joins a cluster needs --server_role
      trips: {disagg_cluster.cluster_uri: "etcd://etcd:2379", with: {args: []}}
    - when: '"--metadata_server_config_file" in launch.flags'
      message: --metadata_server_config_file needs --server_role
      trips: {with: {args: [--metadata_server_config_file, etcd.yaml]}}
  passes: &worker-with-role
    disagg_cluster.cluster_uri: "etcd://etcd:2379"
    cache_transceiver_config.backend: NIXL
    with: {args: [--server_role, CONTEXT]}

- id: cluster-may-lack-server-role
  severity: warning
  when: disagg_cluster is not None and not launch.flags_known
  at: [disagg_cluster]
  message: a worker that joins a cluster starts only with --server_role
  help: Show the flags after --, as in -- --server_role CONTEXT.
  base: {disagg_cluster.cluster_uri: "etcd://etcd:2379"}
  trips: {}
  passes: *worker-with-role

- id: grpc-conflict
  severity: error
  when: '"--grpc" in launch.flags'
  at: [<key>]
  message: --grpc cannot be combined with <key>
  help: Drop one of the two.
  base: {with: {args: [--grpc]}}
  cases:
    - key: num_serve_frontends
      when: num_serve_frontends > 1 and get(launch.flags, "--grpc-protocol") != "openengine"
      message: --grpc serves from one frontend, and num_serve_frontends is {num_serve_frontends}
      help: Use one frontend, or pass --grpc-protocol openengine.
      trips: {num_serve_frontends: 2}
    - {key: allow_request_chat_template, when: <key> == True, trips: {<key>: true}}
    - {key: disagg_cluster, when: <key> is not None, trips: {<key>: {cluster_uri: "etcd://etcd:2379"}}}
    - {key: --server_role, when: '"<key>" in launch.flags', at: [""], trips: {with: {args: [--grpc, <key>, CONTEXT]}}}
    - {key: --enable_sleep_mode, when: '"<key>" in launch.flags', at: [""], trips: {with: {args: [--grpc, <key>]}}}
  passes: {}

- id: set-with-visual-generation
  severity: error
  since: "1.4"
  when: '"--set" in launch.flags and ("--enable_visual_gen" in launch.flags or "--visual_gen_args" in launch.flags)'
  at: [""]
  message: --set cannot be used for visual generation
  help: Move the setting into the file.
  trips: {with: {args: [--set, max_seq_len=512, --enable_visual_gen]}}
  passes: {with: {args: [--set, max_seq_len=512]}}
