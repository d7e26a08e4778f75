import ast
import subprocess
import sys
from pathlib import Path

import pytest

import figlang

PACKAGE = Path(figlang.__file__).parent
LOWEST_FIRST = [
    {"core"},
    {"text"},
    {"adapters"},
    {"engine"},
    {"decoding", "safety", "prosody"},
    {"steering"},
    {"figures"},
    {"routing"},
    {"writing"},
    {"training", "evaluation", "blind"},
    {"hub", "authoring"},
    {"zoo"},
    {"batch", "audit"},
    {"web"},
    {"cli"},
    {"__init__", "__main__"},
]
HEIGHT = {part: height for height, row in enumerate(LOWEST_FIRST) for part in row}


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
        modules = [node.module] if isinstance(node, ast.ImportFrom) else []
        modules += [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        yield from ([*module.split("."), "__init__"][1] for module in modules if module.split(".")[0] == "figlang")


def test_no_layer_imports_a_higher_one():
    upward = [
        (str(path.relative_to(PACKAGE)), part)
        for path in PACKAGE.rglob("*.py")
        for part in imported_parts(path)
        if HEIGHT[part] > HEIGHT[path.relative_to(PACKAGE).parts[0].removesuffix(".py")]
    ]
    assert upward == []


@pytest.mark.parametrize("argument", ["--help", "list"])
def test_light_commands_import_no_model_library(argument):
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "figlang", argument], capture_output=True, text=True
    )
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert run.returncode == 0
    assert "typer" in imported
    assert imported.isdisjoint({"torch", "transformers", "onnxruntime"})
