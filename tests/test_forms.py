import pytest

from figlang import InputError
from figlang.writing.blank_plans import blank_poem
from figlang.writing.endings import closing_phrases
from figlang.writing.forms import check_form, parse_scheme, verse_form
from figlang.writing.plan import Written


def poem(form="sonnet", scheme=None, meter=None, given=""):
    return blank_poem("Rain", form, scheme, meter, given, False)


@pytest.mark.parametrize(
    ("name", "scheme", "syllables"),
    [
        ("Shakespearean sonnet", "ABABCDCDEFEFGG", [10] * 14),
        ("petrarchan", "ABBAABBACDECDE", [10] * 14),
        ("ballad", "xAxAxBxBxCxC", [8, 6] * 6),
        ("limerick", "AABBA", [8, 8, 5, 5, 8]),
        ("haiku", "xxx", [5, 7, 5]),
        ("blank-verse", "x" * 8, [10] * 8),
    ],
)
def test_the_shipped_forms(name, scheme, syllables):
    form = verse_form(check_form(name))
    assert (form.scheme, list(map(len, form.meters))) == (scheme, syllables)


def test_a_scheme_is_cut_where_its_rhymes_are_answered():
    assert parse_scheme("ababcdcdee") == ["ABAB", "CDCD", "EE"]
    assert parse_scheme("AAB ccb") == ["AAB", "CCB"]


def test_a_users_own_form_is_carried_by_the_plan(tmp_path):
    (tmp_path / "form.yaml").write_text("scheme: AB AB\nmeter: trochaic tetrameter\nturn: 3\n")
    for plan in (poem(str(tmp_path / "form.yaml")), poem(scheme="AB AB", meter="Trochaic Tetrameter")):
        form = plan.checked().verse_form
        assert (form.scheme, form.meters, form.stanza_ends) == ("ABAB", ("swswswsw",) * 4, {1, 3})


def test_an_unfinished_poem_keeps_its_lines_and_end_words():
    lines = poem("quatrain", given="\ufeffRain\r\n\r\nThe rain came down.\r\n___\r\n___ town.\r\n").lines
    assert [(line.text, line.locked, line.end) for line in lines] == [
        ("The rain came down.", True, None),
        (None, False, None),
        (None, False, "town"),
        (None, False, None),
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scheme": "A1"}, "must be 1 to 40 letters"),
        ({"scheme": "A" * 7}, "7 lines on one rhyme"),
        ({"meter": "bouncy"}, "Unknown meter 'bouncy'"),
        ({"meter": "40 syllables"}, "2 to 18 syllables"),
        ({"form": "couplet", "given": "a b\nc d\ne f"}, "3 lines already"),
        ({"given": "I give my ___ and with it all my heart"}, "Give the whole line"),
        ({"given": "___ my hand ___ heart"}, "Give the whole line"),
        ({"given": "The rain came down.\n…"}, "line '…' is neither"),
    ],
)
def test_a_form_that_cannot_be_written_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        poem(**options)


def test_an_ending_is_a_short_whole_phrase():
    assert closing_phrases("The geese are flying low across the field,") == ["across the field", "the field", "field"]
    assert closing_phrases("I knew, my Ana") == []


def test_a_gap_may_be_escaped_and_its_end_word_quoted():
    lines = poem("couplet", given="\\_\\_\\_\n___ “sea.”").lines
    assert [(line.locked, line.end) for line in lines] == [(False, None), (False, "sea")]


@pytest.mark.parametrize(("form", "stanzas"), [("ballad", [4, 4, 4]), ("limerick", [5]), ("sonnet", [14])])
def test_stanzas_stand_apart_except_in_a_sonnet(form, stanzas):
    written = Written(poem(form, given="The rain came down.\n" * sum(stanzas)))
    assert [len(stanza.split("\n")) for stanza in written.text.split("\n\n")] == stanzas
