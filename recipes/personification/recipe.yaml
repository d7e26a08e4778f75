format_version: 1
name: personification
kind: replace
description: Has a thing, a place or the weather act as a person would.
method: lora
base:
  name: google/flan-t5-large
  revision: 0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a
tone: plain
retrieval: {ideas: 5, words: 0.25, span: 0.3, sense: 0.25, sentence: 0.2, frame: 0.06}
data: [data/*.jsonl.gz]
leave_alone: [../router/data/*.jsonl]
data_origin: Sentence pairs written for this project by a language model, row by row.
limits: >-
  It reuses a shipped phrase, and does not check that the subject is a thing. Where it is a person, the result is
  usually wrong ("The surgeon munched the tumour out").
judged: >-
  Apt / keep %, for the first suggestion on 40 fresh sentences, by three model raters (see docs/quality.md): 83 / 58.
training: {passes: 1, most_rows: 1000, batch_size: 16, validation: 0.03, start_from: reuse}
