"""A portrait's concepts: where each is used, how telling it is, and how the key ones relate."""

from functools import cached_property
from typing import Any

import numpy as np

from ..language.corpus import Corpus
from ..language.encoder import Encoder
from ..terms import relations
from ..terms.concepts import NONE, join
from ..terms.glossary import Glossary
from ..terms.phrases import find_phrases
from ..terms.weights import expected_counts, keyness, parts_of, well_formed
from .records import KeyTerm

_KINDS = ("word", "phrase", "name", "hashtag")
_MIN_C_VALUE = 6
_EVERYDAY_SHARE = 3e-6
_MIN_KEYNESS = 3.84  # G² at p = 0.05


class Vocabulary:
    """Concepts are numbered as their leading terms are, so every array here has a place for each term."""

    def __init__(self, corpus: Corpus, ordinary: Corpus | None, glossary: Glossary, encoder: Encoder | None) -> None:
        # Among many texts, a term that occurs once or twice is not worth the memory.
        self.phrases = phrases = find_phrases(corpus, min_count=int(np.log10(max(len(corpus) / 100, 10))))
        self.expected = expected_counts(phrases, ordinary)
        self.concepts = join(phrases.terms, phrases.counts, well_formed(phrases, _MIN_C_VALUE), glossary, encoder)
        self._kept = self.concepts.of_term != NONE
        self.uses = self._uses(self._kept[phrases.term_of])
        self.texts = np.asarray(self.uses.sum(0)).ravel().astype(int)
        self._counts, self._expected = self._sum(phrases.counts), self._sum(self.expected).clip(1e-9)
        self.keyness = keyness(self._counts, self._expected)

    def label(self, concept: int) -> str:
        return self.phrases.terms[concept].label

    @cached_property
    def kinds(self) -> np.ndarray:
        return np.array([term.kind for term in self.phrases.terms], str)

    def key_concepts(self, limit: int) -> np.ndarray:
        """The most telling of each kind, so that hashtags cannot crowd out the words."""
        ranked = np.argsort(-self.keyness, kind="stable")
        ranked = ranked[
            (self.keyness[ranked] >= _MIN_KEYNESS) & (self.texts[ranked] >= min(2, self.texts.max(initial=1)))
        ]
        return ranked[np.isin(ranked, np.concatenate([ranked[self.kinds[ranked] == kind][:limit] for kind in _KINDS]))]

    def distinct_uses(self, concepts: np.ndarray) -> Any:
        """Texts by these concepts, without uses inside another: "House" is no companion of "White House"."""
        chosen = np.isin(self.concepts.of_term, concepts)
        return self._uses(chosen[self.phrases.term_of] & self.phrases.outermost(chosen))[:, concepts]

    def coined_uses(self) -> Any:
        """Texts by the concepts that one author can take from another. Words, names and "last night" are everyone's."""
        unusual = self.expected <= _EVERYDAY_SHARE * len(self.phrases.corpus.tokens)
        coined = (self.kinds == "hashtag") | ((self.kinds == "phrase") & unusual)
        return self._uses((self._kept & coined[self.concepts.of_term])[self.phrases.term_of])

    def key_terms(self, concepts: np.ndarray) -> list[KeyTerm]:
        labels, column = [self.label(x) for x in concepts], {x: place for place, x in enumerate(concepts.tolist())}
        known = [
            {column[narrow]: column[broad] for narrow, broad in links.items() if narrow in column and broad in column}
            for links in (self.concepts.broader, self._heads(concepts))
        ]
        broader = relations.hierarchy(self.uses[:, concepts], known)
        associated = relations.associations(self.distinct_uses(concepts))
        return [
            KeyTerm(
                term=labels[place],
                kind=self.phrases.terms[concept].kind,
                entity=next(filter(None, (self.phrases.terms[x].entity for x in self._members(concept))), None),
                synonyms=self._synonyms(concept),
                texts=int(self.texts[concept]),
                lift=round(float(self._counts[concept] / self._expected[concept]), 1),
                keyness=round(float(self.keyness[concept]), 1),
                associated=[labels[other] for other in associated[place]],
                broader=labels[broader[place]] if place in broader else None,
                narrower=[labels[narrow] for narrow in sorted(broader) if broader[narrow] == place],
            )
            for concept, place in column.items()
        ]

    def _heads(self, concepts: np.ndarray) -> dict[int, int]:
        """A phrase is narrower than its head: its last noun in English, its first in Russian and Ukrainian."""
        terms, heads = self.phrases.terms, {}
        concept_of = {terms[term].lemmas: concept for concept in concepts.tolist() for term in self._members(concept)}
        nouns = {term.lemmas for term in terms}
        for concept in concepts.tolist():
            lemmas, english = terms[concept].lemmas, terms[concept].language == "en"
            words = [(lemma,) for lemma in lemmas if (lemma,) in nouns]
            if words and terms[concept].kind == "phrase":
                head = words[-1 if english else 0][0]
                if wider := [part for part in parts_of(lemmas) if head in part and part in concept_of]:
                    heads[concept] = concept_of[wider[-1]]
        return heads

    def _members(self, concept: int) -> list[int]:
        members = np.flatnonzero(self.concepts.of_term == concept).tolist()
        return sorted(members, key=lambda term: -self.phrases.counts[term])

    def _synonyms(self, concept: int) -> dict[str, list[str]]:
        synonyms: dict[str, list[str]] = {}
        for term in (self.phrases.terms[member] for member in self._members(concept)):
            if term.label not in synonyms.setdefault(term.language, []):
                synonyms[term.language].append(term.label)
        return synonyms

    def _sum(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.concepts.of_term[self._kept], values[self._kept], len(self.phrases.terms))

    def _uses(self, occurrences: np.ndarray) -> Any:
        phrases = self.phrases
        texts = phrases.corpus.text_of[phrases.starts[occurrences]]
        concepts = self.concepts.of_term[phrases.term_of[occurrences]]
        return relations.incidence(texts, concepts, (len(phrases.corpus), len(phrases.terms)))
