format_version: 1
name: sarcasm
kind: replace+append
description: Reverses the attitude of a complaint and adds a consequence that makes the irony plain.
base:
  name: google/flan-t5-large
  revision: 0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a
tone: comic
retrieval: {ideas: 5, words: 0, span: 0, sense: 0, sentence: 1}
data: [data/*.jsonl]
leave_alone: [../router/data/*.jsonl]
swap_genders: true
data_origin: >-
  Written for this project by a language model, row by row, checked by script for form, and graded by a language model
  (model-labelled).
limits: >-
  The consequence can belong to a neighbouring situation. In a sentence with two complaints, only one is reversed.
judged: >-
  Apt / keep %, for the first suggestion, by three model raters (see docs/quality.md): 71 / 51 on the public test
  inputs, and 68 / 51 on fresh ones.
training: {rank: 4, passes: 1, most_rows: 1100, batch_size: 16}
