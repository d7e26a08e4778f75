format_version: 1
name: imagery
kind: replace
description: Turns a flat phrase into concrete sensory detail, or an abstraction into a symbol.
base:
  name: google/flan-t5-large
  revision: 0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a
tag: sense
forbidden: like
retrieval: {ideas: 4, words: 0.15, span: 0.25, sense: 0.2, sentence: 0.4, frame: 0.1}
data: [data/*.jsonl]
leave_alone: [../router/data/*.jsonl]
data_origin: >-
  Written for this project by a language model, row by row, checked by script for form, and graded by a language model
  (model-labelled). The rows of fed-back.jsonl are figlang's own edits that a language model rated worth keeping.
limits: >-
  It often only puts two adjectives before a noun, which is apt but flat. It can borrow the details of another
  subject, or add some that the story contradicts.
judged: >-
  Apt / keep %, for the first suggestion, by three model raters (see docs/quality.md): 79 / 57 on the short test
  inputs, and 76 / 39 on fresh ones.
training: {rank: 4, passes: 1, most_rows: 400, batch_size: 16, learning_rate: 0.0007, validation: 0.015, start_from: imagery}
