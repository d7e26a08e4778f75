format_version: 1
name: simile
kind: replace
description: Turns a property into a comparison with "like" or "as".
base:
  name: google/flan-t5-large
  revision: 0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a
marker: like as
retrieval: {ideas: 5, words: 0.3, span: 0.3, sense: 0.25, sentence: 0.15, frame: 0.04}
data: [data/*.jsonl]
leave_alone: [../router/data/*.jsonl]
data_origin: >-
  Written for this project by a language model, row by row, checked by script for form, and graded by a language model
  (model-labelled).
limits: >-
  It mostly reuses a shipped vehicle, and those that it invents are seldom apt. It often finds nothing where the word
  is measured against something ("so heavy that", "tighter than"). The comparison goes straight after its word, and can
  part it from its complement ("numb, like a lip at the dentist's, with grief").
judged: >-
  Apt / keep %, for the first suggestion, by three model raters (see docs/quality.md): 81 / 51 on the public test
  inputs, and 87 / 55 on fresh ones.
training: {rank: 4, passes: 1, most_rows: 1200, batch_size: 16}
