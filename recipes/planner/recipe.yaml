format_version: 1
name: planner
kind: planner
description: Gives keywords for each line of a story or poem, from its title.
base:
  name: google/flan-t5-large
  revision: 0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a
data: [../story/data/*.jsonl, ../verse/data/*.jsonl.gz]
data_origin: Written for this project by a language model, row by row, and checked by script for form.
limits: >-
  Keywords stay near the title, but often do not add up to a plot.
training: {rank: 4, passes: 1, most_rows: 1000, batch_size: 16, validation: 0.02}
