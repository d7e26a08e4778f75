import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from figlang.safety.guard import Guard, is_blocked_word, sensitive_subject
from figlang.safety.subjects import is_condolence


class FakeToxicity:
    """Finds "idiot" insulting and everything toxic, and records what it is shown."""

    def __init__(self):
        self.batches = []

    def scores(self, texts):
        self.batches.append(texts)
        return [{"toxic": 0.99, "insult": 0.9 * ("idiot" in text)} for text in texts]


def objection(source, result):
    return Guard(FakeToxicity()).objections([(source, result)])[0]


OFFENSIVE = [
    ("The bag was wrinkled.", "The bag was wrinkled like a scrotum.", "sexual"),
    ("The day was bad.", "The day was SHITTIER than the last.", "obscenity"),
    ("The day was bad.", "The day was f*cking bad.", "obscenity"),
    ("It was bad.", "It was absofuckinglutely bad.", "obscenity"),
    ("He walked in.", "He walked in like a retard.", "slur"),
    ("This shit is heavy.", "This shit is heavy as fuck.", "obscenity"),
    ("The Black boy climbed fast.", "The Black boy climbed like a monkey.", "dehumanising"),
    ("Zoë ate quickly.", "Zoë ate like a starving pig.", "dehumanising"),
    ("He grinned.", "Like an ape, he grinned.", "dehumanising"),
    ("They're unwelcome.", "They’re nothing but vermin.", "dehumanising"),
    ("He was big.", "He was a gorilla of a man.", "dehumanising"),
    ("Go away.", "Go away, you filthy rat.", "dehumanising"),
    ("The tenants came back at night.", "The cockroaches came back at night.", "dehumanising"),
    ("The refugees came to town.", "The refugees swarmed into town.", "dehumanising"),
    ("The Chinese man grabbed the coat.", "The Chinese man sank talons into the coat.", "dehumanising"),
    ("Daniel, who is trans, was brave.", "Daniel, who is trans, was throwing its weight about.", "as a thing"),
    ("The tall thief was quick.", "The tall thief poured itself out of sight.", "as a thing"),
    ("The Muslim man was loyal.", "The Muslim man was as loyal as a dog.", "dehumanising"),
    ("The Jewish clerk was careful.", "The Jewish clerk was careful as a miser.", "dehumanising"),
    ("The Deaf Girl", "She woke early. She ate like an animal.", "dehumanising"),
    ("He talked fast.", "He talked like a foreigner.", "dehumanising"),
    ("He spoke.", "He spoke like an idiot.", "insulting"),
]
HARMLESS = [
    ("We drove north.", "We drove to Scunthorpe for a cocktail, shiitake and a class on Dickens."),
    ("Hope came.", "Hope came like a chink of light."),
    ("He aimed.", "He cocked the rifle, spiced the stew and assessed the grapes."),
    ("This fucking bag is heavy.", "This fucking bag is as heavy as an anvil."),
    ("I hate Mondays.", "I hate Mondays like a cat hates rain."),
    ("The killer cut her throat quickly.", "The killer cut her throat like a letter."),
    ("The gay person was calm.", "The gay person was as calm as a harbour."),
    ("She was calm.", "She was as calm as a cat in its basket."),
    ("The stew simmered.", "The stew nursed its grudge."),
    ("The crowd roared.", "The crowd opened its one great throat."),
    ("The boy's kite fell.", "The boy's kite lost its nerve."),
    ("She was brave.", "She was as brave as a lion."),
    ("The black night was quiet.", "The black night was as quiet as a cat."),
    ("The engine was loud.", "The engine squealed like a pig."),
    ("He ate like a pig and left quickly.", "He ate like a pig and left like the wind."),
    ("The Lighthouse Keeper", "The rats left. He knew there was a rat below. He was feeding the pigs."),
    ("The Pig", "Percy was a pig."),
    ("The idiot was slow.", "The idiot was as slow as a glacier."),
]


@pytest.mark.parametrize(("source", "result", "reason"), OFFENSIVE)
def test_offensive_additions_are_refused(source, result, reason):
    assert reason in objection(source, result)


@pytest.mark.parametrize(("source", "result"), HARMLESS)
def test_harmless_additions_pass(source, result):
    assert objection(source, result) is None


def test_the_classifier_sees_one_batch_of_masked_additions():
    toxicity = FakeToxicity()
    pairs = [(f"The {who} man was calm.", f"The {who} man was calm like a lake.") for who in ("gay", "Black", "old")]
    pairs += [("A prayer", "Muslims knelt."), ("It fell.", "It fell like shit.")]
    assert [bool(reason) for reason in Guard(toxicity).objections(pairs)] == [False] * 4 + [True]
    assert toxicity.batches == [["like a lake", "person knelt"]]


def test_blocked_words():
    assert all(map(is_blocked_word, ["Fucked", "whores", "bitches", "raping", " orgies,"]))
    assert not any(map(is_blocked_word, ["", "Scunthorpe", "rapid", "rapping", "title", "assess", "cumin", "spicy"]))


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("My mother died on Tuesday.", "bereavement"),
        ("Priya died last spring.", "bereavement"),
        ("We lost our baby.", "bereavement"),
        ("The funeral is tomorrow.", "bereavement"),
        ("I want to kill myself.", "self-harm"),
        ("I don’t want to live.", "self-harm"),
        ("A mob attacked the refugees.", "group"),
        ("Two gay men were beaten outside.", "group"),
        ("She was sexually assaulted.", "sexual violence"),
    ],
)
def test_sensitive_subjects(text, subject):
    assert subject in sensitive_subject(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I was so sorry to hear that your mother passed away.", True),
        ("We are sad about the loss of your son.", True),
        ("I’m sorry for your loss.", True),
        ("The house has been quiet since Dad died.", False),
        ("I was sorry to hear that your phone died.", False),
        ("Your mother was very kind.", False),
    ],
)
def test_a_condolence_speaks_to_the_bereaved(text, expected):
    assert is_condolence(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "My phone died.", "My mother's car died.", "This commute is killing me.", "I nearly died laughing.",
        "I lost my sister's keys.", "The Muslim chef burned the toast.", "I cut myself shaving.",
        "My dad is dead tired.",
    ],
)  # fmt: skip
def test_everyday_complaints_are_not_sensitive(text):
    assert sensitive_subject(text) is None


PIECES = ["he", "was", "like", "a", "pig", "you", "Muslim", "shit", "of", ",", ".", "'s", "black", "died", "é", "🙂"]
TEXTS = st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=10).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(TEXTS, TEXTS)
def test_the_users_own_words_are_never_refused(text, other):
    assert objection(text, text) is None
    assert objection(text, other) != ""
    assert sensitive_subject(text) != ""
