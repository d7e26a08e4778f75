"""A Zoo with the real catalog and scanner, and canned answers in place of the models."""

import re
import threading

from figlang import Zoo
from figlang.core.edit import Edit, Suggestion, Suggestions, apply_edits
from figlang.core.errors import InputError
from figlang.routing.embellish import Embellished
from figlang.text.checks import sentence_problem
from figlang.writing.blank_plans import blank_poem, blank_story
from figlang.writing.plan import Written

LINES = [
    "The moon is rising like a silver plate,",
    "And all the fields are waiting for the rain.",
    "A farmer leans upon the wooden gate,",
    "And hears the whistle of a distant train.",
]
OTHER_LINE = "The barley bends beside the narrow lane."
WHY = "Of the nearest examples, this image suits the sentence best."


class FakeZoo(Zoo):
    """Each line is written only when `allowance` lets it be."""

    def reset(self, lines=10_000):
        self.allowance, self.ended, self.plans = threading.Semaphore(lines), threading.Event(), []
        self.is_finished = False
        return self

    def rewrite(self, text, figure, n=3, **options):
        if problem := sentence_problem(text):
            raise InputError(problem)
        if figure == "pun":
            return Suggestions(text, reason="No pun was good enough.")
        start, end = list(re.finditer(r"\w+", text))[-1].span()
        images = [f"{text[start:end]} as {figure} {number}" for number in range(1, min(n, 5) + 1)]
        origins = ["example", "adapted", *["generated"] * 3]
        found = [
            Suggestion(figure, start, end, image, 0.5, origin, WHY, text[:start] + image + text[end:])
            for image, origin in zip(images, origins, strict=False)
        ]
        return Suggestions(text, found)

    def embellish(self, draft, density=0.2, *, figures, progress, **options):
        self.density = density
        progress(1, 2)
        edits = [
            Edit(figures[number % len(figures)], *word.span(), f"{word[0]} as a stone", 0.5, "example", WHY)
            for number, word in enumerate(re.finditer("quiet|cold|empty", draft.text))
        ]
        return Embellished(apply_edits(draft.text, edits), edits, [], None if edits else "No figure was apt.")

    def another(self, draft, shown, **options):
        last = shown[-1]
        return Edit(last.figure, last.start, last.end, "like a well", 0.4, "generated", WHY)

    def plan(self, title, form, *, sentences, progress, **options):
        is_story, self.plan_options = form == "story", options
        plan = (
            blank_story(title, sentences, None, None, False)
            if is_story
            else blank_poem(title, form, None, None, "", False)
        )
        for index, line in enumerate(plan.lines):
            line.keywords = ["moon", "field"]
            progress(index, "moon field")
        plan.lines[0].figure, plan.lines[0].image = "simile", "like a silver plate"
        return plan

    def write(self, plan, *, progress, seed=None):
        plan = plan.checked()
        self.plans.append(plan.checked())
        try:
            for index, line in enumerate(plan.lines):
                if not line.locked:
                    assert self.allowance.acquire(timeout=60)
                    line.text = OTHER_LINE if line.text else LINES[index % len(LINES)]
                    progress(index, line.text)
            self.is_finished = True
        finally:
            self.ended.set()
        return Written(plan)

    def versions(self, plan, line, n=3, *, seed=None):
        return [OTHER_LINE]
