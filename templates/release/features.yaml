{# `datasets` would guess the types from the file's start, where a list may always be empty. #}---
language: [ja]
configs:
- config_name: default
  data_files:
  - {split: questions, path: questions.jsonl}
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
  - name: options
    list:
    - {name: kind, dtype: string}
    - {name: start, dtype: int64}
    - {name: end, dtype: int64}
    - {name: text, dtype: string}
    - {name: type, dtype: string}
  - {name: text, dtype: string}
  - {name: split, dtype: string}
  - {name: voters, dtype: int64}
  - {name: votes, sequence: int64}
  - {name: accepted, sequence: int64}
  - {name: status, dtype: string}
  - {name: source, dtype: string}
  - {name: strengths, sequence: {sequence: float64}}
---
