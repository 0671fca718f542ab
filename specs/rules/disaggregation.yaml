# The KV transfer, the router's file, and what the two roles must agree on.

- id: bounce-buffer-has-no-size
  severity: error
  phase: sections
  when: cache_transceiver_config.kv_cache_bounce_size_mb == 0 and <key>
  at: [<key>, cache_transceiver_config.kv_cache_bounce_size_mb]
  message: <key> is set, and the bounce buffer has no size
  help: Set kv_cache_bounce_size_mb, or remove the key.
  cases:
    - {key: cache_transceiver_config.agent_bounce_params, since: "1.4", base: {<key>: {copy_stream_count: 2}}}
    - {key: cache_transceiver_config.agent_bounce_buffer_enable, since: "1.3", until: "1.3", base: {<key>: true}}
  trips: {}
  passes: {cache_transceiver_config.kv_cache_bounce_size_mb: 512}

- id: bounce-buffer-is-off
  severity: error
  phase: sections
  since: "1.3"
  until: "1.3"
  when: cache_transceiver_config.agent_bounce_params and not cache_transceiver_config.agent_bounce_buffer_enable
  at: [cache_transceiver_config.agent_bounce_params, cache_transceiver_config.agent_bounce_buffer_enable]
  message: agent_bounce_params is set, and the bounce buffer is off
  help: Turn agent_bounce_buffer_enable on, or remove the parameters.
  base: {cache_transceiver_config: {kv_cache_bounce_size_mb: 512, agent_bounce_params: {copy_stream_count: 2}}}
  trips: {}
  passes: {cache_transceiver_config.agent_bounce_buffer_enable: true}

- id: python-transceiver-needs-nixl
  severity: error
  stage: startup
  since: "1.3"
  when: backend_is_not_nixl and cache_transceiver_config.transceiver_runtime == "PYTHON"
  at: [cache_transceiver_config.backend, cache_transceiver_config.transceiver_runtime]
  message: the Python transceiver cannot use {cache_transceiver_config.backend}, and does not fall back
  help: &nixl >-
    Write backend: NIXL. To keep {cache_transceiver_config.backend}, write both transceiver_runtime: CPP
    and kv_cache_config.use_kv_cache_manager_v2: false.
  trips: {cache_transceiver_config.backend: UCX}
  passes: {cache_transceiver_config.backend: NIXL}

- id: transceiver-may-need-nixl
  severity: warning
  stage: startup
  when: backend_is_not_nixl and cache_transceiver_config.transceiver_runtime == "auto"
  at: [cache_transceiver_config.backend]
  help: *nixl
  base: {cache_transceiver_config.transceiver_runtime: auto}
  cases:
    - since: "1.3"
      until: "1.3"
      message: "{cache_transceiver_config.backend} fails on models that prefer the Python transceiver, such as Llama 4"
    - since: "1.4"
      when: kv_cache_config.use_kv_cache_manager_v2 != False
      message: "{cache_transceiver_config.backend} falls back to the C++ transceiver, which the V2 cache manager refuses"
  trips: {cache_transceiver_config.backend: UCX}
  passes: {cache_transceiver_config.backend: NIXL}

- id: cpp-transceiver-needs-v1-manager
  severity: error
  stage: startup
  since: "1.3"
  when: >-
    transceiver and cache_transceiver_config.transceiver_runtime in ("CPP", None)
    and kv_cache_config.use_kv_cache_manager_v2 == True
  at: [cache_transceiver_config.transceiver_runtime, kv_cache_config.use_kv_cache_manager_v2]
  message: the V2 cache manager refuses the C++ transceiver
  help: "Write kv_cache_config.use_kv_cache_manager_v2: false, or use NIXL without transceiver_runtime."
  base: {cache_transceiver_config: {backend: UCX, transceiver_runtime: CPP}}
  trips: {}
  passes: {kv_cache_config.use_kv_cache_manager_v2: false}

- id: transfer-needs-timeout
  severity: warning
  stage: startup
  since: "1.3"
  when: >-
    transceiver and cache_transceiver_config.transceiver_runtime == "PYTHON"
    and cache_transceiver_config.kv_transfer_timeout_ms is None
  at: [cache_transceiver_config.kv_transfer_timeout_ms]
  message: the Python transceiver is documented to need a timeout
  help: Write a number, or remove the key for one minute.
  base: &nixl-backend {cache_transceiver_config.backend: NIXL}
  trips: {cache_transceiver_config.kv_transfer_timeout_ms: null}
  passes: {}

- id: pipelined-transfer-requirements
  severity: warning
  stage: startup
  since: "1.3"
  when: >-
    cache_transceiver_config.enable_pipelined_transfer and (
    backend_is_not_nixl or cache_transceiver_config.transceiver_runtime in ("CPP", None)
    or (not enable_chunked_prefill and launch.role != "decode")
    or pipeline_parallel_size > 1 or context_parallel_size > 1 or max_beam_width > 1)
  at: [cache_transceiver_config.enable_pipelined_transfer]
  message: pipelined transfer is documented to need Python NIXL, chunked prefill, one beam, and no pipeline or context parallelism
  help: Meet those, or turn it off.
  base: {cache_transceiver_config: {backend: NIXL, enable_pipelined_transfer: true}}
  trips: {}
  passes: {enable_chunked_prefill: true}

- id: transfer-buffer-not-whole-blocks
  severity: error
  stage: startup
  until: "1.2"
  when: transceiver and cache_transceiver_config.max_tokens_in_buffer % kv_cache_config.tokens_per_block > 0
  at: [cache_transceiver_config.max_tokens_in_buffer, kv_cache_config.tokens_per_block]
  message: >-
    a buffer of {cache_transceiver_config.max_tokens_in_buffer} tokens is not a whole number of
    {kv_cache_config.tokens_per_block}-token blocks
  help: >-
    Write {divide_up(cache_transceiver_config.max_tokens_in_buffer, kv_cache_config.tokens_per_block)
    * kv_cache_config.tokens_per_block}.
  base: *nixl-backend
  trips: {cache_transceiver_config.max_tokens_in_buffer: 5000}
  passes: {cache_transceiver_config.max_tokens_in_buffer: 5024}

- id: role-needs-transceiver
  severity: error
  stage: serving
  when: launch.role in ("prefill", "decode") and not launch.routed_only and not transceiver
  at: [cache_transceiver_config.backend]
  message: a {launch.role} worker without a transceiver backend starts, then fails or hangs on its first request
  help: "Write cache_transceiver_config: {{backend: DEFAULT}}."
  trips: {context_servers.max_batch_size: 4}
  passes: {context_servers.urls: ["localhost:8001"]}

- id: transceiver-has-no-backend
  severity: warning
  stage: serving
  when: cache_transceiver_config is not None and not transceiver and launch.role is None
  at: [cache_transceiver_config.backend]
  message: without a backend this section does nothing, and a prefill or decode worker fails on its first request
  help: "Write backend: DEFAULT, or remove the section."
  base: {cache_transceiver_config.max_tokens_in_buffer: 8192}
  trips: {}
  passes: *nixl-backend

- id: roles-differ-in-block-size
  severity: error
  stage: serving
  about: pair
  when: prefill.kv_cache_config.tokens_per_block != decode.kv_cache_config.tokens_per_block
  at: [decode.kv_cache_config.tokens_per_block, prefill.kv_cache_config.tokens_per_block]
  message: >-
    prefill has blocks of {prefill.kv_cache_config.tokens_per_block} tokens and decode of
    {decode.kv_cache_config.tokens_per_block}, so every KV transfer fails
  help: Give both roles the same tokens_per_block.
  base: &pair {context_servers: *nixl-backend, generation_servers: *nixl-backend}
  trips: {generation_servers.kv_cache_config.tokens_per_block: 64}
  passes: {generation_servers.kv_cache_config.tokens_per_block: 32}

- id: roles-differ-in-kv-dtype
  severity: warning
  stage: serving
  about: pair
  when: prefill.kv_cache_config.dtype != decode.kv_cache_config.dtype
  at: [decode.kv_cache_config.dtype, prefill.kv_cache_config.dtype]
  message: prefill's cache is {prefill.kv_cache_config.dtype} and decode's is {decode.kv_cache_config.dtype}
  help: Give both roles the same dtype. A transfer between different ones fails.
  base: *pair
  trips: {generation_servers.kv_cache_config.dtype: fp8}
  passes: {}

- id: role-overrides-top-level
  severity: error
  about: router
  each: differing_keys(launch.inherited, given(<key>))
  at: ["<key>.{item}", "{item}"]
  message: "{item} differs between the top level and <key>, which cannot override it"
  help: Write it in each role and not at the top level. Sections are compared whole, never merged.
  base: {cache_transceiver_config.backend: NIXL, max_batch_size: 8}
  cases: &roles [context_servers, generation_servers]
  trips: {<key>.max_batch_size: 16}
  passes: {<key>.max_batch_size: 8}

- id: bounded-replay-in-one-role
  severity: error
  about: router
  since: "1.4"
  when: <key>.bounded_replay_on_generation and not written(bounded_replay_on_generation)
  at: [<key>.bounded_replay_on_generation]
  message: the top level's default of false is copied into <key>, and clashes with this
  help: Move the key to the top level.
  base: {cache_transceiver_config.backend: NIXL}
  cases: *roles
  trips: {<key>.bounded_replay_on_generation: true}
  passes: {bounded_replay_on_generation: true}

- id: url-count
  severity: error
  about: router
  when: <key>.urls is not None and len(<key>.urls) != <key>.num_instances and disagg_cluster is None
  at: [<key>.urls, <key>.num_instances]
  message: <key> has {count(len(<key>.urls), "url")} for {count(<key>.num_instances, "instance")}
  help: Give one url for each instance.
  base: {<key>.urls: ["node1:8001", "node2:8001"]}
  cases: *roles
  trips: {}
  passes: {<key>.num_instances: 2}

- id: url-repeated
  severity: warning
  about: router
  when: repeats(<key>.urls) and disagg_cluster is None
  at: [<key>.urls]
  message: <key> lists {names(repeats(<key>.urls))} twice, which an MPI launch refuses
  help: Give each instance its own address.
  base: {<key>.num_instances: 2}
  cases: *roles
  trips: {<key>.urls: ["node1:8001", "node1:8001"]}
  passes: {<key>.urls: ["node1:8001", "node1:8002"]}

- id: auth-keys-differ
  severity: error
  about: router
  since: "1.3"
  when: <key> is not None and <other> is not None and <key> != <other>
  at: [<key>, <other>]
  message: the router and the roles must share one internal_request_auth_key
  help: Write it once, at the top level.
  cases:
    - {key: context_servers.internal_request_auth_key, other: internal_request_auth_key}
    - {key: generation_servers.internal_request_auth_key, other: internal_request_auth_key}
    - {key: generation_servers.internal_request_auth_key, other: context_servers.internal_request_auth_key}
  trips: {<key>: first, <other>: second}
  passes: {<key>: first, <other>: first}

- id: port-zero-with-fleet
  severity: error
  about: router
  since: "1.4"
  when: port == 0 and (num_workers > 1 or disagg_coordinator_url)
  at: [port, num_workers, disagg_coordinator_url]
  message: several routers cannot share a port that the system picks
  help: Choose a port.
  base: {port: 0, with: {kind: disagg}}
  trips: {num_workers: 2}
  passes: {}

- id: minimal-instances-null
  severity: error
  about: router
  since: "1.4"
  when: written(disagg_cluster.minimal_instances) and disagg_cluster.minimal_instances is None
  at: [disagg_cluster.minimal_instances]
  message: an empty minimal_instances crashes the router's parser
  help: Remove the key.
  fix: [{remove: true}]
  base: {disagg_cluster.cluster_uri: "etcd://etcd:2379", with: {kind: disagg}}
  trips: {disagg_cluster.minimal_instances: null}
  passes: {}

- id: affinity-needs-auth-key
  severity: error
  about: router
  since: "1.4"
  when: >-
    conversation_affinity_header_for_subagents and internal_request_auth_key is None
    and context_servers.internal_request_auth_key is None and generation_servers.internal_request_auth_key is None
  at: [conversation_affinity_header_for_subagents]
  message: the affinity header needs an internal_request_auth_key
  help: Set internal_request_auth_key at the top level.
  base: &affinity {conversation_affinity_header_for_subagents: X-Parent, context_servers.router.type: conversation}
  trips: {}
  passes: {internal_request_auth_key: shared}

- id: affinity-needs-conversation-router
  severity: warning
  about: router
  since: "1.3"
  when: >-
    conversation_affinity_header_for_subagents and (context_servers.router.type != "conversation"
    or (subagent_affinity_scope == "both" and generation_servers.router.type != "conversation"))
  at: [conversation_affinity_header_for_subagents, context_servers.router.type, subagent_affinity_scope]
  message: only a conversation router follows the affinity header
  help: "Write router: {{type: conversation}} in each role of the scope."
  base: *affinity
  trips: {internal_request_auth_key: shared, subagent_affinity_scope: both}
  passes: {internal_request_auth_key: shared}

- id: pipelined-transfer-needs-generation-first
  severity: warning
  stage: startup
  about: router
  since: "1.3"
  when: <key>.enable_pipelined_transfer and schedule_style != "generation_first"
  at: [<key>.enable_pipelined_transfer, schedule_style]
  message: pipelined transfer is documented to need generation_first scheduling
  help: "Write schedule_style: generation_first."
  base: {<key>: {backend: NIXL, enable_pipelined_transfer: true}, with: {kind: disagg}}
  cases: [cache_transceiver_config, context_servers.cache_transceiver_config]
  trips: {}
  passes: {schedule_style: generation_first}
