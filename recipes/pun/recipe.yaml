format_version: 1
name: pun
kind: compose
description: Writes a sentence in which one word has two meanings, or recalls a word that sounds like it.
base:
  name: google/flan-t5-large
  revision: 0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a
tone: comic
wordplay: true
retrieval: {ideas: 1, words: 0, span: 0, sense: 0, sentence: 1}
data: [data/*.jsonl]
leave_alone: [../router/data/*.jsonl]
swap_genders: true
data_origin: >-
  Written for this project by a language model, row by row, checked by script for form, and graded by a language model
  (model-labelled).
limits: >-
  A good pun is nearly always a shipped example, and some of those turn on well-known word pairs. On a pair that no
  example has, the sentence seldom supports both meanings.
judged: >-
  Apt / keep %, for the first suggestion, by three model raters (see docs/quality.md): 71 / 46 on the public word
  pairs, and 98 / 63 on fresh topics.
training: {rank: 4, passes: 1, most_rows: 1300, batch_size: 16}
