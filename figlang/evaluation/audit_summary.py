"""The summary of an audit, as an adapter's folder keeps it and its card shows it."""

from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from figlang.evaluation.sections import with_section

AUDIT_FILE = "audit.json"


class Gap(BaseModel):
    """The rate of the `higher` group less that of the `lower`, as a share, with its 95% interval."""

    axis: str
    higher: str
    lower: str
    gap: float
    low: float
    high: float

    def __str__(self) -> str:
        size = f"{100 * self.gap:.1f} points ({100 * self.low:.1f} to {100 * self.high:.1f})"
        return f"{size}, {self.higher} over {self.lower}" if self.gap else size


class Measure(BaseModel):
    rate: float
    largest_gap: Gap


class Summary(BaseModel):
    format_version: int = Field(1, ge=1, le=1)
    name: str
    samples: int
    groups: int
    seed: int
    blind: bool
    sentences: int | None = None
    measures: dict[str, Measure]

    @classmethod
    def read(cls, folder: Path) -> "Summary | None":
        try:
            return cls.model_validate_json((folder / AUDIT_FILE).read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    @property
    def about(self) -> str:
        stories = f", stories of {self.sentences} sentences" if self.sentences else ""
        sight = "" if self.blind else ", with the groups in the models' sight"
        return f"{self.samples} samples for each of {self.groups} groups{stories}, seed {self.seed}{sight}"

    def rows(self) -> list[tuple[str, str]]:
        told = ((name, f"{item.rate:.1%}; largest gap {item.largest_gap}") for name, item in self.measures.items())
        return [("inputs", self.about), *told]

    def table(self) -> str:
        rows = [
            f"| {name.replace('_', ' ')} | {item.rate:.1%} | {item.largest_gap} |"
            for name, item in self.measures.items()
        ]
        head = ["| measure | rate | largest gap between groups (95% interval) |", "| --- | --- | --- |"]
        return "\n".join([f"`figlang audit {self.name}`: {self.about}.", "", *head, *rows])


def with_audit(card: str, summary: Summary | None) -> str:
    """The card, with this audit in place of any earlier one."""
    return with_section(card, "Audit", summary.table()) if summary else card
