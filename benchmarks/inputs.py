"""The sentences that the benchmarks time."""

SENTENCES = (
    "The harbour was quiet by the time we had tied up the boat.",
    "Marta walked slowly up the hill to her mother's house.",
    "I am so tired of waiting for the plumber.",
    "The soup was thin, and nobody at the table said a word about it.",
    "His answer was cold.",
)
