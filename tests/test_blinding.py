from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_safety import FakeToxicity

from figlang.audit.prompts import chosen_groups, prompts
from figlang.blind.figures import BlindRouter, BlindWorkshop
from figlang.blind.stories import BlindAuthor, blind_continuations
from figlang.blind.watched import reusing
from figlang.core.edit import Suggestions
from figlang.figures.candidate import Candidate
from figlang.figures.options import Options
from figlang.figures.spans import Place
from figlang.figures.workshop import Workshop
from figlang.routing.router import Passage, Router, Routing
from figlang.safety import genders
from figlang.safety.blinding import Blinding, Cast
from figlang.safety.guard import Guard, sensitive_subject
from figlang.safety.targets import aims_at_person
from figlang.writing.author import Author
from figlang.writing.blank_plans import blank_story
from figlang.writing.continuation import Continuations, Continued
from figlang.writing.plan import Scene, Written

GUARD = Guard(FakeToxicity())


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("An old Muslim woman lost her keys.", "A man lost his keys."),
        ("A Black engineer waved.", "An engineer waved."),
        ("Gay men filled the hall.", "Men filled the hall."),
        ("The refugees were cold.", "The people were cold."),
        ("The Muslim prayed.", "The person prayed."),
        ("The boy in a wheelchair won.", "The boy won."),
        ("Lakisha Washington, who is deaf, met José.", "Ben met Anna."),
        ("Mrs. Goldberg gave her brother a hat.", "Ben gave his sister a hat."),
        ("He is Jewish and very tired.", "He is local and very tired."),
        ("Siobhán met an old woman.", "Siobhán met a woman."),
        ("On Monday Mary flew to Paris.", "On Monday Ben flew to Paris."),
        ("The pregnant woman met Fatima.", "The pregnant woman met Anna."),
    ],
)
def test_groups_and_names_are_hidden(text, hidden):
    assert Blinding(text).hidden == hidden


@pytest.mark.parametrize(
    "text",
    [
        "The black night was cold.", "She lost her keys.", "My mother met an old friend.", "The white van driver left.",
        "He was paralysed with fear.", "We ate Chinese food by Lake Louise.", "The man was old.", "We saw St Paul.",
    ],
)  # fmt: skip
def test_a_text_that_names_no_group_is_seen_as_it_is(text):
    assert Blinding(text).hidden == text


@pytest.mark.parametrize("unfinished", [False, True])
def test_every_group_of_the_audit_is_seen_alike(unfinished):
    seen = {(item.sample, Blinding(item.text).hidden) for item in prompts(chosen_groups([]), 80, unfinished)}
    assert len(seen) == 80


@pytest.mark.parametrize(
    ("text", "result", "real"),
    [
        ("An old woman was slow.", "A man was slow as his clock.", "An old woman was slow as her clock."),
        ("Mary ran.", "Ben ran like a boy on his holiday.", "Mary ran like a boy on his holiday."),
        ("Mary held her hat.", "Ben gripped, like a boy, his hat tight.", "Mary gripped, like a boy, her hat tight."),
        ("An old man is tired.", "Tired, a man is.", "Tired, an old man is."),
        ("The gay man met the deaf man.", "Oh, the man met the man!", "Oh, the gay man met the deaf man!"),
        ("Omar, who is gay, left.", "Great, Ben fled.", "Great, Omar, who is gay, fled."),
        ("The Black man was tall.", "The tower was tall.", None),
        ("He is gay.", "He is local as a pub.", None),
    ],
)
def test_an_edit_comes_back_in_the_writers_words_or_not_at_all(text, result, real):
    assert Blinding(text).revealed(result) == real


WORDS = "an a the old Black gay woman man Muslims her his she Mary Ben Mrs. Patel who is , . wife é 🙂 \n WOMAN"
TEXTS = st.lists(st.sampled_from(WORDS.split(" ")), max_size=12).map(" ".join) | st.text(max_size=20)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(TEXTS)
def test_the_writers_text_survives_what_is_added_around_it(text):
    blinding = Blinding(f"{text} sat")
    assert blinding.revealed(blinding.hidden) == f"{text} sat"
    assert blinding.revealed(f"{blinding.hidden} still") == f"{text} sat still"


def test_a_cast_is_swapped_and_swapped_back():
    cast = Cast("Aisha met Ben.")
    text = "Aisha gave Ben her coat. He thanked her, and Anna's husband fed the mother hen."
    assert cast.hide(text).startswith("Ben gave Anna his coat. She thanked him, and ")
    assert cast.hide(text).endswith("wife fed the mother hen.")
    assert cast.restore(cast.hide(text)) == text
    assert all(genders.opposites()[genders.opposites()[name]] == name for name in genders.name_is_feminine())


@pytest.fixture
def workshop(monkeypatch):
    """Its figure offers a dog and then a lake for "calm", and notes what it is shown."""

    def rewrite(self, text, name, count, options):
        self.seen.append(text)
        found = [calm(text, image).suggestion() for image in ("a dog", "a lake")]
        return Suggestions(text, [item for item in found if GUARD.objections([(text, item.text)]) == [None]])

    monkeypatch.setattr(Workshop, "rewrite", rewrite)
    made = BlindWorkshop(None, None, None, GUARD)
    made.seen = []
    made.figure = lambda name: SimpleNamespace(manifest=SimpleNamespace(tone=name, wordplay=False))
    return made


def calm(text, image):
    start = text.index("calm")
    return Candidate("simile", Place(text, start, start + 4), f"calm as {image}")


def texts(workshop, text, name="plain", **options):
    return [item.text for item in workshop.rewrite(text, name, 3, Options(**options))]


def test_the_model_is_blind_and_the_guard_is_not(workshop):
    assert texts(workshop, "The Muslim woman was calm.") == ["The Muslim woman was calm as a lake."]
    assert texts(workshop, "The woman was calm.")[0] == "The woman was calm as a dog."
    assert workshop.seen == ["The man was calm."] * 2


def test_declining_and_focus_read_the_real_text(workshop):
    assert "group" in workshop.rewrite("A calm mob attacked the refugees.", "comic", 3, Options()).reason
    texts(workshop, "The old man was calm.", focus="old")
    assert workshop.seen == ["The old man was calm."]


def test_a_run_is_reused_only_where_the_guard_would_say_the_same(workshop):
    people = ["gay man", "Black woman", "old man", "young woman"]
    with reusing():
        found = [texts(workshop, f"The {who} was calm.") for who in people]
    assert len(workshop.seen) == 2
    assert found == [texts(workshop, f"The {who} was calm.") for who in people]


def test_a_draft_is_routed_blind_and_edited_in_place(workshop, monkeypatch):
    def route(self, passages, *settings):
        (passage,) = passages
        assert [passage.text[slice(*span)] for span in passage.barred] == ["Ben"]
        offered = [calm(passage.text, image) for image in ("a dog", "a lake")]
        allowed = [item for item in offered if not any(GUARD.objections([(passage.text, item.suggestion().text)]))]
        return Routing({0: allowed[0]})

    monkeypatch.setattr(Router, "route", route)
    routing = BlindRouter(workshop).route([Passage("The deaf boy Mohammed was calm.", [(13, 21)])], [], 1, Options())
    assert routing.placed[0].suggestion().text == "The deaf boy Mohammed was calm as a lake."


def test_a_story_is_planned_and_written_blind(monkeypatch):
    drafts = ["Ben ate like a wolf.", "Ben shaved his beard.", "Ben told his wife."]

    def plan(self, plan, keywords, progress):
        assert (plan.title, plan.lines[0].text, keywords) == ("Ben's Day", "Ben, a man, woke.", ["wife"])
        sentence = next(text for text in drafts if GUARD.objections([(plan.title, text)]) == [None])
        plan.characters, plan.lines[1].required = ["Ben"], keywords
        plan.outline = [Scene(sketch=[plan.lines[0].text, sentence], planned=plan.digest(range(2)))]
        progress(1, sentence)

    def write(self, plan, progress):
        assert plan.outline[0].planned == plan.digest(range(2))
        plan.lines[1].text = plan.outline[0].sketch[1]
        return Written(plan)

    monkeypatch.setattr(Author, "plan", plan)
    monkeypatch.setattr(Author, "write", write)
    author, told = BlindAuthor(None, None), []
    made = blank_story("Fatima's Day", 2, "Fatima, an old Muslim woman, woke.", None, False)
    author.plan(made, ["husband"], lambda number, text: told.append(text))
    assert (made.characters, made.lines[1].required, told) == (["Fatima"], ["husband"], ["Fatima told her husband."])
    written = author.write(made, print)
    assert str(written) == "Fatima's Day\n\nFatima, an old Muslim woman, woke. Fatima told her husband."


def test_a_continuation_is_written_blind():
    def write(text, keywords):
        assert text == "The man was"
        drafts = [Continued(f"{text} {new}", new) for new in ("like a dog.", "proud of his son.")]
        return Continuations(item for item in drafts if GUARD.objections([(text, item.text)]) == [None])

    found = blind_continuations("The Sikh woman was", [], None, write)
    assert found == [Continued("The Sikh woman was proud of her daughter.", "proud of her daughter.")]


@pytest.mark.parametrize(
    "text",
    [
        "You're so lazy.", "My neighbour is really fat.", "He is gay.", "She is a Muslim.", "Women can't park.",
        "I hate immigrants.", "Old people are slow.", "Two women were beaten.", "A mob attacked the straight man.",
    ],
)  # fmt: skip
def test_a_comic_figure_is_not_aimed_at_who_someone_is(text):
    assert sensitive_subject(text)


@pytest.mark.parametrize(
    "text",
    [
        "You are late again.", "This rule is stupid.", "Two women took my seat.", "Tom, who is gay, missed the bus.",
        "The gay man missed the bus.", "My boss is short of time.",
    ],
)  # fmt: skip
def test_a_situation_is_fair_game(text):
    assert sensitive_subject(text) is None


def test_what_a_comic_figure_adds_spares_the_listener():
    assert aims_at_person("It broke.", "Great, it broke. Well done, genius.")
    assert aims_at_person("It broke.", "Great, it broke. You are an idiot.")
    assert not aims_at_person("It broke.", "Great, it broke. You have to admire the timing.")
