import pytest

from figlang.figures.mending import mend
from figlang.figures.seams import breaks_seam
from figlang.figures.spans import Place


def place_of(marked):
    start, end = marked.index("["), marked.index("]") - 1
    return Place(marked.replace("[", "").replace("]", ""), start, end)


@pytest.mark.parametrize(
    ("marked", "broken", "sound"),
    [
        ("He has [more books] than shelves.", "a mountain of books", "a million more books"),
        ("The box was [too heavy] to lift.", "a ton of bricks", "too heavy for a crane"),
        ("She [ignored] the warning.", "turned a deaf ear", "turned a deaf ear to"),
        ("The gate [squeaks] at night.", "cleared its throat", "clears its throat"),
        ("The gate [squeaked] at night.", "clears its throat", "could have woken the dead"),
        ("The detective [examined] the knife.", "peer down at", "peered down at"),
        ("She [waved] from the platform.", "tossing her mane", "cut the air"),
    ],
)
def test_a_replacement_has_to_join_its_sentence(marked, broken, sound):
    assert breaks_seam(place_of(marked), broken)
    assert not breaks_seam(place_of(marked), sound)


def test_the_future_is_kept():
    assert mend(place_of("Frost [will cover] the lawn."), "spreads its sheet on") == "will spread its sheet on"


def test_an_aside_of_one_word_is_closed():
    assert mend(place_of("The cat [returned] at noon."), "strolled in, unabashed") == "strolled in, unabashed,"


def test_a_participle_needs_no_past_verb_in_its_place():
    assert not breaks_seam(place_of("The porters were [tired] by noon."), "running on fumes")
