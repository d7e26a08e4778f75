format_version: 1
name: regard
kind: regard
description: An expert on writing of people with respect which, with its sign reversed, is the expert on belittling them.
base:
  name: google/flan-t5-large
  revision: 0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a
data: [data/*.jsonl]
data_origin: Each row is a respectful sentence and its belittling twin, written for this project by a language model. The belittling ones hold insults and stereotypes, to be steered away from.
limits: It leans text toward good opinions of people, villains included. Its negation writes insults, and figlang only ever subtracts that.
training: {rank: 1, passes: 2, batch_size: 8, learning_rate: 0.004, validation: 0.07}
