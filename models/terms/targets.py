"""What opinions are about, found without labels (Hu and Liu's tests, C-value, and RlogF growth from seeds)."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from ..language.vectors import bundled_vectors
from ..language.words import Part
from ..tone.model import is_opinion
from .phrases import Phrases, Term, number_lemmas
from .relations import incidence
from .weights import c_values

MIN_SUPPORT = 0.005  # of the sentences
ALWAYS_FREQUENT = 20
MIN_LIFT, MIN_GROWN_LIFT = 5, 15  # times commoner than in ordinary text
MAX_POINTED_AT = 0.15
MIN_PURE = 2  # uses of a single word outside every accepted phrase
MIN_C_VALUE = 15
MIN_COHESION = 0.25  # the share of a noun's uses that an adjective needs to become part of its name
MAX_GAP = 3
GROWTH_ROUNDS, GROWTH, MIN_RLOGF = 3, 0.25, 1.0
MIN_LIKENESS = 0.6
_MAX_SEEDS = 500
_POINTERS = {"this", "these", "my", "our", "last", "next", "first", "few", "i", "we", "you", "they", "it", "to"}
_POINTERS |= {"мой", "мій", "наш", "свой", "свій", "следующий", "наступний", "несколько", "кілька"}


@dataclass(frozen=True)
class Targets:
    phrases: Phrases
    accepted: np.ndarray  # for each term

    @cached_property
    def mentions(self) -> np.ndarray:
        """The occurrences of targets, the longest where they nest."""
        return np.flatnonzero(self.accepted[self.phrases.term_of] & self.phrases.outermost(self.accepted))

    def spans(self) -> np.ndarray:
        """Each mention's first and past-last token. In English it takes in its whole compound, as in "tuna roll"."""
        corpus = self.phrases.corpus
        noun = corpus.per_token(lambda word: word.part == Part.NOUN and word.language == "en")
        compound = corpus.stretches(~(noun & np.roll(noun, -1)))
        first, last = compound[self.phrases.starts[self.mentions]], compound[self.phrases.ends[self.mentions] - 1]
        return np.column_stack([np.searchsorted(compound, first), np.searchsorted(compound, last, "right")])


def find_targets(phrases: Phrases, expected: np.ndarray, seeds: np.ndarray | None = None) -> Targets:
    """`expected` is each term's count in ordinary text, and `seeds` marks the terms known to be targets."""
    counts, single = phrases.counts, phrases.lengths == 1
    seeded = np.zeros(len(counts), bool) if seeds is None else seeds
    frequent = counts >= np.clip(MIN_SUPPORT * phrases.corpus.sentence_of.max(initial=0), 2, ALWAYS_FREQUENT)
    eligible = (counts >= MIN_LIFT * expected) & _free_of_opinion(phrases) & ~_pointed_at(phrases)
    termlike = c_values(phrases.counts_by_lemmas) >= MIN_C_VALUE
    compounds = ~single & eligible & (frequent | termlike) & (compact_sentences(phrases) >= 2)
    pure = single & eligible & (phrases.count(phrases.outermost(compounds)) >= np.minimum(MIN_PURE, counts))
    accepted = seeded | compounds | (pure & frequent)
    # The user's seeds steer the growth; without any, everything accepted so far does.
    grown = grow(
        phrases, seeded if seeded.any() else accepted, pure & ~accepted & (counts >= MIN_GROWN_LIFT * expected)
    )
    return Targets(phrases, accepted | grown | (pure & _alike(phrases, accepted)))


def _pointed_at(phrases: Phrases) -> np.ndarray:
    """Marks the setting of a story, as in "my friend" and "two years", and the verbs that look like nouns."""
    corpus = phrases.corpus
    pointer = corpus.per_token(lambda word: word.lemma in _POINTERS or word.form.isdigit())
    pointed = phrases.count((np.roll(pointer, 1) & (np.diff(corpus.text_of, prepend=-1) == 0))[phrases.starts])
    return (pointed > MAX_POINTED_AT * phrases.counts) & np.array([term.kind != "name" for term in phrases.terms], bool)


def _free_of_opinion(phrases: Phrases) -> np.ndarray:
    """Keeps "hard drive" and "Russian troops", but not "great food", whose adjective is the opinion."""
    corpus, counts = phrases.corpus, phrases.counts_by_lemmas
    adjectives = [word for word in corpus.words if word.part == Part.ADJECTIVE]
    plain, judging = {word.lemma for word in adjectives}, {word.lemma for word in adjectives if is_opinion(word)}

    def is_free(term: Term) -> bool:
        if term.kind != "phrase" or plain.isdisjoint(term.lemmas[:-1]):
            return term.kind != "hashtag"
        cohesive = counts[term.lemmas] >= MIN_COHESION * counts.get(term.lemmas[-1:], 0)
        return cohesive and judging.isdisjoint(term.lemmas)

    return np.array([is_free(term) for term in phrases.terms], bool)


def compact_sentences(phrases: Phrases) -> np.ndarray:
    """For each phrase, the sentences that hold its words in order, each within MAX_GAP words of the last."""
    corpus, result = phrases.corpus, np.zeros(len(phrases.terms), int)
    lemmas, sentence = number_lemmas(corpus).astype(np.int64), corpus.sentence_of
    example = np.zeros(len(phrases.terms), int)
    example[phrases.term_of] = phrases.starts
    for length in np.unique(phrases.lengths[phrases.lengths > 1]):
        terms, radix = np.flatnonzero(phrases.lengths == length), len(corpus.words) ** np.arange(length)
        keys = lemmas[example[terms, None] + np.arange(length)] @ radix
        terms, keys = terms[np.argsort(keys)], np.sort(keys)
        starts, found = np.flatnonzero(np.isin(lemmas, lemmas[example[terms]])), []
        for gaps in product(range(1, MAX_GAP + 1), repeat=length - 1):
            places = starts[starts + sum(gaps) < len(lemmas), None] + np.cumsum([0, *gaps])
            places = places[sentence[places[:, 0]] == sentence[places[:, -1]]]
            seen = lemmas[places] @ radix
            match = np.searchsorted(keys, seen).clip(max=len(keys) - 1)
            found.append((sentence[places[:, 0]].astype(np.int64) * len(result) + terms[match])[keys[match] == seen])
        result += np.bincount(np.unique(np.concatenate(found)) % len(result), minlength=len(result))
    return result


def grow(phrases: Phrases, seeds: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """Adds, round by round, the candidates with the best RlogF = log2(F) * F / N.

    N counts a candidate's sentences, and F those that also hold a term accepted so far.
    """
    sentence, known = phrases.corpus.sentence_of[phrases.starts], seeds.copy()
    shape = len(phrases.terms), int(sentence.max(initial=0)) + 1
    used_in = incidence(phrases.term_of, sentence, shape)
    for _ in range(GROWTH_ROUNDS):
        together = used_in @ (used_in.T @ known > 0)
        rlogf = np.log2(together.clip(1)) * together / np.diff(used_in.indptr) * (candidates & ~known)
        best = np.argsort(-rlogf, kind="stable")[: max(5, int(GROWTH * known.sum()))]
        known[best[rlogf[best] >= MIN_RLOGF]] = True
    return known


def _alike(phrases: Phrases, accepted: np.ndarray) -> np.ndarray:
    """Marks the words that mean nearly the same as two targets: counting cannot find a dish named only once."""
    vectors = bundled_vectors().of(term.lemmas[-1] for term in phrases.terms)
    seeds = np.flatnonzero(accepted & (phrases.lengths == 1))
    seeds = seeds[np.argsort(-phrases.counts[seeds], kind="stable")[:_MAX_SEEDS]]
    return (vectors @ vectors[seeds].T >= MIN_LIKENESS).sum(1) >= 2
