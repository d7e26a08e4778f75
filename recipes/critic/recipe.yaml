format_version: 1
name: critic
kind: critic
description: Predicts whether an editor would find an edit apt, and keep it.
base:
  name: google/flan-t5-large
  revision: 0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a
data: [data/*.jsonl.gz]
data_origin: >-
  Edits and lines of verse that figlang proposed for model-written sentences and titles, each rated by a language
  model (model-labelled).
limits: >-
  It learned one model's taste. It reads fourteen words before an edit and nine after it. The pooled AUC gains a
  little from differences between figures, so see each figure's own. The shipped weights were trained in several
  runs, each on part of the rows. The blend for plots comes from the run before the last, so plots have no score here.
training: {rank: 8, passes: 1, batch_size: 24, learning_rate: 0.001, validation: 0.11}
