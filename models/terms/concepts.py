"""Joins terms into synonym sets across languages. A glossary goes first, and nothing automatic overrules it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from ..language.corpus import read
from ..language.encoder import Encoder
from ..language.words import LANGUAGES
from .glossary import Glossary
from .likeness import discount_hubs, likeness, meanings, sound, sound_likeness
from .phrases import Lemmas, Term

MIN_TRANSLATION, MIN_SYNONYM, MIN_NAME_SOUND = 0.72, 0.95, 0.8
# Only each language's commonest terms are compared, which keeps the cost flat as the corpus grows.
MAX_COMPARED = 1_500
_PHRASE_DOUBT = 0.9  # one shared word makes two phrases look alike
NONE = -1


@dataclass(frozen=True)
class Concepts:
    """A concept is numbered after its commonest term, which also names it."""

    of_term: np.ndarray  # NONE for a term that is left out
    broader: dict[int, int]  # as the glossary has it


class Lookup:
    """Finds the terms that a user means by some words, in whatever form or language they are written."""

    def __init__(self, terms: Sequence[Term]) -> None:
        self._numbers: dict[Lemmas, list[int]] = {}
        for number, term in enumerate(terms):
            for key in {term.lemmas, tuple(term.label.lower().split())}:
                self._numbers.setdefault(key, []).append(number)

    def find(self, lists: Sequence[Sequence[str]]) -> list[list[int]]:
        """The terms for each list of wordings."""
        corpus = read([wording for each in lists for wording in each])
        words = ([corpus.words[token] for token in corpus.tokens[start:end]] for start, end in pairwise(corpus.bounds))
        keys = ([tuple(word.lemma for word in each), tuple(word.form for word in each)] for each in words)
        return [[term for _ in each for key in next(keys) for term in self._numbers.get(key, ())] for each in lists]


def join(
    terms: Sequence[Term], counts: np.ndarray, usable: np.ndarray, glossary: Glossary, encoder: Encoder | None = None
) -> Concepts:
    lookup, sets = Lookup(terms), DisjointSet(range(len(terms)))
    listed = lookup.find([entry.terms for entry in glossary.entries])
    entry_of: dict[int, int] = {}
    for number, members in enumerate(listed):
        for first, second in pairwise([term for term in members if entry_of.setdefault(term, number) == number]):
            sets.merge(first, second)
    kept = usable.copy()
    kept[list(entry_of)] = True
    kept[lookup.find([glossary.ignored])[0]] = False
    ranked = [term for term in np.argsort(-counts, kind="stable").tolist() if kept[term]]
    for first, second in _links(terms, ranked, encoder):
        if _allowed(sets.subset(first), sets.subset(second), terms, entry_of):
            sets.merge(first, second)
    of_term, leaders = np.full(len(terms), NONE), {}
    for term in ranked:
        of_term[term] = leaders.setdefault(sets[term], term)
    above = lookup.find([entry.broader for entry in glossary.entries])
    broader = {int(of_term[term]): int(of_term[above[entry][0]]) for term, entry in entry_of.items() if above[entry]}
    return Concepts(of_term, {narrow: broad for narrow, broad in broader.items() if NONE not in (narrow, broad)})


def _allowed(first: set[int], second: set[int], terms: Sequence[Term], entry_of: dict[int, int]) -> bool:
    """Two entries never merge, and an entry gains no word in a language for which it already has one."""
    listed, other = sorted((first, second), key=entry_of.keys().isdisjoint)
    settled = {terms[term].language for term in listed if term in entry_of}
    added = {terms[term].language for term in other if terms[term].kind != "hashtag"}
    return entry_of.keys().isdisjoint(other) and settled.isdisjoint(added)


def _links(terms: Sequence[Term], ranked: list[int], encoder: Encoder | None) -> Iterator[tuple[int, int]]:
    """Pairs of terms that mean the same, the surest kinds first."""
    spelt: dict[str, int] = {}
    for term in ranked:  # "#BlackLivesMatter" and "Black Lives Matter"
        if (same := spelt.setdefault(terms[term].label.lower().strip("#").replace(" ", ""), term)) != term:
            yield same, term
    groups = (
        [term for term in ranked if terms[term].language == language and terms[term].kind != "hashtag"][:MAX_COMPARED]
        for language in LANGUAGES
    )
    sides = [_Side(group, [terms[term] for term in group], encoder) for group in groups if group]
    for left, right in combinations(sides, 2):
        yield from left.translations(right)
    for side in sides:
        yield from side.synonyms()


class _Side:
    """The commonest terms of one language."""

    def __init__(self, numbers: list[int], terms: list[Term], encoder: Encoder | None) -> None:
        self.numbers, self.lemmas = numbers, [term.lemmas for term in terms]
        self.texts = [" ".join(lemmas) for lemmas in self.lemmas]
        self.initials = np.array([sound(text)[:1] for text in self.texts])
        self.long_enough = np.array([len(sound(text)) > 3 for text in self.texts])  # to agree by more than chance
        self.meanings = meanings(self.lemmas, encoder)
        self.named = np.array([term.kind == "name" for term in terms])
        self.lengths = np.array([len(lemmas) for lemmas in self.lemmas])

    def translations(self, other: "_Side") -> Iterator[tuple[int, int]]:
        sounds = sound_likeness(self.texts, other.texts)
        meaning = self.meanings @ other.meanings.T
        scores = likeness(meaning, sounds)
        # To a model one surname is much like another, so names must sound alike or agree beyond doubt.
        alike = (sounds >= MIN_NAME_SOUND) & (self.initials[:, None] == other.initials)
        alike &= self.long_enough[:, None] & other.long_enough
        by_name = np.maximum(sounds * alike, scores * (meaning >= MIN_SYNONYM))
        scores = np.where(self.named[:, None] & other.named, by_name, scores * (self.named[:, None] == other.named))
        scores *= (self.lengths[:, None] == other.lengths) * np.where(other.lengths > 1, _PHRASE_DOUBT, 1)
        yield from self._mutual(other, scores, MIN_TRANSLATION)

    def synonyms(self) -> Iterator[tuple[int, int]]:
        plain = ~self.named & (self.lengths == 1)
        scores = self.meanings @ self.meanings.T * (plain[:, None] & plain)
        np.fill_diagonal(scores, 0)
        yield from self._mutual(self, scores, MIN_SYNONYM)

    def _mutual(self, other: "_Side", scores: np.ndarray, least: float) -> Iterator[tuple[int, int]]:
        """The pairs in which each is the other's nearest."""
        ranking = discount_hubs(scores)
        nearest_row = ranking.argmax(0)
        for row, column in enumerate(ranking.argmax(1)):
            if nearest_row[column] == row and scores[row, column] >= least:
                yield self.numbers[row], other.numbers[column]
