"""Teaching a figure three skills: to reuse an idea that it is shown, to adapt one, and to invent."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from figlang.adapters.manifest import Description
from figlang.adapters.rows import Example
from figlang.decoding.spelling import plain
from figlang.engine.encoders import Embedder
from figlang.figures.carrying import spelling_of
from figlang.figures.pattern import writes_sentences
from figlang.figures.prompts import figure_answer, figure_prompt, pun_prompt
from figlang.figures.puns import context_words, swap_last
from figlang.figures.retrieval import ExampleIndex, embed_examples, embed_places
from figlang.figures.spans import Place
from figlang.figures.words import FUNCTION_WORDS, content_words, lemma, lower_words, verb_lemma
from figlang.training.pairs import Pair, Split

# The shares of prompts, added up, that show the row's own idea, only its neighbours, and only those of other keys.
# The rest show none. Among few examples a new sentence seldom has a near one, so most prompts teach the rule itself.
_SHARES, _SHARES_AMONG_FEW, _NO_IDEAS = (0.55, 0.72, 0.88), (0.25, 0.3, 0.35), (0.0, 0.0, 0.0)
_FEW_EXAMPLES = 600
_DISGUISED = 0.5
_PRONOUNS = (("my", "your", "his", "her", "our", "their", "its"), ("me", "him", "us", "them"))


class FigurePairs:
    def __init__(self, spec: Description, examples: Sequence[Example], split: Split, embedder: Embedder) -> None:
        self._spec = spec
        self._examples = examples
        few = len(examples) < _FEW_EXAMPLES
        self._shares = _NO_IDEAS if writes_sentences(spec) else _SHARES_AMONG_FEW if few else _SHARES
        self._places = [Place(example.text, *example.place) for example in examples]
        self._index = ExampleIndex(examples, embed_examples(embedder, examples), spec.retrieval)
        self._queries = embed_places(embedder, self._places)
        self._keys = np.unique([example.key for example in examples], return_inverse=True)[1]
        self._held_out = split.validation
        forms = defaultdict(set)
        for word in {word for example in examples for word in lower_words(example.result)} - FUNCTION_WORDS:
            forms[verb_lemma(word)].add(word)
        self._verb_forms = {word: sorted(group) for verb, group in forms.items() if verb for word in group}

    def __call__(self, row: int, chance: random.Random) -> Iterator[Pair]:
        example, place, count = self._examples[row], self._places[row], self._spec.retrieval.ideas
        likeness = self._index.likeness([place], {part: rows[row : row + 1] for part, rows in self._queries.items()})[0]
        likeness[[row, *self._held_out]] = -np.inf
        shown, own_withheld, key_withheld = self._shares
        skill, chosen = 0 if example.adapts else chance.random(), None
        if skill >= own_withheld:
            likeness[self._keys == self._keys[row]] = -np.inf
        ideas = [
            self._examples[number].idea for number in self._index.nearest(likeness, count * (skill < key_withheld))
        ]
        if skill < shown:
            del ideas[count - 1 :]
            chosen = chance.randint(0, len(ideas))
            ideas.insert(chosen, self._disguise(example, chance))
        spelling = spelling_of(place, writes_sentences(self._spec))
        prompt = figure_prompt(self._spec.name, place, ideas, spelling)
        yield prompt, figure_answer(chosen, spelling.hide(example.replacement), example.tail)

    def _disguise(self, example: Example, chance: random.Random) -> str:
        """The idea as another sentence might have held it: in another tense, person or case."""
        if example.tail or example.adapts or chance.random() >= _DISGUISED:
            return example.idea
        words = example.idea.split()
        if words[0] != "I":
            words[0] = words[0].capitalize() if chance.random() < 0.15 else words[0].lower()
        for place, word in enumerate(words):
            leads_phrase = example.replacement.startswith(example.idea) and (place == 0 or words[place - 1] == "and")
            forms = self._verb_forms.get(word) if leads_phrase else None
            words[place] = chance.choice(forms or next((group for group in _PRONOUNS if word in group), [word]))
        return " ".join(words)


class PunPairs:
    def __init__(self, examples: Sequence[Example], split: Split, embedder: Embedder) -> None:
        self._examples = examples
        self._embedder = embedder
        self._by_alt = defaultdict(list)
        for row in split.train:
            self._by_alt[lemma(examples[row].alt)].append(row)

    def __call__(self, row: int, chance: random.Random) -> Iterator[Pair]:
        item = self._examples[row]
        words = content_words(item.replacement) or [item.word]
        about = " ".join([item.word, *item.senses[:1]])
        context = context_words(self._embedder, about, words, self._embedder.embed(words), f"{item.word} {item.alt}")
        others = [self._examples[other] for other in self._by_alt[lemma(item.alt)] if other != row]
        near = chance.choice(others) if others and chance.random() < 0.8 else None
        subject = chance.choice([item.key, item.text, item.word])
        example = swap_last(near.replacement, near.word, near.alt) if near else ""
        yield (
            pun_prompt(subject, item.word, item.alt, context, example),
            plain(swap_last(item.replacement, item.word, item.alt)),
        )
