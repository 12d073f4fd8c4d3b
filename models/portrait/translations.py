"""Finds, for a text, the one in another language that says the same."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer

from ..language.corpus import Corpus, plain
from ..language.encoder import Encoder
from ..language.vectors import bundled_vectors, unit
from ..language.words import RARE, frequencies
from ..terms.likeness import discount_hubs, likeness, sound, sound_likeness

_SOUNDS = HashingVectorizer(analyzer="char_wb", ngram_range=(3, 3), n_features=256, lowercase=False)
_SHORTLIST = 8
_MAX_ALIGNED_WORDS = 100


class Matches(NamedTuple):
    """For each text, the place of its best match among the candidates, and the confidence in it."""

    best: np.ndarray
    confidence: np.ndarray


class Translations:
    def __init__(self, corpus: Corpus, texts: list[str], encoder: Encoder | None = None) -> None:
        self._corpus, self._encoded = corpus, encoder.encode([plain(text) for text in texts]) if encoder else None
        words = corpus.words
        shares = np.array([frequencies(word.language).get(word.form, RARE) for word in words])
        # Common words say little about which text is which (smooth inverse frequency).
        self._weights = np.array([word.form[0].isalnum() for word in words]) * 3e-4 / (3e-4 + shares)
        self._meanings = bundled_vectors().of(word.lemma for word in words)
        self._sounds = sparse.csr_matrix(_SOUNDS.transform([sound(word.lemma) for word in words]), dtype=np.float32)
        self._bag = corpus.bag(self._weights[corpus.tokens])

    def match(self, texts: np.ndarray, candidates: np.ndarray, min_lead: float = -np.inf) -> Matches:
        """A shortlist by whole texts, then a choice word by word, among pairs that stand out by `min_lead`."""
        leads = discount_hubs(self._vectors(texts) @ self._vectors(candidates).T)
        best, confidence = np.zeros(len(texts), int), np.zeros(len(texts))
        for row in np.flatnonzero(leads.max(1) >= min_lead):
            shortlist = np.argsort(-leads[row])[:_SHORTLIST]
            shortlist = shortlist[leads[row, shortlist] >= min_lead]
            scores = leads[row, shortlist] + [self._align(texts[row], other) for other in candidates[shortlist]]
            best[row], confidence[row] = shortlist[scores.argmax()], scores.max()
        return Matches(best, confidence)

    def _vectors(self, texts: np.ndarray) -> np.ndarray:
        if self._encoded is not None:
            return self._encoded[texts]
        bag = self._bag[texts]
        return unit(np.hstack([unit(bag @ self._meanings), 0.8 * unit((bag @ self._sounds).toarray())]))

    def _align(self, first: int, second: int) -> float:
        """How well each text's words find a partner in the other: the harmonic mean of the two."""
        starts, spellings = self._bag.indptr, self._bag.indices
        left, right = (spellings[starts[text] : starts[text + 1]][:_MAX_ALIGNED_WORDS] for text in (first, second))
        if not len(left) or not len(right):
            return 0
        sounds = sound_likeness(*([self._corpus.words[word].lemma for word in side] for side in (left, right)))
        pairs = np.maximum(likeness(self._meanings[left] @ self._meanings[right].T, sounds), sounds**2)
        covered = np.average(pairs.max(1), weights=self._weights[left])
        covering = np.average(pairs.max(0), weights=self._weights[right])
        return float(2 * covered * covering / (covered + covering))
