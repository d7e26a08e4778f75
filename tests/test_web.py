"""The web page's server, without a browser."""

import asyncio
import base64
import json
import shutil
import signal
import socket
import subprocess
import sys
import threading
import tomllib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import httpx
import pytest
from fake_zoo import FakeZoo

from figlang.cli import demo
from figlang.core.errors import FiglangError, InputError
from figlang.core.paths import BUNDLED
from figlang.web.app import serving
from figlang.web.cards import zoo_board
from figlang.web.lanes import Busy, Lane
from figlang.web.plan_form import edited
from figlang.web.visitors import UPLOAD_BYTES, read_upload
from figlang.writing.plan import Plan

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """Its Zoo has one figure more than those bundled."""
    folder = tmp_path_factory.mktemp("adapters") / "litotes"
    folder.mkdir()
    manifest = json.loads((BUNDLED / "simile" / "figlang.json").read_text())
    (folder / "figlang.json").write_text(json.dumps(manifest | {"name": "litotes"}))
    zoo = FakeZoo.load(adapters=[folder.parent]).reset()
    with serving(zoo, port=0) as address, httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
        client.config, client.zoo = client.get("config").json(), zoo
        yield client


def send(server, visitor, event, inputs=(), data=None, button=None):
    """Do as the page does for a board's event or a button's click. Returns all that the server answers, as text."""
    senders = [item["id"] for item in server.config["components"] if button in (None, item["props"].get("value"))]
    *_, dependency = (
        item
        for item in server.config["dependencies"]
        if any(sender in senders and name == event for sender, name in item["targets"])
    )
    body = {"fn_index": dependency["id"], "session_hash": visitor, "data": [None, None, *inputs], "event_data": data}
    server.post("gradio_api/queue/join", json=body).raise_for_status()
    return server.get("gradio_api/queue/data", params={"session_hash": visitor}).text


def upload(name, content):
    return {"name": name, "size": len(content), "content": base64.b64encode(content).decode()}


def test_eight_visitors_at_once_each_get_their_own_figure_and_state(server):
    figures = ["simile", "metaphor", "imagery", "litotes"] * 2
    together = threading.Barrier(len(figures))

    def visit(number):
        together.wait()
        send(server, f"v{number}", "click", [f"It was room{number}.", [figures[number]], "", ""], button="Rewrite")
        together.wait()
        return send(server, f"v{number}", "more", data={"item": figures[number]})

    with ThreadPoolExecutor(len(figures)) as pool:
        answers = list(pool.map(visit, range(len(figures))))
    for number, answer in enumerate(answers):
        assert f"room{number} as {figures[number]} 5" in answer
        assert answer.count("room") == answer.count(f"room{number}")


def test_a_figure_that_is_not_installed_never_reaches_the_zoo(server):
    assert "Unknown figure" in send(server, "a", "more", data={"item": "someone/hyperbole"})
    send(server, "a", "upload", data=upload("plan.yaml", b"title: Rain\nlines:\n- keywords: [rain]\n"))
    form = {"keywords-0": "rain", "figure-0": "someone/hyperbole", "time-0": "after", "text-0": ""}
    assert "Unknown figure" in send(server, "a", "write", [""], {"form": form})
    assert server.zoo.plans == []


def test_a_form_cannot_name_a_file(server, tmp_path):
    (path := tmp_path / "form.yaml").write_text("scheme: ABAB\nmeter: iambic pentameter\n")
    answer = send(server, "b", "click", ["Rain", str(path), "", 5, [], 0, ""], button="Make a plan")
    assert "not in the list of choices" in answer


def test_the_server_is_private_and_has_no_files(server, tmp_path):
    (path := tmp_path / "diary.txt").write_text("private")
    assert server.base_url.host == "127.0.0.1"
    assert server.config["analytics_enabled"] is False
    assert server.get(f"gradio_api/file={path}").status_code == 403
    assert server.post("gradio_api/upload", files={"files": ("a.txt", b"a")}).status_code == 403
    assert server.post("gradio_api/queue/join", content=b" " * (2 * UPLOAD_BYTES + 1)).status_code == 413


def test_a_lane_is_bounded_and_a_stopped_job_gives_up_its_place():
    async def crowd():
        lane, may_end = Lane(workers=1, places=2), threading.Event()
        first = lane.start(lambda report: report(may_end.wait(30)))
        waiting = lane.start(lambda report: report("never"))
        with pytest.raises(Busy):
            lane.start(print)
        waiting.stop("stopped")
        last = lane.start(lambda report: report("last"))
        may_end.set()
        return [[report async for report in job.reports()] for job in (first, waiting, last)]

    # Playwright may have left an event loop running in this thread.
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(asyncio.run, crowd()).result() == [[True], ["stopped"], ["last"]]


def test_an_untouched_form_leaves_the_plan_as_it_was():
    line = {
        "keywords": ["sea"],
        "required": ["lamp"],
        "figure": "simile",
        "image": "a bell",
        "event": "The lamp fails.",
    }
    plan = Plan.of(title="Night", characters=["Ann"], lines=[line])
    form = {"keywords-0": "sea, lamp", "figure-0": "simile", "time-0": "after", "text-0": ""}
    assert edited(plan, form) == plan
    assert edited(plan, form | {"figure-0": "metaphor"}).lines[0].image is None
    assert edited(plan, form | {"text-0": "It rang like a bell."}).lines[0].figure == "simile"
    assert edited(plan, form | {"text-0": "It rang."}).lines[0].figure is None
    with pytest.raises(InputError, match="a locked line needs its text"):
        edited(plan, form | {"locked-0": "on"})


@pytest.mark.parametrize(
    ("sent", "message"),
    [
        (upload("my plan.yaml", b"\xff\xfe"), "^my plan.yaml is binary"),
        ({"name": "big.yaml", "size": UPLOAD_BYTES + 1, "content": ""}, "^big.yaml is over the page's limit"),
    ],
)
def test_a_bad_upload_is_refused_by_its_own_name(sent, message):
    with pytest.raises(InputError, match=message):
        read_upload(sent, Plan.load)


def test_a_folders_card_and_audit_are_shown_and_run_nothing(tmp_path):
    (folder := tmp_path / "simile").mkdir()
    shutil.copy(BUNDLED / "simile" / "figlang.json", folder)
    (folder / "README.md").write_text("---\nlicense: mit\n---\n## Data\n<script>ran=1</script> ![a](picture.png)")
    (folder / "audit.json").write_text('{"format_version": 1, "guard": {"refused_share": 0.25}}')
    board = zoo_board(FakeZoo.load(adapters=[tmp_path]).catalog)
    assert "<h2>Data</h2>" in board
    assert "guard: refused share</th><td>0.250" in board
    assert not any(text in board for text in ("<script", "<img", "license: mit"))


def test_a_pulled_figure_has_a_card_under_its_repo_id():
    catalog = FakeZoo.load().catalog
    catalog.add(replace(catalog.figures["simile"], label="ann/likeness"))
    assert '<h3 class="name">ann/likeness</h3>' in zoo_board(catalog)


def test_the_command_says_how_to_install_gradio(monkeypatch):
    monkeypatch.setattr(demo, "find_spec", lambda name: None)
    with pytest.raises(FiglangError, match=r'pip install "\.\[demo\]"'):
        demo.demo()


def test_the_command_names_a_port_that_is_taken():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match=r"Cannot listen on 127\."):
        demo.demo(port=taken.getsockname()[1])


def test_the_command_prints_its_address_and_ends_on_an_interrupt():
    command = [sys.executable, "-m", "figlang", "demo", "--port", "0"]

    def hear_interrupts():
        # A test run that was started in the background would pass on its deafness to Ctrl+C.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, text=True, preexec_fn=hear_interrupts) as run:
        try:
            assert "A workbench for" in httpx.get(run.stdout.readline().strip(), timeout=60, trust_env=False).text
            run.send_signal(signal.SIGINT)
            assert run.communicate(timeout=60) == ("", "Open that address in a browser. Ctrl+C stops the server.\n")
        finally:
            run.kill()
    assert run.returncode == 0


def test_the_space_installs_what_the_package_needs():
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert (ROOT / "demo" / "requirements.txt").read_text().splitlines()[1:] == needed
