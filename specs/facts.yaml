# What a rule may know besides the config. A fact with no value and no default is unknown.
# `keys` are tried in order in the checkpoint's config.json, then in its text_config.

release: {doc: The release that judges the config.}
candidate: {doc: Whether that release is one of the 1.3 candidates.}
engine.name: {doc: "trtllm or reference."}
engine.ranks: {doc: The processes that were launched for the reference engine., default: null}
engine.max_graph_nodes: {doc: "The reference engine's cap on the nodes of graphs captured at start-up, or 0.", default: 0}
engine.max_graph_count: {doc: "Its cap on their number, or 0.", default: 0}
engine.planned_nodes: {doc: The nodes of the graphs that it captured at start-up., default: 0}
engine.planned_count: {doc: The number of those graphs., default: 0}

launch.program: {doc: "trtllm-serve or dynamo.trtllm."}
launch.flags_known: {doc: Whether the command line was shown.}
launch.flags: {doc: "The typed flags by their first spelling, with their values."}
launch.flags_unused: {doc: Whether flags were given for a file that states its own command line.}
launch.overruled: {doc: The settings that a flag and the file give different values.}
launch.role: {doc: "prefill, decode or aggregated, if stated.", default: null}
launch.routed_only: {doc: Whether a disaggregated file only says where the role runs., default: false}
launch.templated: {doc: Whether a placeholder stands for the role's whole block., default: false}
launch.inherited: {doc: The top-level keys that a disaggregated file copies into both roles., default: {}}
launch.empty_file: {doc: Whether the file holds no YAML value at all., default: false}
launch.env: {doc: The environment variables that the file states., default: {}}
launch.gpus: {doc: GPUs for each worker., needs: --gpu-count}
launch.workers: {doc: How many workers have this role., default: 1}
launch.prompt_length: {doc: "Prompt tokens of the stated workload, if any.", default: null}
launch.concurrency: {doc: "The most requests in flight in the stated workload, if any.", default: null}

gpu.sm: {doc: "Compute capability, such as 90 for an H100.", needs: --gpu}

checkpoint.model_type: {doc: The model family., needs: --model, keys: [model_type], type: str}
checkpoint.layers: {doc: Decoder layers., needs: --model, keys: [num_hidden_layers, n_layer, num_layers]}
checkpoint.kv_heads: {doc: Key-value heads., needs: --model, keys: [num_key_value_heads, num_attention_heads]}
checkpoint.vocab_size: {doc: Tokens in the vocabulary., needs: --model, keys: [vocab_size]}
checkpoint.max_positions: {doc: The longest sequence., needs: --model, keys: [max_position_embeddings, n_positions]}
checkpoint.mtp_layers:
  doc: MTP layers, if the checkpoint states any.
  needs: --model
  keys: [num_nextn_predict_layers, mtp_num_hidden_layers]
  default: null
checkpoint.experts:
  doc: Routed experts.
  needs: --model
  keys: [n_routed_experts, num_experts, num_local_experts]
checkpoint.kv_lora_rank: {doc: Set on MLA models., needs: --model, keys: [kv_lora_rank], default: null}
checkpoint.sliding_window: {doc: "The attention window, if any.", needs: --model, keys: [sliding_window], default: null}
checkpoint.uses_sliding_window:
  doc: False where the window is stated but unused.
  needs: --model
  keys: [use_sliding_window]
  type: bool
  default: true
checkpoint.rope_type:
  doc: How positions are stretched.
  needs: --model
  keys: [rope_scaling.rope_type, rope_scaling.type, rope_parameters.rope_type]
  type: str
  default: default
checkpoint.encoder_decoder:
  doc: Whether the model has an encoder and a decoder.
  needs: --model
  keys: [is_encoder_decoder]
  type: bool
  default: false
checkpoint.quantization:
  doc: "The quantization format, if any."
  needs: --model
  keys: [quantization_config.quant_algo, quantization_config.quant_method]
  type: str
  default: null

# Read with --model, when speculative_model is a folder on this machine.
drafter.block_size:
  doc: The block size that the drafter was trained for.
  needs: --model and a local speculative_model
  keys: [block_size, dflash_config.block_size]
drafter.target_layer_ids:
  doc: The target layers that the drafter reads.
  needs: --model and a local speculative_model
  keys: [target_layer_ids, dflash_config.target_layer_ids]
  type: list
