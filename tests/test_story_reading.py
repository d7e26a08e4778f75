import pytest
import yaml

from figlang import InputError, Plan, Zoo
from figlang.figures.inflections import has_keyword, keyword_forms
from figlang.training.recipe import Recipe
from figlang.writing.prompts import SceneBrief, scene_ranges
from figlang.writing.reading import time_of

SENTENCES = [
    "Zoë opened the bakery in Leeds at dawn.",
    "Years earlier, her father had built the oven.",
    "The oven was cold.",
    "She called Tomas, and he fixed it.",
]
STORY = " ".join(SENTENCES)


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.txt", f"The Oven\n\n{STORY}\n"),
        ("a.txt", "\ufeff\r\nThe Oven\r\n" + "\r\n".join(SENTENCES)),
        ("a.md", f"# The Oven\n\n{STORY.replace('father ', 'father' + chr(10))}"),
        ("The_Oven.txt", STORY.replace("ë", "e\u0308")),
    ],
)
def test_a_story_gives_the_same_plan_however_it_was_saved(tmp_path, name, saved):
    (tmp_path / name).write_bytes(saved.encode())
    plan = Zoo.load().plan_from(tmp_path / name)
    assert (plan.title, plan.characters) == ("The Oven", ["Zoë", "Tomas"])
    assert [line.text for line in plan.lines] == SENTENCES
    assert [line.time for line in plan.lines] == ["after", "before", "vague", "after"]
    assert plan.lines[0].keywords == ["opened", "bakery", "dawn"]
    assert plan.lines[1].event == "had built the oven"
    plan.save(tmp_path / "plan.yaml")
    assert Plan.load(tmp_path / "plan.yaml") == plan


@pytest.mark.parametrize(("text", "message"), [("\n", "no sentences"), (f"{STORY} " * 8, "32 sentences")])
def test_a_story_that_cannot_be_planned_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        Zoo.load().plan_from(text)


def test_a_recipe_reads_stories_as_their_author_saved_them(tmp_path):
    (tmp_path / "oven.md").write_text(f"# The Oven\n\n{STORY}", encoding="utf-8")
    spec = {"name": "story", "kind": "story", "base": {"name": "any"}, "data": ["*.md"]}
    (tmp_path / "recipe.yaml").write_text(yaml.safe_dump(spec))
    (work,) = Recipe.load(tmp_path / "recipe.yaml").works()
    assert (work.title, work.lines[1].time, work.lines[2].keywords) == ("The Oven", "before", ("oven", "cold"))


@pytest.mark.parametrize(
    ("sentence", "time"),
    [
        ("As a girl, she had feared the sea.", "before"),
        ("He had to run for the bus.", "vague"),
        ("She washed her hands before dinner.", "after"),
        ("By noon the snow had melted.", "after"),
    ],
)
def test_time_is_read_from_tense_and_phrase(sentence, time):
    assert time_of(sentence) == time


def test_only_a_base_form_is_inflected():
    assert {"run", "runs", "running", "ran"} <= set(keyword_forms("run"))
    assert has_keyword("Two stories ended.", "story")
    assert not has_keyword("She cared.", "car")
    assert [keyword_forms(word) for word in ("Rose", "night bus", "lanterns")] == [
        ("Rose",),
        ("night bus",),
        ("lanterns",),
    ]


def test_scenes_cover_a_story_and_its_memory_is_bounded():
    for count in range(1, 31):
        scenes = scene_ranges(count)
        assert [number for scene in scenes for number in scene] == list(range(count))
        assert max(map(len, scenes)) <= 7
    earlier = ["Ana woke.", *["It rained."] * 10, "Bo came.", *["It snowed."] * 12, "They left."]
    prompt = SceneBrief("Away", "fable", ["Ana", "Bo"], earlier, [[], ["road"]]).prompt
    assert prompt == "fable story in 2: Away | Ana woke. Bo came. It snowed. It snowed. They left. | 2 road"
