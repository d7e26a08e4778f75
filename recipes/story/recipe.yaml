format_version: 1
name: story
kind: story
description: Writes the next sentence of a story from the sentences before it and its keywords.
base:
  name: google/flan-t5-large
  revision: 0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a
data: [data/*.jsonl]
swap_genders: true
data_origin: >-
  Written for this project by a language model, row by row, and checked by script for form. So was the table of common
  sense. The rated drafts are model-labelled.
limits: >-
  A retold plot is not new, and at times does not follow from the opening. The adapter's own stories are flat, and
  many lose their thread or stall on how someone felt. Long ones wander. A forced keyword is
  sometimes tacked on.
commonsense: [commonsense.jsonl]
plots: [plots/*.jsonl.gz]
ratings: [ratings.jsonl.gz]
judged: >-
  Apt / keep %, for whole stories, by three model raters (see docs/quality.md): 73 / 62, where 39 of 40
  retold an example plot. Those that the adapter writes were rated 28 / 0.
training: {rank: 8, passes: 1, batch_size: 16, validation: 0.015}
