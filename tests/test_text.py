import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from figlang.text.checks import sentence_problem, title_problem
from figlang.text.draft import prose_sentences
from figlang.text.protected import protected_spans
from figlang.text.sentences import split_sentences


def parts(text, spans):
    return [text[start:end] for start, end in spans]


def prose(draft):
    return [sentence.text for sentence in prose_sentences(draft)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mr. J. A. Smith paid $3.50 at 5 p.m.", "The shop\r\nwas shut."],
        ['"Who is it?" Tom asked.', '"Me!" she said.', '"Go away."', "He went."],
        ["Well... maybe not.", "See No. 5, e.g. St. Paul.", "So did I.", "Nobody came"],
        ["i went home.", "it was cold.[^1]", "*Very cold.*", "“But I—”", "She left."],
    ],
)
def test_sentence_boundaries(sentences):
    text = " ".join(sentences)
    assert parts(text, split_sentences(text)) == sentences


@pytest.mark.parametrize(
    "text",
    [
        *("Zoë met a naïve señor", "Run!", "ngl this fit lowkey slaps fr 🔥", "Twas brillig, and the slithy toves"),
        *("Thou art more lovely", "Cold coffee, grey skies", "She had a certain je ne sais quoi.", "Old men die hard"),
        *("Ludwig van Beethoven de Silva", "a la carte menu", "He typed </s> {x}", "Xochitl Nguyen laughed."),
    ],
)
def test_odd_english_is_accepted(text):
    assert sentence_problem(text) is None


@pytest.mark.parametrize(
    "text",
    [
        *("Le couloir était silencieux.", "Il fait beau.", "Der Hund schläft im Garten.", "Die Nacht war sehr kalt."),
        *("El pasillo estaba en silencio.", "La casa es grande.", "走廊里很安静。", "В коридоре было тихо."),
        *("Il corridoio era silenzioso.", "O corredor estava silencioso.", "Käytävä oli aivan hiljainen."),
        *("De gang was erg stil en donker.", "Je ne sais pas.", "No me gusta el frío.", "Das Haus ist alt."),
    ],
)
def test_other_languages_are_refused(text):
    assert "English" in sentence_problem(text)


def test_other_problems():
    for text, cause in [(" ", "empty"), ("12 ?! 🙂", "no words"), ("so " * 81, "limit"), ("a" * 601, "limit")]:
        assert cause in sentence_problem(text)
    assert [title_problem(title) for title in ("1984", "La Belle Dame sans Merci")] == [None, None]
    assert "English" in title_problem("灯塔")


MARKDOWN = """\ufeff---
title: Not this.
---
# Nor this.

It was
dark. Run `a. B` now.

```
Fenced code.
```

    Indented code is here.

| A cell. | B |
| --- | --- |
| More. | C |

<div>
Some HTML.
</div>

[ref]: http://example.com "A title."

> The quote
> goes on.

- An item.
"""


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_only_prose_comes_from_markdown(end):
    draft = MARKDOWN.replace("\n", end)
    assert prose(draft) == [f"It was{end}dark.", "Run `a. B` now.", f"The quote{end}> goes on.", "An item."]
    quote = list(prose_sentences(draft))[2]
    assert parts(quote.text, quote.protected) == [f"{end}> "]


def test_plain_text_has_titles_and_indented_paragraphs():
    draft = "The Old Mill\n\nChapter 1\n    The wheel had\nstopped.\n    Nobody came.\n\n\tIt rained.\n\n"
    draft += "THE END\n\n    x = f(1)\n"
    found = [(sentence.text, sentence.paragraph) for sentence in prose_sentences(draft)]
    assert found == [("The wheel had\nstopped.", 0), ("Nobody came.", 1), ("It rained.", 2)]


def test_protected_spans():
    text = "Anna saw *it* at [the Inn](a.md), www.example.com, a@b.org, $x^2$ and twenty-one or 3.5 of Bo's cats[^1]."
    expected = ["Anna", "*", "*", "[the Inn](a.md)", "www.example.com", "a@b.org", "$x^2$", "twenty-one", "3.5", "Bo's"]
    assert parts(text, protected_spans(text)) == [*expected, "[^1]"]
    assert protected_spans("Silence fell, and I said, “Wait.”") == ()


def test_the_draft_shows_which_first_words_are_names():
    found = prose_sentences("Hope ran. Rain fell. We called Hope in from the rain.")
    assert [parts(sentence.text, sentence.protected) for sentence in found] == [["Hope"], [], ["Hope"]]


@pytest.mark.parametrize(
    ("draft", "speech"),
    [
        ('"Go. Now," he said. It was a 5" nail.', ['"Go.', 'Now,"']),
        ("‘It’s the boys’ boat,’ she said. The girls’ was gone.", ["‘It’s the boys’ boat,’"]),
        ("'Tis the dogs' day, and he's goin' to get 'em.", []),
        ("''Tis so,' he said. 'Come in.'", ["''Tis so,'", "'Come in.'"]),
        ("“It began.\n\n“It ended.” He sat.", ["“It began.", "“It ended.”"]),
        ('"It began.\n\nIt went on.\n\nIt ended." He sat.', ['"It began.', "It went on.", 'It ended."']),
    ],
)
def test_dialogue(draft, speech):
    assert [part for sentence in prose_sentences(draft) for part in parts(sentence.text, sentence.dialogue)] == speech


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from([*"\n\r\t\x0c\xa0 .!\"'“`*[]|#>-é🙂", "\r\n", "    ", "It was", " Ann", "[^1]: "])))
def test_spans_always_fit_the_draft(pieces):
    draft, done = "".join(pieces), 0
    for sentence in prose_sentences(draft):
        assert done <= sentence.start and sentence.text == draft[sentence.start : sentence.end] != ""
        assert all(0 <= start < end <= len(sentence.text) for start, end in sentence.protected + sentence.dialogue)
        done = sentence.end
