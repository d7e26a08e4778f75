"""Each tab in headless Chromium, against a server of our own on loopback."""

import io
import shutil
from pathlib import Path

import docx
import pytest
from fake_zoo import LINES, OTHER_LINE, FakeZoo
from playwright.sync_api import expect, sync_playwright

from figlang.web.app import serving
from figlang.writing.plan import Plan

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = "gpu quic background-networking component-update sync"
MARKUP = "<script>window.ran=1</script><img src=x onerror=ran=1> **b** ${1+1} {{x}}"
pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="chromium is not on PATH")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def fake():
    return FakeZoo.load()


@pytest.fixture(scope="module")
def address(fake):
    with serving(fake, port=0) as served:
        yield served


@pytest.fixture(scope="module")
def context():
    with sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{flag}" for flag in FLAGS.split())]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        yield browser.new_context(permissions=["clipboard-read", "clipboard-write"])
        browser.close()


@pytest.fixture(scope="module")
def page(context, address):
    """One page serves most tests, because loading it is the slow part."""
    page, requests, errors = context.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(address)
    yield page
    assert [url for url in requests if not url.removeprefix("blob:").startswith(address)] == []
    assert errors == []


@pytest.fixture
def tab(page, fake):
    fake.reset()

    def open_tab(name):
        page.get_by_role("tab", name=name).click()
        expect(page.get_by_role("tab", name=name)).to_have_attribute("aria-selected", "true")
        return page.locator(".desk:visible")

    return open_tab


def press(desk, name, number=0):
    desk.get_by_role("button", name=name, exact=True).nth(number).click()


def settle(desk):
    expect(desk.get_by_role("status")).to_have_text("")


def upload(desk, name, content):
    desk.locator("input[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def download(desk, button):
    with desk.page.expect_download() as arrival:
        press(desk, button)
    return arrival.value.suggested_filename, Path(arrival.value.path())


def test_rewrite_shows_figures_side_by_side_with_more_and_copy(tab, page):
    desk = tab("Rewrite")
    press(desk, "The garden was overgrown.")
    simile = desk.locator("[data-figure=simile]")
    expect(simile.locator("mark")).to_have_text([f"overgrown as simile {number}" for number in (1, 2, 3)])
    expect(simile.locator(".origin")).to_have_text(["Reuses an example", "Adapts an example", "Newly written"])
    expect(simile.locator(".why").first).to_contain_text("suits the sentence")
    assert len({sheet.bounding_box()["y"] for sheet in desk.locator(".sheet").all()}) == 1
    press(simile, "More")
    expect(simile.locator("mark")).to_have_count(5)
    expect(simile.get_by_role("button", name="More")).to_have_count(0)
    press(simile, "Copy", 1)
    assert page.evaluate("navigator.clipboard.readText()") == "The garden was overgrown as simile 2."


def test_rewrite_keeps_text_as_text_and_states_errors(tab, page):
    desk = tab("Rewrite")
    desk.get_by_label("Sentence").fill(f"It was {MARKUP} and the night was cold.")
    desk.get_by_label("pun", exact=True).check()
    press(desk, "Rewrite")
    expect(desk.locator(".text").first).to_contain_text(MARKUP)
    expect(desk.locator("[data-figure=pun]")).to_contain_text("No pun was good enough.")
    assert page.evaluate("window.ran") is None
    desk.get_by_label("Sentence").fill("")
    press(desk, "Rewrite")
    expect(desk.get_by_role("status")).to_have_text("The sentence is empty.")


def test_draft_edits_are_decided_one_by_one_and_the_rest_stays_byte_for_byte(tab, page, fake):
    desk = tab("Draft")
    draft = f"\ufeff# 🌙\r\n\r\nIt was quiet. {MARKUP}\r\n\r\nIt was cold. It was empty.\r\n"
    upload(desk, "night.md", draft.encode())
    expect(desk.locator(".hint")).to_contain_text("night.md is open")
    desk.get_by_role("spinbutton").fill("0.5")
    press(desk, "Suggest edits")
    expect(desk.locator("ins")).to_have_text(["quiet as a stone", "cold as a stone", "empty as a stone"])
    expect(desk.locator(".sheet")).to_contain_text(MARKUP)
    press(desk, "Swap", 2)
    expect(desk.locator("ins").last).to_have_text("like a well")
    press(desk, "Reject", 1)
    press(desk, "Accept", 2)
    expect(desk.locator(".tally")).to_contain_text("1 accepted, 1 rejected, 1 open")
    name, path = download(desk, "Download")
    assert (name, path.read_bytes()) == ("night-edited.md", draft.replace("empty", "like a well").encode())
    assert (fake.density, page.evaluate("window.ran")) == (0.5, None)


def test_a_word_draft_comes_back_with_tracked_changes(tab):
    desk, document, saved = tab("Draft"), docx.Document(), io.BytesIO()
    document.add_paragraph("The house was quiet all night.")
    document.save(saved)
    upload(desk, "broken.docx", b"not a zip")
    expect(desk.get_by_role("status")).to_have_text(
        "broken.docx is not a Word document, or is damaged or locked. Save it again as .docx."
    )
    upload(desk, "house.docx", saved.getvalue())
    expect(desk.get_by_label("Draft")).to_have_value("The house was quiet all night.")
    press(desk, "Suggest edits")
    press(desk, "Accept the rest")
    expect(desk.locator(".tally")).to_contain_text("1 accepted")
    _, path = download(desk, "Download")
    assert docx.Document(path).element.xpath("//w:ins//w:t/text()") == [" as a stone"]


def test_a_poem_arrives_line_by_line_from_an_edited_plan(tab, fake):
    desk = tab("Story and Poem")
    fake.reset(lines=1)
    press(desk, "Harvest Moon (quatrain)")
    desk.get_by_label("Keywords of line 2").fill("moon, rain")
    desk.get_by_label("Figure of line 4").select_option("metaphor")
    desk.get_by_label("Rhyme of line 4").fill("x")
    desk.get_by_label("Text of line 3").fill("I wrote this line and it is <b>mine</b>")
    press(desk, "Write")
    expect(desk.locator(".line .text")).to_have_text([LINES[0], "I wrote this line and it is <b>mine</b>"])
    expect(desk.get_by_role("status")).to_have_text("Writing: 2 of 4 lines…")
    fake.allowance.release(2)
    settle(desk)
    _, second, third, fourth = fake.plans[0].lines
    assert (second.keywords, second.required, third.locked) == (["moon"], ["rain"], True)
    assert (fourth.figure, fourth.rhyme) == ("metaphor", "x")
    expect(desk.locator(".line .rhyme")).to_have_text(["A", "B", "A", ""])
    expect(desk.locator(".line mark")).to_have_text("like a silver plate")
    expect(desk.locator(".toolbar")).to_contain_text("Redo changes one line")
    expect(desk.locator(".line").first.locator(".syllable.s")).to_have_count(5)
    press(desk, "Redo line 2")
    expect(desk.locator(".line .text").nth(1)).to_have_text(OTHER_LINE)

    name, path = download(desk, "Save the plan")
    assert (name, Plan.load(path).lines[1].text) == ("harvest-moon.yaml", OTHER_LINE)
    desk.get_by_label("Keywords of line 1").fill("lost")
    desk.get_by_label("Lock line 1").check()
    upload(desk, name, path.read_bytes())
    expect(desk.get_by_label("Keywords of line 1")).to_have_value("moon, field")
    expect(desk.get_by_label("Lock line 1")).not_to_be_checked()


def test_a_story_can_be_stopped_and_one_line_redone(tab, fake):
    desk = tab("Story and Poem")
    fake.reset(lines=1)
    press(desk, "The Lighthouse Keeper (story)")
    desk.get_by_label("Time of line 3").select_option("before")
    press(desk, "Write")
    expect(desk.locator(".line .text")).to_have_text([LINES[0]])
    press(desk, "Stop")
    expect(desk.get_by_role("status")).to_have_text("Stopped.")
    fake.allowance.release(100)
    assert fake.ended.wait(30)
    assert (fake.is_finished, fake.plans[0].lines[2].time) == (False, "before")

    desk.get_by_label("Lock line 1").check()
    press(desk, "Write")
    press(desk, "Redo line 2")
    expect(desk.locator(".line .text")).to_have_text([LINES[0], OTHER_LINE, LINES[2], LINES[3], LINES[0]])
    expect(desk.locator(".lock :checked")).to_have_count(1)


def test_a_story_names_figures_only_if_the_visitor_does(tab, fake):
    desk = tab("Story and Poem")
    press(desk, "The Lighthouse Keeper (story)")
    expect(desk.get_by_label("Text of line 1")).to_have_value("")
    assert (fake.plan_options["figures"], fake.plan_options["density"]) == (None, 0.25)
    desk.get_by_role("button", name="Options").click()
    desk.get_by_role("checkbox", name="simile").check()
    press(desk, "Harvest Moon (quatrain)")
    expect(desk.get_by_label("Rhyme of line 1")).to_be_visible()
    assert fake.plan_options["figures"] == ["simile"]


def test_a_plan_may_name_only_installed_figures(tab):
    desk = tab("Story and Poem")
    upload(desk, "plan.yaml", b"title: Rain\nlines:\n- {figure: someone/hyperbole, text: It rained., locked: true}\n")
    expect(desk.get_by_role("status")).to_contain_text("Unknown figure 'someone/hyperbole'. Choose from: ")


def test_scan_marks_a_poem_and_prints_it_alone(tab, page):
    desk = tab("Scan")
    desk.get_by_label("Poem").fill("\n".join(["# <i>Moon</i>", *LINES]))
    press(desk, "Scan the poem")
    expect(desk.locator(".line .text")).to_have_text(LINES)
    expect(desk.locator(".title")).to_have_text("<i>Moon</i>")
    expect(desk.locator(".verdict")).to_have_text("Iambic pentameter; 4 of 4 lines fit. Rhyme: ABAB")
    expect(desk.locator(".line").nth(2).locator(".s")).to_have_count(5)
    expect(desk.locator(".line").nth(2).locator(".foot")).to_have_count(4)
    page.emulate_media(media="print")
    printed = page.locator("body").inner_text()
    page.emulate_media(media="screen")
    assert LINES[3] in printed
    assert not any(word in printed for word in ("figlang", "Print", "Options", "Rewrite"))


def test_zoo_shows_every_adapter_with_its_scores(tab, fake):
    desk = tab("Zoo")
    expect(desk.locator(".card")).to_have_count(len(fake.catalog.adapters))
    loss = fake.catalog.figures["simile"].manifest.scores["validation_loss"]
    expect(desk.locator("[data-figure=simile] > table tr", has_text="validation loss")).to_contain_text(f"{loss:.3f}")


def test_a_second_visitor_on_a_dark_phone_has_their_own_state(tab, context, address):
    desk, phone = tab("Rewrite"), context.new_page()
    press(desk, "The corridor was silent.")
    expect(desk.locator("[data-figure=simile] mark").first).to_have_text("silent as simile 1")
    phone.set_viewport_size({"width": 375, "height": 700})
    phone.emulate_media(color_scheme="dark")
    phone.goto(address)
    press(phone, "The printer jammed again.")
    expect(phone.locator(".name")).to_have_text(["sarcasm"])
    expect(phone.locator(".sheet")).to_have_css("background-color", "rgb(34, 33, 31)")
    assert phone.evaluate("document.documentElement.scrollWidth") == 375
    phone.close()
    press(desk.locator("[data-figure=simile]"), "More")
    expect(desk.locator("[data-figure=simile] mark").last).to_have_text("silent as simile 5")
