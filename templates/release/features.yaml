{# `datasets` would guess the types from the file's start, where a list may always be empty. #}---
language: [ja]
configs:
- config_name: default
  data_files:
  - {split: questions, path: questions.jsonl}{% for split in splits %}
  - {split: {{ split.name }}, path: {{ split.path }}}{% endfor %}
dataset_info:
  features:
  - {name: id, dtype: string}
  - {name: document, dtype: string}
  - {name: case, dtype: string}
  - name: predicate
    struct:
    - {name: start, dtype: int64}
    - {name: end, dtype: int64}
    - {name: text, dtype: string}
  - {name: wording, dtype: string}
  - {name: blank, dtype: int64}
  - name: shown
    struct:
    - {name: start, dtype: int64}
    - {name: end, dtype: int64}
  - name: options
    list:
    - {name: kind, dtype: string}
    - {name: start, dtype: int64}
    - {name: end, dtype: int64}
    - {name: text, dtype: string}
    - {name: type, dtype: string}
  - {name: speaker, dtype: string}
  - {name: voters, dtype: int64}
  - {name: votes, sequence: int64}
  - {name: accepted, sequence: int64}
  - {name: status, dtype: string}
  - {name: source, dtype: string}
  - {name: strengths, sequence: {sequence: float64}}
  - {name: assisted, dtype: bool}
  - {name: suggestion, dtype: int64}
  - {name: text, dtype: string}
  - {name: split, dtype: string}
  - name: turns
    list:
    - {name: speaker, dtype: string}
    - {name: start, dtype: int64}
    - {name: end, dtype: int64}
  - {name: title_end, dtype: int64}{% if columns %}
  - name: metadata
    struct:{% for column in columns %}
    - {name: {{ column }}, dtype: string}{% endfor %}{% endif %}
---
