# The TensorRT-LLM releases, oldest first. A new one starts with every field and rule of the one before it.

- name: "1.2"
  read_from: 1.2.1
  flags_beat_file: false

- name: "1.3"
  read_from: 1.3.0
  flags_beat_file: true
  # Its candidates were a long slide from 1.2, so they accept whatever either release does.
  candidates: {flags_beat_file_from: 18}

- name: "1.4"
  read_from: 1.4.0rc4 with PR 21887
  flags_beat_file: true
