"""Time requests through the page and the same through the API, in one run, and print a Markdown table.

python benchmarks/demo.py. It needs the test extra, chromium on PATH, and an idle machine.
"""

import shutil
import statistics
import sys
import time
from collections.abc import Callable, Sequence

from inputs import SENTENCES
from playwright.sync_api import Page, sync_playwright

from figlang import Zoo
from figlang.web.app import serving
from figlang.web.samples import DRAFTS

SEED = 1
TITLES = ("The Lighthouse Keeper", "The Lost Key")
FLAGS = "gpu quic background-networking component-update sync"
# Timed in the page, from the click to the frame that shows the whole answer.
CLICK_AND_WAIT = """button => new Promise((resolve, reject) => {
  const status = button.closest(".desk").querySelector(".status-row"), start = performance.now();
  const observer = new MutationObserver(() => {
    if (status.querySelector(".busy")) return;
    observer.disconnect();
    if (status.querySelector(".error")) reject(new Error(status.innerText));
    requestAnimationFrame(() => resolve((performance.now() - start) / 1000));
  });
  observer.observe(status.querySelector(".status"), { attributeFilter: ["class"] });
  button.click();
})"""


class Tab:
    def __init__(self, page: Page, name: str, field: str) -> None:
        page.get_by_role("tab", name=name).click()
        self.desk = page.locator(".desk:visible").filter(has=page.get_by_label(field, exact=True))
        self._field = self.desk.get_by_label(field, exact=True)
        self.desk.get_by_role("button", name="Options").click()
        self.desk.get_by_label("Seed").fill(str(SEED))

    def seconds(self, text: str, *buttons: str) -> float:
        self._field.fill(text)
        return sum(self.desk.get_by_role("button", name=name, exact=True).evaluate(CLICK_AND_WAIT) for name in buttons)


def compare(name: str, inputs: Sequence[str], tab: Tab, buttons: Sequence[str], api: Callable[[str], object]) -> None:
    """Each input is run once unmeasured, so that both sides find the same caches warm."""
    pairs = []
    for text in inputs:
        api(text)
        start = time.perf_counter()
        api(text)
        pairs.append((time.perf_counter() - start, tab.seconds(text, *buttons)))
    direct, through_page = (statistics.mean(times) for times in zip(*pairs, strict=True))
    print(f"| {name} | {through_page:.2f} s | {direct:.2f} s | {through_page / direct:.2f}x |", flush=True)


def measure(zoo: Zoo, page: Page) -> None:
    figures = zoo.catalog.default_figures()
    print("| request | page | API | ratio |\n| --- | --- | --- | --- |")
    tab = Tab(page, "Rewrite", "Sentence")
    for chosen in (figures, ["simile"]):
        for name in zoo.catalog.figures:
            tab.desk.get_by_label(name, exact=True).set_checked(name in chosen)

        def rewrite(text: str, chosen: Sequence[str] = chosen) -> object:
            return [zoo.rewrite(text, name, seed=SEED) for name in chosen]

        compare(f"rewrite: {', '.join(chosen)}", SENTENCES, tab, ["Rewrite"], rewrite)

    def embellish(text: str) -> object:
        return zoo.embellish(text, 0.3, figures=figures, seed=SEED)

    def story(title: str) -> object:
        return zoo.story(title, seed=SEED)

    compare("a short draft", list(DRAFTS.values()), Tab(page, "Draft", "Draft"), ["Suggest edits"], embellish)
    compare("a story, planned and written", TITLES, Tab(page, "Story", "Title"), ["Make a plan", "Write"], story)


def main() -> None:
    chromium, zoo = shutil.which("chromium") or sys.exit("Put chromium on PATH."), Zoo.load()
    with serving(zoo, port=0) as address, sync_playwright() as playwright:
        flags = ["--no-first-run", *(f"--disable-{flag}" for flag in FLAGS.split())]
        page = playwright.chromium.launch(executable_path=chromium, args=flags).new_page()
        page.goto(address)
        measure(zoo, page)


if __name__ == "__main__":
    main()
