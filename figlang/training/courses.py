"""For each kind of adapter: its rows, the pairs drawn from them, and what else its folder needs."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from figlang.adapters.manifest import FIGURE_KINDS
from figlang.adapters.rows import (
    COMMONSENSE_FILE,
    EXAMPLES_FILE,
    Example,
    Plain,
    RatedSentence,
    Rating,
    Situation,
    Work,
    write_rows,
)
from figlang.decoding.model import LanguageModel
from figlang.engine.encoders import Embedder
from figlang.training.balancing import balanced, swapped_example, swapped_work
from figlang.training.critic import Judging, fit_blend
from figlang.training.figure_pairs import FigurePairs, PunPairs
from figlang.training.locator import fit_locator
from figlang.training.objectives import Objective
from figlang.training.opposed import Opposing, Opposites, Sided
from figlang.training.pairs import Draw, Split, split_by_key
from figlang.training.recipe import Recipe
from figlang.training.taste import fit_taste
from figlang.training.unaided import unaided_score
from figlang.training.writing_pairs import planner_pairs, story_pairs, verse_pairs


@dataclass(frozen=True)
class Course:
    """`finish` completes a folder that holds the trained weights, and returns scores."""

    rows: int
    split: Split
    draw: Draw
    finish: Callable[[LanguageModel, Path], dict[str, float]]
    objective: Objective = field(default_factory=Objective)
    prompt_format: Literal[1, 2, 3] = 1


def course_for(recipe: Recipe) -> Course:
    if recipe.spec.kind in FIGURE_KINDS:
        return _figure(recipe)
    return {"critic": _critic, "mood": _opposed, "regard": _opposed}.get(recipe.spec.kind, _writing)(recipe)


def _figure(recipe: Recipe) -> Course:
    spec, embedder = recipe.spec, Embedder()
    examples = recipe.rows(Example, spec.data)
    plain = [row.text for row in recipe.rows(Plain, spec.leave_alone)]
    adapting = {row for row, example in enumerate(examples) if example.adapts}
    split = split_by_key([example.key for example in examples], spec.training, adapting)

    def finish(model: LanguageModel, folder: Path) -> dict[str, float]:
        write_rows(Example, examples, folder / EXAMPLES_FILE)
        scores = fit_locator(model, examples, plain, split, spec.training.seed, folder)
        return scores if spec.wordplay else scores | unaided_score(model, spec, examples, split.validation, folder)

    taught = balanced(examples, swapped_example, spec.training.seed) if spec.swap_genders else examples
    draw = PunPairs(taught, split, embedder) if spec.wordplay else FigurePairs(spec, taught, split, embedder)
    return Course(len(examples), split, draw, finish)


def _writing(recipe: Recipe) -> Course:
    spec = recipe.spec
    works = recipe.works()
    taught = balanced(works, swapped_work, spec.training.seed) if spec.swap_genders else works
    pairs = {"planner": planner_pairs, "story": story_pairs, "verse": verse_pairs}[spec.kind]

    def finish(model: LanguageModel, folder: Path) -> dict[str, float]:
        if spec.kind == "story":
            write_rows(Situation, recipe.rows(Situation, spec.commonsense), folder / COMMONSENSE_FILE)
            retold = [*works, *recipe.rows(Work, spec.plots)] if spec.plots else []
            write_rows(Work, retold, folder / EXAMPLES_FILE)
            return fit_taste(model, works, recipe.rows(RatedSentence, spec.ratings), folder)
        if spec.kind == "verse":
            write_rows(Work, works, folder / EXAMPLES_FILE)
        return {}

    split = split_by_key([work.title for work in works], spec.training)
    return Course(
        len(works),
        split,
        lambda row, chance: pairs(taught[row], chance),
        finish,
        prompt_format=3 if spec.kind == "verse" else 2 if spec.kind == "story" else 1,
    )


def _critic(recipe: Recipe) -> Course:
    ratings = recipe.rows(Rating, recipe.spec.data)
    split = split_by_key([row.text for row in ratings], recipe.spec.training)

    def finish(model: LanguageModel, folder: Path) -> dict[str, float]:
        return fit_blend(model, ratings, split, folder)

    return Course(len(ratings), split, lambda row, _: [ratings[row]], finish, Judging(), 2)


def _opposed(recipe: Recipe) -> Course:
    rows = recipe.rows(Opposites, recipe.spec.data)
    lessons = [[Sided(row.positive, 1), Sided(row.negative, -1)] for row in rows]
    split = split_by_key([row.positive for row in rows], recipe.spec.training)
    return Course(len(rows), split, lambda row, _: lessons[row], lambda model, folder: {}, Opposing())
