"""What the tone model reads. Everything costly is computed once for each spelling, not for each token."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import xxhash
from scipy import sparse
from sklearn.feature_extraction.text import HashingVectorizer

from ..language.corpus import Corpus
from ..language.vectors import bundled_vectors
from ..language.words import Part, Word
from . import lexicon

BUCKETS = 1 << 17
# The blocks that mean the same in every language.
SHARED_BLOCKS = ("meanings", "denied meanings", "rules")
_LETTERS = HashingVectorizer(analyzer="char_wb", ngram_range=(3, 5), n_features=BUCKETS)
_LETTER_WEIGHT, _DENIED_LETTER_WEIGHT, _LEMMA_WEIGHT, _RULE_WEIGHT = 2, 0.6, 0.7, 1.5
# "Not good" is bad, but less so than "good" is good.
_NEGATION = -0.5
# What the training tweets felt about a name should not be held against the next post that mentions it.
_SUBJECT_WEIGHT = 0.2


class Block(NamedTuple):
    """The features `counts @ meanings`. A linear model can score them without ever forming that product."""

    counts: Any
    meanings: Any


def features(corpus: Corpus, valences: Mapping[str, float]) -> dict[str, Block]:
    """`corpus` has at least one token."""
    negated, emphasis = lexicon.negated(corpus), lexicon.emphasis(corpus)
    charge = corpus.per_token(lambda word: valence(word, valences), np.float32) * emphasis
    weights = emphasis / np.sqrt(np.diff(corpus.bounds)[corpus.text_of])
    weights[_subjects(corpus) & (charge == 0)] *= _SUBJECT_WEIGHT
    affirmed, denied = corpus.bag(weights * ~negated), corpus.bag(weights * negated)
    letters = _LETTERS.transform([word.form for word in corpus.words])
    meanings = bundled_vectors().of(word.lemma.lstrip("#") for word in corpus.words)
    rules = _rule_features(corpus, charge, negated, emphasis)
    return {
        "letters": Block(_LETTER_WEIGHT * affirmed + _DENIED_LETTER_WEIGHT * denied, letters),
        "lemmas": Block(_lemma_features(corpus, negated, _LEMMA_WEIGHT * weights), sparse.identity(BUCKETS)),
        "meanings": Block(affirmed, meanings),
        "denied meanings": Block(denied, meanings),
        "rules": Block(_RULE_WEIGHT * rules, np.eye(rules.shape[1])),
    }


def _subjects(corpus: Corpus) -> np.ndarray:
    inside = np.r_[False, np.diff(corpus.sentence_of) == 0]
    return np.isin(corpus.parts, (Part.NAME, Part.HASHTAG)) | (
        inside & corpus.capitalised & (corpus.parts == Part.NOUN)
    )


def _lemma_features(corpus: Corpus, negated: np.ndarray, weights: np.ndarray) -> sparse.csr_matrix:
    """Lemmas, kept apart when negated, and pairs of neighbouring lemmas."""
    lemmas = corpus.per_token(lambda word: xxhash.xxh32_intdigest(word.lemma.encode()), np.int64)
    paired = np.flatnonzero(np.diff(corpus.text_of) == 0)
    columns = np.r_[lemmas + negated, lemmas[paired] * 1_000_003 + lemmas[paired + 1]] % BUCKETS
    tokens = np.r_[np.arange(len(lemmas)), paired]
    return sparse.csr_matrix((weights[tokens], (corpus.text_of[tokens], columns)), (len(corpus), BUCKETS))


def _rule_features(corpus: Corpus, charge: np.ndarray, negated: np.ndarray, emphasis: np.ndarray) -> np.ndarray:
    """How much of each listed tone, and of each sign, a text affirms and how much it denies."""
    tones = corpus.per_token(lexicon.tone_of, np.int8)
    columns = [np.tanh(corpus.total(charge * np.where(negated, _NEGATION, 1)))]
    for side in (~negated, negated):
        columns += [np.tanh(corpus.total(emphasis * (side & (tones == tone)))) for tone in range(len(lexicon.TONES))]
        for sign in (1, -1):
            part = (sign * charge).clip(0) * side
            strongest = np.zeros(len(corpus), part.dtype)
            np.maximum.at(strongest, corpus.text_of, part)
            columns += [np.tanh(corpus.total(part) / 2), strongest]
    columns += [corpus.total(corpus.per_token(lambda word, x=mark: x in word.form)) > 0 for mark in "!?"]
    return np.column_stack(columns)


def valence(word: Word, valences: Mapping[str, float]) -> float:
    """English valences were rated by people and outrank our lists. The others were only inferred from them."""
    rated, tone = valences.get(word.form.lstrip("#"), valences.get(word.lemma, 0.0)), lexicon.tone_of(word)
    return rated if tone == lexicon.UNLISTED or (rated and word.language == "en") else lexicon.TONE_VALENCES[tone]
