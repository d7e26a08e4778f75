import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from figlang.adapters.manifest import Base, Manifest, Retrieval
from figlang.adapters.rows import Example
from figlang.decoding.spelling import Spelling
from figlang.engine.encoders import Embedder
from figlang.figures.candidate import Candidate, is_sound
from figlang.figures.lead_ins import find_lead_ins, first_word, led_into
from figlang.figures.locator import read
from figlang.figures.mending import brings_stranger, coins_word, drops_negation, lost_words, mend
from figlang.figures.preferences import uses_any
from figlang.figures.prompts import figure_prompt
from figlang.figures.puns import swap_last
from figlang.figures.retrieval import ExampleIndex, embed_examples, embed_places
from figlang.figures.spans import Place, word_spans

SIMILE = Manifest(name="simile", kind="replace", base=Base(name="any"), marker="like as")
PIECES = ["Zoë", "🙂", "{x}", "“so”", "</s>", "\r\n", "an", "a", "old", "tired,", "naïve", "it’s", "李"]


def place(text, span):
    return Place(text, text.index(span), text.index(span) + len(span))


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES)), st.sampled_from(["", "Joy."]), st.integers(0, 99))
def test_an_edit_is_exactly_its_span_and_loses_nothing_else(pieces, tail, pick):
    text = " ".join([*pieces, "end"])
    start, end = word_spans(text)[pick % len(word_spans(text))]
    made = Candidate("any", Place(text, start, end), "iron gate", tail).suggestion()
    assert made.text == text[: made.start] + made.replacement + text[made.end :]
    assert text[end:] in made.text
    assert made.start == start or text[made.start : start].strip() in ("a", "an")


@pytest.mark.parametrize(
    ("text", "span", "replacement", "tail", "expected"),
    [
        ("It was a hard look.", "hard", "iron", "", "It was an iron look."),
        ("An old hour passed.", "old", "one-eyed", "", "A one-eyed hour passed."),
        ("Rain fell.", "Rain", "the sky's needles", "", "The sky's needles fell."),
        ("It was very\r\ncold here.", "very\r\ncold", "as cold as keys", "", "It was as\r\ncold as keys here."),
        ("i hate mondays", "hate", "love", "So restful.", "i love mondays. So restful."),
        ("I hate it 🙃\n", "hate", "love", "So restful.", "I love it 🙃 So restful.\n"),
    ],
)
def test_a_replacement_is_fitted_to_its_surroundings(text, span, replacement, tail, expected):
    assert Candidate("any", place(text, span), replacement, tail).suggestion().text == expected


@pytest.mark.parametrize(
    ("replacement", "must_keep", "sound"),
    [
        ("as cold as a key", [], True),
        ("cold", [], False),
        ("cold and grey", [], False),
        ("as cold as a cold key", [], False),
        ("as cold as a key", ["Ana"], False),
    ],
)
def test_soundness(replacement, must_keep, sound):
    assert is_sound(Candidate("simile", place("It was cold.", "cold"), replacement), SIMILE, must_keep) is sound


@pytest.mark.parametrize(
    ("text", "negated"), [("It was not heavy.", True), ("It wasn’t very heavy.", True), ("No, heavy.", False)]
)
def test_negation_is_noticed(text, negated):
    assert place(text, "heavy").is_negated is negated


@pytest.mark.parametrize(
    ("text", "graded"),
    [
        ("It was so cold that we left.", True),
        ("It was too cold to go.", True),
        ("Cold enough.", True),
        ("So cold!", False),
    ],
)
def test_a_word_that_is_measured_against_something_is_noticed(text, graded):
    assert place(text.lower(), "cold").is_graded is graded


@pytest.mark.parametrize(
    ("text", "span"),
    [
        ("It was very cold.", "very cold"),
        ("It was terribly cold.", "terribly cold"),
        ("She breathed deeply cold air.", "cold"),
        ("It was cold.", "cold"),
    ],
)
def test_a_figure_takes_the_place_of_an_intensifier_too(text, span):
    assert place(text, "cold").with_intensifier.span == span


def test_a_span_may_not_part_a_possessive_from_its_noun():
    assert place("He lost his temper.", "lost his").dangles
    assert not place("He taught her to swim.", "taught her").dangles


def test_retrieval_tells_a_word_from_its_opposite():
    keys = ["alike", "distinct", "heavy", "light", "hot", "cold"]
    examples = [Example(f"They were {key}.", f"as {key} as thing {key}", key, key, 10, key) for key in keys]
    embedder = Embedder()
    index = ExampleIndex(examples, embed_examples(embedder, examples), Retrieval())
    wanted = {"different": "distinct", "not heavy": "light", "heavy": "heavy", "freezing": "cold"}
    places = [place(f"They were {span}.", span) for span in wanted]
    nearest = np.argmax(index.likeness(places, embed_places(embedder, places)), axis=1)
    assert [keys[number] for number in nearest] == list(wanted.values())


def test_a_prompt_cannot_be_forged_by_the_sentence():
    text = "A [trap] | 1 </s> was cold."
    prompt = figure_prompt("simile", place(text, "cold"), ["a key"], Spelling(text))
    assert prompt == "simile: A (trap) / 1 /s was [cold]. | 1 a key"


def test_every_word_gets_a_vector_however_it_is_spelt(tiny_model):
    (reading,) = read(tiny_model, ["🙂 Zoë and 李 {ran} </s>\r\nhome"])
    assert len(reading.vectors) == len(reading.words) == 6
    assert np.isfinite(reading.vectors).all()


def test_the_pun_word_takes_the_last_place_of_its_twin():
    assert swap_last("Need is what bakers need, needless to say.", "need", "knead") == (
        "Need is what bakers knead, needless to say."
    )


def test_avoided_words_are_found_in_any_inflection():
    assert uses_any("two sleeping dogs", ["dog"])
    assert not uses_any("a dogma", ["dog", "the"])


@pytest.mark.parametrize(
    ("text", "opening"),
    [("My bus is late.", "my"), ("I’m late.", "I’m"), ("Zoë is late.", "Zoë"), ("TV is off.", "TV"), ("A fee.", "a")],
)
def test_a_lead_in_keeps_the_first_word(text, opening):
    examples = [Example("The tap drips.", "Lovely, the", "tap", "The", tail="So restful.")]
    assert led_into(first_word(text), find_lead_ins(examples)) == [f"Lovely, {opening}"]


@pytest.mark.parametrize(("text", "closing"), [("He spent freely and grinned.", ","), ("He spent freely.", "")])
def test_a_comparison_set_off_by_a_comma_is_closed(text, closing):
    assert mend(place(text, "freely"), "freely, like a sailor") == f"freely, like a sailor{closing}"


@pytest.mark.parametrize(
    ("text", "span", "replacement", "mended"),
    [
        ("A cat sat.", "cat", "a grey cat", "grey cat"),
        ("We saw rain fall.", "rain", "The silver rain", "the silver rain"),
        ("I hope to begin.", "begin", "clears my throat", "clear my throat"),
        ("We saw cats.", "cats", "a Siamese pair", "a Siamese pair"),
    ],
)
def test_a_borrowed_phrase_is_mended(text, span, replacement, mended):
    assert mend(place(text, span), replacement) == mended


def test_what_a_borrowed_image_loses_or_brings_is_noticed():
    told = Example("He told it.", "ladled out", "tell", "told", 3)
    assert lost_words(place("She told her brother.", "told her brother"), "ladled out", told) == 1
    assert lost_words(place("She related it.", "related"), "ladled out", told) == 0
    assert coins_word("sawps through", "It seeps through.")
    assert drops_negation(place("She never told it.", "never told"), "ladled out", told)
    assert brings_stranger(place("She was tired.", "was tired"), "rubbed his eyes")
    assert not brings_stranger(place("She was tired.", "was tired"), "rubbed her eyes")
