import json

import pytest
import typer
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from figlang.cli import scan as command
from figlang.core.errors import InputError
from figlang.prosody.feet import name_meter, parse_meter
from figlang.prosody.layout import LINE_CHARACTERS, POEM_BYTES
from figlang.prosody.scansion import scan

PENTAMETER = "iambic pentameter"
ELEGY = """The curfew tolls the knell of parting day,
The lowing herd wind slowly o'er the lea,
The plowman homeward plods his weary way,
And leaves the world to darkness and to me."""
BALLAD = """Because I could not stop for Death –
He kindly stopped for me –
The Carriage held but just Ourselves –
And Immortality.

We passed the School, where Children strove
At Recess – in the Ring –
We passed the Fields of Gazing Grain –
We passed the Setting Sun –"""
LIMERICK = """There was an Old Man with a beard,
Who said, "It is just as I feared!
Two Owls and a Hen,
Four Larks and a Wren,
Have all built their nests in my beard!\""""
WHITMAN = """I celebrate myself, and sing myself,
And what I assume you shall assume,
For every atom belonging to me as good belongs to you.

I loafe and invite my soul,
I lean and loafe at my ease observing a spear of summer grass."""


def line(text, meter=PENTAMETER):
    return scan(text, meter).lines[0]


@pytest.mark.parametrize(
    ("name", "pattern"),
    [("Trochaic Tetrameter", "swswswsw"), ("anapaestic dimeter", "wwswws"), ("amphibrachic monometer", "wsw")],
)
def test_meters_by_name_or_pattern(name, pattern):
    assert parse_meter(name) == parse_meter(pattern.upper()) == parse_meter(name_meter(pattern)) == pattern


@pytest.mark.parametrize("name", ["", "iambic", "spondaic dimeter", "www", "ws" * 40])
def test_an_unknown_meter_lists_the_choices(name):
    with pytest.raises(InputError, match=r"dactylic.*octameter"):
        scan(ELEGY, name)


@pytest.mark.parametrize(
    ("poem", "meter", "scheme"),
    [
        (ELEGY, PENTAMETER, "ABAB"),
        (BALLAD, "iambic tetrameter and trimeter (common meter)", "ABCB DEFE"),
        (LIMERICK, "anapestic trimeter and dimeter", "AABBA"),
        (WHITMAN, "free verse", "ABC DE"),
        ("Tyger Tyger, burning bright,\nIn the forests of the night;", "trochaic tetrameter", "AA"),
    ],
)
def test_meter_and_scheme_are_inferred(poem, meter, scheme):
    scanned = scan(poem)
    assert (scanned.meter, scanned.scheme) == (meter, scheme)
    assert not any(line.breaks for line in scanned.lines)


@pytest.mark.parametrize(
    ("text", "stress", "variation"),
    [
        ("Making a famine where abundance lies,", "swwswswsws", "inversion"),
        ("To be, or not to be, that is the question:", "wswswswswsw", "feminine ending"),
        ("Stay, the king has thrown his gauntlet down", "swswswsws", "headless line"),
        ("Of Man's first disobedience, and the fruit", "wswswswsws", "elision"),
        ("O no! it is an ever-fixèd mark", "wswswswsws", "sounded -ed"),
        ("O no! it is an ever-fixed mark", "wswswswsws", "sounded -ed"),
    ],
)
def test_accepted_variations_fit_and_are_named(text, stress, variation):
    scanned = line(text)
    assert (scanned.fits, scanned.stress, scanned.breaks) == (True, stress, [])
    assert [note.name for note in scanned.variations] == [variation]


@pytest.mark.parametrize(
    "text",
    [
        "O’er heav’n’s high arch th’ eternal armies go",
        "In 1492 he sailed the sea",
        "Or bends with the remover to remove.",
        "They sign the record and record the song",
    ],
)
def test_contractions_numbers_and_heteronyms_fit(text):
    assert (line(text).fits, line(text).stress) == (True, "wswswswsws")


@pytest.mark.parametrize(
    "text", ["The cat sat on the mat", "Never, never, never, never, never!", "Yesterday my computer was broken"]
)
def test_real_breaks_are_explained(text):
    scanned = line(text)
    assert not scanned.fits
    assert scanned.breaks
    assert not scanned.variations


def test_a_wrenched_word_keeps_its_own_stress():
    scanned = line("The boy was here to see the old garden")
    assert not scanned.fits
    assert scanned.stress.endswith("sw")


def test_a_short_line_among_pentameters_is_a_break():
    lines = scan(f"{ELEGY}\nThe cat sat on the mat\n{ELEGY}").lines
    assert [line.number for line in lines if not line.fits] == [5]


def test_a_bare_pattern_is_taken_at_its_word():
    assert line("Tyger Tyger, burning bright", "swswsws").fits
    assert not line("The curfew tolls the knell", "swswsws").fits


def test_guesses_are_flagged():
    scanned = line("’Twas brillig, and the slithy toves", "iambic tetrameter")
    assert (scanned.fits, scanned.guessed) == (True, ["brillig", "slithy", "toves"])
    assert "pronunciation guessed: brillig" in str(scan(scanned.text))


def test_near_rhymes_are_named():
    couplet = scan("If this be error and upon me proved,\nI never writ, nor no man ever loved.").lines[1]
    assert (couplet.rhyme, couplet.rhyme_kind, couplet.rhymes_with) == ("A", "eye rhyme", 1)
    assert scan(BALLAD).lines[-1].rhyme_kind == "slant rhyme"


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + ELEGY.replace("\n", "\r\n") + "\r\n\r\n",
        f"Elegy\n\n{ELEGY}",
        f"# Elegy\n{ELEGY}",
        f"Elegy Written in a Country Churchyard\n{ELEGY}",
        f"Elegy\nby Thomas Gray\n\nI.\n{ELEGY}",
        f"Elegy\nThomas Gray\n\n{ELEGY}",
        f"{ELEGY}    5\n\n— Thomas Gray",
        ELEGY.replace("\n", "\n\n    "),
    ],
)
def test_poems_as_people_save_them(saved):
    scanned = scan(saved)
    assert ([line.text for line in scanned.lines], scanned.scheme) == (ELEGY.splitlines(), "ABAB")


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" \n…\n", "nothing to scan"), ("la\n" * POEM_BYTES, "200,000"), ("x" * (LINE_CHARACTERS + 1), "Line 1")],
    ids=["empty", "long poem", "long line"],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        scan(text)


def test_syllables_keep_their_spans_and_marks_stand_over_them():
    scanned = line("“The curfew tolls,” he said", "iambic trimeter")
    assert [scanned.text[s.start : s.end] for s in scanned.syllables] == ["The", "cur", "few", "tolls", "he", "said"]
    assert scanned.marked() == ("   x  /   x   /         x  /", "“The cur|few tolls,” | he said")


@settings(max_examples=150, deadline=None)
@given(st.text("aeiostdhlmnry'’-,. \n19èß²℃日\u0301", max_size=40), st.sampled_from([None, PENTAMETER, "sww"]))
def test_any_text_scans_or_is_refused(text, meter):
    try:
        scanned = scan(text, meter)
    except InputError:
        return
    assert str(scanned)
    for line in scanned.lines:
        assert len(line.stress) == len(line.syllables)
        assert all(0 <= syllable.start < syllable.end <= len(line.text) for syllable in line.syllables)


def test_the_command(tmp_path):
    app = typer.Typer()
    app.command()(command.scan)
    printed = json.loads(CliRunner().invoke(app, ["-", "--json"], input=ELEGY).stdout)
    assert (printed["meter"], printed["scheme"]) == (PENTAMETER, "ABAB")
    assert {"text", "stress", "meter", "fits", "rhyme"} <= printed["lines"][0].keys()
    poem, output = tmp_path / "poem.txt", tmp_path / "scan.txt"
    poem.write_text(ELEGY)
    CliRunner().invoke(app, [str(poem), "--meter", PENTAMETER, "-o", str(output)])
    assert "4 of 4 lines fit" in output.read_text()
    assert isinstance(CliRunner().invoke(app, [str(poem), "-o", str(poem)]).exception, InputError)
