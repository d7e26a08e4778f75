"""A figure that follows a rule, as litotes does: its adapter answers a new sentence better than a neighbour can.

Training measures this, as the share of held-out rows whose answer the adapter finds with no example shown.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from figlang.adapters.manifest import Description, Manifest
from figlang.decoding.search import Constraint, Request
from figlang.decoding.spelling import Spelling
from figlang.figures.prompts import figure_prompt, idea_choice
from figlang.figures.spans import Place

OWN_ANSWERS = "finds_answer_unaided"
BEAM = 4
_LEAST_SKILL = 0.15
_LEAST_LIKENESS = 0.45
# An edit often has several right answers, so one that holds a twentieth of the probability is still worth a half.
_ROOT = 4
_CRITIC_SHARE = 0.2


def writes_sentences(spec: Description) -> bool:
    """Whether the figure rewrites a whole sentence from its own words, so that no example has an image to lend."""
    return spec.kind == "compose" and not spec.wordplay


def unaided_request(
    name: str, folder: Path, place: Place, spelling: Spelling, longest: int, constraints: Sequence[Constraint] = ()
) -> Request:
    prompt = figure_prompt(name, place, [], spelling)
    return Request(prompt, folder, idea_choice(None), constraints, BEAM, max_tokens=longest)


@dataclass(frozen=True)
class Pattern:
    skill: float

    @classmethod
    def of(cls, manifest: Manifest) -> "Pattern | None":
        skill = manifest.scores.get(OWN_ANSWERS)
        return cls(skill) if skill is not None and (skill >= _LEAST_SKILL or writes_sentences(manifest)) else None

    @property
    def likeness(self) -> float:
        """How near an example has to be to rival the adapter's own answers."""
        return _LEAST_LIKENESS + (1 - _LEAST_LIKENESS) * self.skill

    def worth(self, log_probability: float, critic: float) -> float:
        """Of an own answer, from its probability and its place's. The critic learnt to distrust all invention."""
        own = min(0.6 + self.skill, 1) * math.exp(log_probability / _ROOT)
        return (1 - _CRITIC_SHARE) * own + _CRITIC_SHARE * critic
