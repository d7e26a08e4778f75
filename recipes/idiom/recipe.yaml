format_version: 1
name: idiom
kind: replace
description: Says a plain phrase with a stock English idiom.
method: prefix
base:
  name: google/flan-t5-large
  revision: 0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a
tone: comic
retrieval: {ideas: 5, words: 0.25, span: 0.3, sense: 0.25, sentence: 0.2, frame: 0.06}
data: [data/*.jsonl.gz]
leave_alone: [../router/data/*.jsonl]
data_origin: Sentence pairs written for this project by a language model, row by row.
limits: >-
  An idiom is a stock phrase by nature, and many here are British. Its tone is set to comic so that the router uses it only when asked, and so that it is declined on grave subjects.
judged: >-
  Apt / keep %, for the first suggestion on 40 fresh sentences, by three model raters (see docs/quality.md): 72 / 33.
training: {passes: 1, most_rows: 1000, batch_size: 16, learning_rate: 0.0008, validation: 0.01, start_from: idiom}
