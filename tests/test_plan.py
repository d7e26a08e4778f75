import pytest

from figlang import InputError, Plan
from figlang.writing.plan import Line

FIRST_FORMAT = """format_version: 1
title: 1984
form: Story
lines:
- keywords: [no, Zoë]
  required: ferry, night bus
  time: before
  figure: simile
  image: a key
- keywords:
  text: It ended {well} </s>.
  locked: true
"""


def load(tmp_path, text):
    (tmp_path / "plan.yaml").write_bytes(text.encode())
    return Plan.load(tmp_path / "plan.yaml")


@pytest.mark.parametrize(
    "saved", [FIRST_FORMAT, "\ufeff" + FIRST_FORMAT.replace("\n", "\r\n"), FIRST_FORMAT.replace(": ", ":\xa0")]
)
def test_a_plan_opens_whole_and_survives_saving(tmp_path, saved):
    plan = load(tmp_path, saved)
    assert (plan.title, plan.form) == ("1984", "story")
    assert plan.lines == [
        Line(keywords=["no", "Zoë"], required=["ferry", "night bus"], time="before", figure="simile", image="a key"),
        Line(text="It ended {well} </s>.", locked=True),
    ]
    plan.save(tmp_path / "again.yaml")
    assert Plan.load(tmp_path / "again.yaml") == plan


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "title: A\nlines:\n- keywords: [a]\n- keyword: [b]\n  time: soon\n",
            r"line 5, lines.time.*line 4, lines.keyword",
        ),
        ("title: A\nlines:\n- locked: true\n", "line 3, lines: a locked line needs its text"),
        ("title: A\nform: ode\nlines:\n- keywords: [a]\n", "line 2, form: Unknown form 'ode'. Choose from: story"),
        ("title: A\nform: sonnet\nlines:\n- keywords: [a]\n", "a sonnet has 14 lines, not 1"),
        ("format_version: 2\ntitle: A\nlines:\n- keywords: [a]\n", "format_version"),
        ("title: [A\n", "line 2: not valid YAML"),
        ("just words", "expected the fields"),
        ("title: A\nlines: !!python/object/apply:os.getcwd []\n", "lines"),
    ],
)
def test_a_broken_plan_is_named_by_line_and_field(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, text)


def test_a_plan_edited_in_python_is_checked_too():
    plan = Plan(title="A", lines=[Line()])
    plan.lines[0].locked = True
    with pytest.raises(InputError, match="a locked line needs its text"):
        plan.checked()
