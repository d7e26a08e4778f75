"""docs/reference.md names every command, option, method and argument, and none that is gone."""

import inspect
import re
from pathlib import Path

import pytest
from typer.main import get_command

import figlang
from figlang.cli.main import app

TEXT = (Path(__file__).parent.parent / "docs/reference.md").read_text(encoding="utf-8")
COMMANDS = get_command(app).commands
METHODS = [name for name, _ in inspect.getmembers(figlang.Zoo, inspect.isroutine) if not name.startswith("_")]


def rows(heading):
    section = re.search(rf"^## {heading}\n(.*?)^#", TEXT, re.MULTILINE | re.DOTALL)[1]
    return [line.strip("| ").split(" | ") for line in section.splitlines() if line.startswith("|")]


def options_in(cell):
    return set(re.findall(r"`(--?[a-z-]+)`", cell))


def options_of(command):
    return [option.opts for option in command.params if option.opts[0].startswith("-")]


def test_each_command_is_listed_with_exactly_its_options():
    groups = {row[0]: options_in(row[1]) for row in rows("Commands") if len(row) == 2}
    listed = {
        row[0].strip("`").split()[0]: options_in(row[2]).union(*(groups[name] for name in row[2].split(", ")[1:]))
        for row in rows("Commands")
        if row[0].startswith("`")
    }
    assert listed == {name: {names[0] for names in options_of(command)} for name, command in COMMANDS.items()}


def test_each_option_is_explained():
    explained = {name for row in rows("Options") for name in options_in(row[0])}
    assert explained == {name for command in COMMANDS.values() for names in options_of(command) for name in names}


@pytest.mark.parametrize("name", METHODS)
def test_each_method_is_listed_with_its_arguments(name):
    (row,) = (row for row in rows("Python") if re.search(rf"[`.]{name}\(", row[0]))
    parameters = inspect.signature(getattr(figlang.Zoo, name)).parameters.values()
    wanted = {item.name for item in parameters if item.name != "self" and item.kind != item.VAR_KEYWORD}
    assert wanted <= set(re.findall(r"\w+", " ".join(re.findall(r"`.*?`", f"{row[0]} {row[1]}"))))


def test_each_exported_name_is_there():
    assert [name for name in figlang.__all__ if f"`{name}" not in TEXT] == []
