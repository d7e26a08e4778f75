format_version: 1
name: mood
kind: mood
description: An expert on positive moods which, with its sign reversed, is the expert on negative ones.
base:
  name: google/flan-t5-large
  revision: 0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a
data: [data/*.jsonl]
data_origin: Each row is a positive sentence and its negative twin, written for this project by a language model.
limits: It knows only positive from negative, and it learnt that from a few short, plain sentences.
training: {rank: 2, passes: 3, batch_size: 8, learning_rate: 0.003, validation: 0.1}
