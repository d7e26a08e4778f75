format_version: 1
name: verse
kind: verse
description: Writes the next line of a poem toward the phrase on which it is to end, or fills a gap in a line.
base:
  name: google/flan-t5-large
  revision: 0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a
data: [data/*.jsonl.gz]
swap_genders: true
data_origin: >-
  Written for this project by a language model, row by row, and checked by script for form. So were the stand-ins of
  each line. The examples now number 4,878 poems; the weights were trained on the earlier rows.
limits: >-
  A reworked line keeps most of its example's words, and its new ones are mostly that line's listed stand-ins. The
  words that the adapter proposes itself often spoil a line. Composed lines scan and rhyme, but seldom make sense.
judged: >-
  Apt / keep %, for the first quatrains of 40 sonnets, by three model raters (see docs/quality.md): 100 / 88, where
  every line reworks an example. Composed quatrains were rated 0 / 0.
training: {rank: 8, passes: 1, most_rows: 380, batch_size: 16, learning_rate: 0.0006, validation: 0.004, seed: 1, start_from: verse}
