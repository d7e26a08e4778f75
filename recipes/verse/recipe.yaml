format_version: 1
name: verse
kind: verse
description: Chooses the last word of the next line of iambic pentameter, then writes the line.
base:
  name: google/flan-t5-large
  revision: 0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a
data: [data/*.jsonl]
data_origin: Written for this project by a language model, row by row, and checked by script for form.
training: {rank: 8, passes: 4}
