"""Choosing each line's meter in the light of the whole poem."""

from collections import Counter
from dataclasses import dataclass

from figlang.prosody.feet import FEET, LENGTHS, name_meter
from figlang.prosody.fitting import Fit, fit_line, plain_reading
from figlang.prosody.scheme import is_rhymed
from figlang.prosody.stress import Choice
from figlang.prosody.variations import INVERSION, exact_frame, open_frame

FREE_VERSE, IRREGULAR = "free verse", "irregular"
# How much rarer each foot is than the iamb. Amphibrachs are left out: such lines are usually called anapestic.
_RARITY = {"iambic": 0.0, "trochaic": 0.3, "anapestic": 0.4, "dactylic": 0.5}
_WORST_LINE = 8.0
_HABIT_COST = 1.5
_OTHER_FOOT_COST = 1.8
_OTHER_LENGTH_COST = 1.5
_LONGEST_STANZA = 10
_RULING_SHARE = 0.75
_LINES_THAT_RULE = 5
_STRICT_COST = 1.5

_Fits = dict[tuple[str, int], Fit]


@dataclass(frozen=True)
class Verdict:
    """`meter` is the one that the line is nearest to, and `expected` the one that it is held to."""

    fit: Fit
    meter: str
    expected: str

    @property
    def fits(self) -> bool:
        return bool(self.fit.feet) and self.meter == self.expected and self.fit.holds


def hold_to(lines: list[list[list[Choice]]], pattern: str) -> tuple[str, list[Verdict]]:
    name = name_meter(pattern)
    return name, [_hold_line(line, name) for line in lines]


def infer(lines: list[list[list[Choice]]]) -> tuple[str, list[Verdict]]:
    """The poem's meter, and a verdict on each line."""
    options = [_all_fits(line) for line in lines]
    kind = min(_RARITY, key=lambda kind: _poem_cost(kind, options))
    lengths = [_nearest(fits, kind, [])[1] for fits in options]
    period = _period(lengths)
    meters = [_nearest(fits, kind, _counterparts(lengths, index, period)) for index, fits in enumerate(options)]
    lengths = [length for _, length in meters]
    chosen = [fits[meter] for fits, meter in zip(options, meters, strict=True) if meter in fits and meter[0] == kind]
    if _is_free([fit for fit in chosen if fit.holds], lengths, period, is_rhymed([line[-1][0].word for line in lines])):
        return FREE_VERSE, [Verdict(plain_reading(line), FREE_VERSE, FREE_VERSE) for line in lines]
    usual, count = Counter(filter(None, lengths)).most_common(1)[0]
    ruled = count >= max(_RULING_SHARE * len(lines), _LINES_THAT_RULE)
    verdicts = []
    for index, (line, fits, meter) in enumerate(zip(lines, options, meters, strict=True)):
        # A length that comes round again in the same place, as a stanza's short last line does, is by design.
        stray = ruled and meter[1] not in _counterparts(lengths, index, period)[:2]
        if meter not in fits:
            verdicts.append(Verdict(plain_reading(line), IRREGULAR, _name(kind, usual)))
        elif stray and meter != (kind, usual):
            kept = (kind, usual) if (kind, usual) in fits and fits[kind, usual].holds else meter
            verdicts.append(Verdict(fits[kept], _name(*kept), _name(kind, usual)))
        else:
            verdicts.append(Verdict(fits[meter], _name(*meter), _name(*meter)))
    return _poem_meter(kind, lengths), verdicts


def _hold_line(line: list[list[Choice]], name: str) -> Verdict:
    kind, _, length = name.partition(" ")
    if kind in FEET:
        fit = fit_line(line, open_frame(kind)).get(LENGTHS.index(length) + 1)
    else:
        fit = next(iter(fit_line(line, exact_frame(name)).values()), None)
    if fit and fit.holds:
        return Verdict(fit, name, name)
    fits = _all_fits(line)
    nearest = _nearest(fits, kind, [])
    if nearest in fits and _name(*nearest) != name and (fits[nearest].holds or not fit):
        return Verdict(fits[nearest], _name(*nearest) if fits[nearest].holds else IRREGULAR, name)
    return Verdict(fit, name, name) if fit else Verdict(plain_reading(line), IRREGULAR, name)


def _name(kind: str, length: int) -> str:
    return f"{kind} {LENGTHS[length - 1]}"


def _all_fits(line: list[list[Choice]]) -> _Fits:
    return {(kind, length): fit for kind in _RARITY for length, fit in fit_line(line, open_frame(kind)).items()}


def _poem_cost(kind: str, options: list[_Fits]) -> float:
    of_kind = ([fit for (other, _), fit in fits.items() if other == kind] for fits in options)
    best = [min(fits, key=lambda fit: fit.cost, default=None) for fits in of_kind]
    cost = _RARITY[kind] + sum(min(fit.cost, _WORST_LINE) if fit else _WORST_LINE for fit in best)
    # An inversion in most lines is no variation but another meter: "Half a league onward" is dactylic.
    inverted = sum(fit.feet[0].variation == INVERSION for fit in best if fit)
    return cost + _HABIT_COST * max(inverted - 1 - len(options) / 3, 0)


def _nearest(fits: _Fits, kind: str, lengths: list[int]) -> tuple[str, int]:
    """The cheapest meter, leaning to the poem's foot and to the lengths of like lines. No feet if none is possible."""

    def cost(meter: tuple[str, int]) -> float:
        unlike = sum(length != meter[1] for length in lengths) / max(len(lengths), 1)
        return fits[meter].cost + _OTHER_FOOT_COST * (meter[0] != kind) + _OTHER_LENGTH_COST * unlike

    return min(fits, key=cost, default=(kind, 0))


def _agreement(lengths: list[int], period: int) -> float:
    pairs = list(zip(lengths, lengths[period:], strict=False))
    return sum(a == b != 0 for a, b in pairs) / max(len(pairs), 1)


def _period(lengths: list[int]) -> int:
    """After how many lines the lengths repeat: 1 in a sonnet, 2 in a ballad."""
    periods = range(1, max(min(_LONGEST_STANZA, len(lengths) // 2), 1) + 1)
    return max(periods, key=lambda period: _agreement(lengths, period) - 0.02 * period)


def _counterparts(lengths: list[int], index: int, period: int) -> list[int]:
    """The lengths of the lines in the same place of the pattern, nearest first."""
    places = (index + step * period for step in (-1, 1, -2, 2, -3, 3))
    return [lengths[place] for place in places if 0 <= place < len(lengths)]


def _is_free(kept: list[Fit], lengths: list[int], period: int, rhymed: bool) -> bool:
    """Almost any phrase fits some meter. A poem must show more: rhyme, lengths that repeat, or few substitutions."""
    held = len(kept) / len(lengths)
    regularity = _agreement(lengths, period) if len(lengths) > 1 else 1.0
    if rhymed:
        return held < 0.7 - 0.4 * regularity
    strict = sum(fit.cost < _STRICT_COST and len(fit.feet) > 2 for fit in kept) / len(lengths)
    too_short_to_tell = len(lengths) > 2 and sum(lengths) < 2.5 * len(lengths)
    return held < 0.5 or ((regularity < 0.7 or too_short_to_tell) and strict < 0.8)


def _poem_meter(kind: str, lengths: list[int]) -> str:
    common = Counter(filter(None, lengths)).most_common(2)
    if len(common) == 1 or common[0][1] >= _RULING_SHARE * len(lengths):
        return _name(kind, common[0][0])
    if common[0][1] + common[1][1] < _RULING_SHARE * len(lengths):
        return f"{kind}, in lines of varied length"
    shorter, longer = sorted(length for length, _ in common)
    both = f"{_name(kind, longer)} and {LENGTHS[shorter - 1]}"
    alternates = sum(length == (4, 3)[index % 2] for index, length in enumerate(lengths)) >= 0.8 * len(lengths)
    return f"{both} (common meter)" if kind == "iambic" and alternates else both
