format_version: 1
name: metaphor
kind: replace
description: Replaces a literal verb, adjective or noun with an image from another domain.
base:
  name: google/flan-t5-large
  revision: 0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a
tag: domain
forbidden: like
retrieval: {ideas: 5, words: 0.2, span: 0.25, sense: 0.3, sentence: 0.25, frame: 0.08}
data: [data/*.jsonl]
leave_alone: [../router/data/*.jsonl]
data_origin: >-
  Written for this project by a language model, row by row, checked by script for form, and graded by a language model
  (model-labelled). The rows of fed-back.jsonl are figlang's own edits that a language model rated worth keeping.
limits: >-
  It can shift the meaning, or put a noun where an adjective stood ("You make me feel a boat drawn up above the
  tide"). Invented metaphors are seldom apt.
judged: >-
  Apt / keep %, for the first suggestion, by three model raters (see docs/quality.md): 72 / 44 on the public test
  inputs, and 74 / 32 on fresh ones.
training: {rank: 4, passes: 1, most_rows: 1500, batch_size: 16}
