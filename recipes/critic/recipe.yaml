format_version: 1
name: critic
kind: critic
description: Predicts how an editor would rate an edit, from 1 to 5.
base:
  name: google/flan-t5-large
  revision: 0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a
data: [data/*.jsonl.gz]
data_origin: Edits that figlang proposed for model-written sentences, about a quarter of them from adapters on flan-t5-small, each rated by a language model (model-labelled).
limits: >-
  It learned one model's taste, on five figures. It reads only ten words before an edit and six after it.
training: {rank: 8, passes: 1, batch_size: 24, learning_rate: 0.001, validation: 0.11}
