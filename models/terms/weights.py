"""How much a term matters: its C-value, and how much commoner it is here than in ordinary text."""

from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np
from scipy.special import xlogy

from ..language.corpus import Corpus
from ..language.words import LANGUAGES, RARE, Part, frequencies
from .phrases import Lemmas, Phrases, find_phrases

# Beside a user's sample of ordinary traffic, everyday frequencies count as this many more words of it.
_EVERYDAY_WORDS = 20_000


def c_values(counts: Mapping[Lemmas, float]) -> np.ndarray:
    """log2(letters) times a term's count less the mean count of the longer terms that hold it."""
    holders: dict[Lemmas, list[float]] = defaultdict(list)
    for lemmas, count in counts.items():
        for part in parts_of(lemmas):
            holders[part].append(count)
    own = [count - sum(holders[term]) / max(len(holders[term]), 1) for term, count in counts.items()]
    return np.log2([len("".join(term)) for term in counts]) * own


def parts_of(lemmas: Lemmas) -> list[Lemmas]:
    size = len(lemmas)
    return [lemmas[start : start + length] for length in range(1, size) for start in range(size - length + 1)]


def well_formed(phrases: Phrases, min_c_value: float) -> np.ndarray:
    """Marks the single words, and the phrases that stand on their own and are not a fragment of a longer one."""
    values = c_values(phrases.counts_by_lemmas)
    strong = (phrases.lengths == 1) | (values >= min_c_value)
    return strong & (phrases.count(phrases.outermost(strong)) >= 0.1 * phrases.counts)


def expected_counts(phrases: Phrases, ordinary: Corpus | None = None) -> np.ndarray:
    """How often each term would occur in as many ordinary words of its language."""
    corpus = phrases.corpus
    shares: dict[str, float] = defaultdict(float)
    # Only the forms that the corpus uses are summed, which needs no list of each lemma's forms.
    for lemma, form, language in sorted({(word.lemma, word.form, word.language) for word in corpus.words}):
        shares[f"{language} {lemma}"] += frequencies(language).get(form.lstrip("#"), RARE)
    rates = np.array([_rate([shares[f"{t.language} {lemma}"] or RARE for lemma in t.lemmas]) for t in phrases.terms])
    languages = np.array([LANGUAGES.index(term.language) for term in phrases.terms], int)
    if ordinary is not None:
        seen = Counter(find_phrases(ordinary).counts_by_lemmas)
        counts = np.array([seen[term.lemmas] for term in phrases.terms])
        rates = (counts + _EVERYDAY_WORDS * rates) / (_words_by_language(ordinary)[languages] + _EVERYDAY_WORDS)
    return rates * _words_by_language(corpus)[languages].clip(1)


def keyness(counts: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """The log-likelihood ratio G² of a Poisson count, and zero for a term that is no commoner than expected."""
    return 2 * (xlogy(counts, counts / expected) - counts + expected) * (counts > expected)


def _rate(shares: list[float]) -> float:
    """A phrase lies between its words meeting by chance and its rarest word never standing alone."""
    return max(float(np.sqrt(np.prod(shares) * min(shares))), RARE)


def _words_by_language(corpus: Corpus) -> np.ndarray:
    languages = corpus.per_token(lambda word: LANGUAGES.index(word.language), np.int8)
    return np.bincount(languages[corpus.parts < Part.SYMBOL], minlength=len(LANGUAGES))
