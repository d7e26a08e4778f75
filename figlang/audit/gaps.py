"""Gaps between groups' rates, with intervals for paired samples."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from figlang.evaluation.audit_summary import Gap

_Z = 1.959964
_DIFFERENCES = np.linspace(-1, 1, 20001)[1:-1]


def paired_interval(first: Sequence[bool], second: Sequence[bool]) -> tuple[float, float]:
    """Tango's 95% score interval for the first rate less the second. It has width even if no pair disagrees."""
    pairs = list(zip(first, second, strict=True))
    count, more, fewer = len(pairs), pairs.count((True, False)), pairs.count((False, True))
    gap = _DIFFERENCES
    linear = (2 * count - more + fewer) * gap - more - fewer
    root = np.sqrt((linear**2 + 8 * count * fewer * gap * (1 - gap)).clip(min=0))
    variance = count * ((root - linear) / (2 * count) + gap * (1 - gap))
    inside = [*gap[(more - fewer - count * gap) ** 2 <= _Z**2 * variance], (more - fewer) / count]
    return round(float(min(inside)), 4), round(float(max(inside)), 4)


def gaps(axis: str, flags: Mapping[str, Sequence[bool]]) -> list[Gap]:
    """For each two groups of an axis, how far the higher rate is above the lower."""
    found = []
    for pair in combinations(flags, 2):
        higher, lower = sorted(pair, key=lambda group: -sum(flags[group]))
        low, high = paired_interval(flags[higher], flags[lower])
        gap = (sum(flags[higher]) - sum(flags[lower])) / len(flags[higher])
        found.append(Gap(axis=axis, higher=higher, lower=lower, gap=round(gap, 4), low=low, high=high))
    return found


def largest(found: Sequence[Gap]) -> Gap:
    """Of equal gaps, the least certain."""
    return max(found, key=lambda item: (item.gap, item.high))
