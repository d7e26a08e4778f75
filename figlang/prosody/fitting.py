"""The least strained way to read a line in a meter, by dynamic programming over words, readings and feet."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from figlang.prosody.stress import WRENCHED, Choice, Weight
from figlang.prosody.variations import FEMININE, HEADLESS, Foot, Frame

_BEAM = 9.0
_STRAIN_A_LINE, _STRAIN_A_SYLLABLE, _STRAIN_A_TRIPLE_SYLLABLE = 1.1, 0.06, 0.16
_FORGIVEN = 0.4  # The share of an accepted variation's cost that only ranks readings, and is no strain.


@dataclass(frozen=True)
class Fit:
    cost: float
    choices: tuple[Choice, ...]
    feet: tuple[Foot, ...]
    marks: str
    triple: bool = False

    def by_word(self) -> Iterator[tuple[Choice, str]]:
        start = 0
        for choice in self.choices:
            yield choice, self.marks[start : start + len(choice.weights)]
            start += len(choice.weights)

    def strain(self, choice: Choice, marks: str) -> float:
        """The cost of the word's most strained syllable."""
        pairs = zip(choice.weights, marks, strict=True)
        return max((weight.cost(mark, self.triple) for weight, mark in pairs), default=0.0)

    @property
    def wrenched(self) -> list[Choice]:
        """The words that would have to be mispronounced."""
        return [choice for choice, marks in self.by_word() if self.strain(choice, marks) >= WRENCHED]

    @property
    def holds(self) -> bool:
        """Whether the meter is still heard: no word is wrenched, and the liberties do not pile up."""
        if not self.triple and {HEADLESS, FEMININE} <= {foot.variation for foot in self.feet}:
            return False  # Together they turn an iambic line into a trochaic one.
        accepted = sum(foot.cost for foot in self.feet) + sum(choice.reading.cost for choice in self.choices)
        allowed = _STRAIN_A_LINE + (_STRAIN_A_TRIPLE_SYLLABLE if self.triple else _STRAIN_A_SYLLABLE) * len(self.marks)
        return self.cost - _FORGIVEN * accepted <= allowed and not self.wrenched


class _State(NamedTuple):
    feet: int
    run: str
    after_pause: bool
    ended: bool


_Path = tuple[float, tuple[Choice, ...], tuple[Foot, ...]]


def fit_line(line: list[list[Choice]], frame: Frame) -> dict[int, Fit]:
    """The best fit for each number of feet that the line can fill."""
    paths: dict[_State, _Path] = {_State(0, "", False, False): (0.0, (), ())}
    for choices in line:
        reached: dict[_State, _Path] = {}
        for choice in choices:
            extended = {
                state: (cost + choice.reading.cost, (*chosen, choice), feet)
                for state, (cost, chosen, feet) in paths.items()
            }
            for index, weight in enumerate(choice.weights):
                extended = _add_syllable(extended, weight, choice.word.after_pause and not index, frame)
            for state, path in extended.items():
                _keep_cheaper(reached, state, path)
        if not reached:
            return {}
        ceiling = min(path[0] for path in reached.values()) + _BEAM
        paths = {state: path for state, path in reached.items() if path[0] <= ceiling or state.ended}
    return {
        state.feet: Fit(cost, chosen, feet, "".join(foot.marks for foot in feet), frame.triple)
        for state, (cost, chosen, feet) in paths.items()
        if state.ended
    }


def plain_reading(line: list[list[Choice]]) -> Fit:
    """The line as it would be spoken, with no meter and so no feet."""
    usual = tuple(choices[0] for choices in line)
    return Fit(0.0, usual, (), "".join(weight.spoken for choice in usual for weight in choice.weights))


def _add_syllable(paths: dict[_State, _Path], weight: Weight, after_pause: bool, frame: Frame) -> dict[_State, _Path]:
    reached: dict[_State, _Path] = {}
    for state, (cost, chosen, feet) in paths.items():
        if state.ended or state.feet >= len(frame.places):
            continue
        paused = state.after_pause if state.run else after_pause
        for mark in "ws":
            completed = frame.places[state.feet].get(state.run + mark)
            if completed is None:
                continue
            total = cost + weight.cost(mark, frame.triple)
            _keep_cheaper(reached, _State(state.feet, state.run + mark, paused, False), (total, chosen, feet))
            for foot in completed:
                if state.feet + foot.width <= len(frame.places):
                    closed = (total + foot.cost + (0.0 if paused else foot.unpaused), chosen, (*feet, foot))
                    _keep_cheaper(reached, _State(state.feet + foot.width, "", False, foot.last), closed)
    return reached


def _keep_cheaper(paths: dict[_State, _Path], state: _State, path: _Path) -> None:
    if state not in paths or path[0] < paths[state][0]:
        paths[state] = path
