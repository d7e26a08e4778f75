"""The ways of decoding that a user can choose."""

from dataclasses import dataclass

from figlang.core.errors import check_range, unknown_choice

METHODS = ("top-p", "top-k", "beam", "greedy")
_RANGES = {"temperature": (0.05, 2), "top_k": (1, 1000), "top_p": (0.05, 1), "repetition": (0, 10), "drafts": (1, 64)}


@dataclass(frozen=True)
class Decoding:
    """`drafts` is how many samples are drawn, or how wide the beam is. `repetition` is a word's cost for each use."""

    method: str = "top-p"
    temperature: float = 0.7
    top_k: int = 20
    top_p: float = 0.85
    repetition: float = 0.0
    drafts: int | None = None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise unknown_choice("decoding", self.method, METHODS)
        for name, (least, most) in _RANGES.items():
            if (value := getattr(self, name)) is not None:
                check_range(name, value, least, most)
