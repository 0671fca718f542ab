- id: cgconfig-validate
  name: Check TensorRT-LLM configs
  description: Checks each changed YAML file that holds a config, and passes over the rest.
  entry: cgconfig validate --only-configs
  language: python
  types: [yaml]
  require_serial: true

- id: cgconfig-schema-drift
  name: Check that the TensorRT-LLM schemas are up to date
  entry: cgconfig gen-schema --check
  language: python
  files: (^|/)trtllm-serve-[a-z-]+\.schema\.json$|^\.pre-commit-config\.yaml$
  pass_filenames: false

- id: cgconfig-manifest-drift
  name: Check that the golden manifest is up to date
  entry: cgconfig gen-manifest --check
  language: python
  files: (^|/)llm_args_golden_manifest\.json$|^\.pre-commit-config\.yaml$
  pass_filenames: false
