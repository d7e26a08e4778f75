"""What a new user meets first."""

import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from figlang.adapters.catalog import Catalog
from figlang.cli.main import main
from figlang.core.paths import BUNDLED

ROOT = Path(__file__).parent.parent


def test_the_runtime_keeps_no_device_id_or_usage_reports(tmp_path):
    # The child must not inherit the setting from this process.
    bare = {"HOME": str(tmp_path), "PYTHONPATH": str(ROOT), "PATH": os.environ["PATH"]}
    code = "import os, figlang.engine.session; print(os.environ['ORT_DISABLE_TELEMETRY'])"
    run = subprocess.run([sys.executable, "-c", code], env=bare, capture_output=True, text=True)
    assert (run.stdout, list(tmp_path.iterdir())) == ("1\n", [])


def test_version(monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["figlang", "--version"])
    with pytest.raises(SystemExit) as stop:
        main()
    assert (stop.value.code, capsys.readouterr().out) == (0, f"figlang {version('figlang')}\n")


def test_the_guide_lists_every_bundled_figure():
    guide = (ROOT / "docs/guide.md").read_text(encoding="utf-8")
    bundled = [name for name in Catalog().figures if (BUNDLED / name).is_dir()]
    assert bundled
    assert [name for name in bundled if f"| `{name}` |" not in guide] == []


def test_the_readme_links_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name}" not in readme] == []
