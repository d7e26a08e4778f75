"""An adapter that writes lines of verse, with the words and endings that it draws on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from figlang.adapters.catalog import Adapter
from figlang.adapters.rows import Example, Work, examples_file, read_rows
from figlang.figures.workshop import Workshop
from figlang.writing.endings import Endings
from figlang.writing.openings import Openings
from figlang.writing.passages import Passages
from figlang.writing.prompts import LINE_MARK, SceneBrief, sentence_prompt, verse_opening, verse_prompt
from figlang.writing.stand_ins import StandIns
from figlang.writing.verse_words import VerseWords, last_word

_PROSE_LINES = 9000


@dataclass(frozen=True)
class LineBrief:
    """What the writer of a line is told, in the model's spelling."""

    title: str
    earlier: Sequence[str]
    keywords: Sequence[str]
    image: str
    syllables: int
    closes: bool


class Poet:
    """With `zero_shot`, the story adapter writes, and its words and endings come from the figures' prose examples."""

    def __init__(self, workshop: Workshop, zero_shot: bool) -> None:
        self.workshop = workshop
        self.adapter: Adapter = workshop.catalog.of_kind("story" if zero_shot else "verse")
        self._poems: list[Work] = []
        if zero_shot:
            figures = map(workshop.catalog.figure, workshop.catalog.default_figures())
            examples = [item for figure in figures for item in read_rows(Example, examples_file(figure.folder))]
            lines = [(item.key, item.result) for item in examples[:: len(examples) // _PROSE_LINES + 1]]
        else:
            self._poems = read_rows(Work, examples_file(self.adapter.folder))
            lines = [(poem.title, line.text) for poem in self._poems for line in poem.lines]
        self.words = VerseWords(workshop.model, workshop.embedder, [text for _, text in lines])
        self.endings = Endings(workshop.embedder, lines, self.words.words)
        # Prose is not cut into lines, so its openings seldom stand by themselves.
        self.openings = (
            None if zero_shot else Openings(workshop.embedder, [text for _, text in lines], self.endings.vectors)
        )

    @cached_property
    def passages(self) -> Passages | None:
        """None if the adapter has not learned to rework a line."""
        can_rework = self._poems and self.adapter.manifest.prompt_format >= 3
        return Passages(self.workshop.embedder, self._poems, self.endings.vectors) if can_rework else None

    @cached_property
    def stand_ins(self) -> StandIns:
        return StandIns(self._poems)

    def ask(self, brief: LineBrief, ending: str) -> tuple[str, str]:
        """The prompt, and the words with which the answer opens."""
        manifest, earlier = self.adapter.manifest, brief.earlier
        if manifest.kind == "verse" and manifest.prompt_format == 1:
            prompt = verse_prompt(brief.title, earlier, brief.keywords, brief.image, brief.closes, None)
            return prompt, verse_opening(last_word(ending))
        if manifest.kind == "verse":
            prompt = verse_prompt(brief.title, earlier, brief.keywords, "", brief.closes, brief.syllables)
            return prompt, verse_opening(ending)
        if manifest.prompt_format == 1:
            return sentence_prompt(brief.title, earlier, [*brief.keywords, ending], False, []), ""
        return SceneBrief(brief.title, "", (), earlier[-1:], [[*brief.keywords[:1], ending]]).prompt, LINE_MARK
