"""The word lists, and the rules by which a word's neighbours change its weight."""

import tomllib
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from ..language.corpus import Corpus
from ..language.words import Part, Word

EMOTIONS = ("anger", "disgust", "fear", "joy", "sadness", "surprise")
TONES = (*EMOTIONS, "positive", "negative")
TONE_VALENCES = (-1, -1, -0.7, 1, -0.8, 0, 0.8, -0.8)
UNLISTED = -1

_NEGATION_REACH = 3
_STRONGER, _WEAKER, _SHOUTED, _BEFORE_CONTRAST = 1.5, 0.5, 1.3, 0.5


@cache
def _lists() -> dict[str, dict[str, str]]:
    return tomllib.loads(Path(__file__).with_name("lexicon.toml").read_text("utf-8"))


@cache
def _entries() -> dict[str, int]:
    return {entry: TONES.index(tone) for tone, entries in _lists()["tones"].items() for entry in entries.split()}


@lru_cache(1 << 16)
def tone_of(word: Word) -> int:
    """The word's index in TONES, or UNLISTED."""
    entries, form = _entries(), word.form.lstrip("#").replace("ё", "е")
    for entry in (form, word.lemma, *(f"{form[:length]}*" for length in range(min(len(form), 12), 1, -1))):
        if entry in entries:
            return entries[entry]
    return UNLISTED


def negated(corpus: Corpus) -> np.ndarray:
    """Marks the tokens that follow a negation closely, with no punctuation between."""
    run, negation = corpus.stretches(corpus.parts >= Part.SYMBOL), _marks(corpus, "negation")
    result = np.zeros(len(run), bool)
    for gap in range(1, _NEGATION_REACH + 1):
        result[gap:] |= negation[:-gap] & (run[gap:] == run[:-gap])
    return result & (corpus.parts < Part.SYMBOL)


def emphasis(corpus: Corpus) -> np.ndarray:
    """Each token's weight: more after "very" and in capitals, less after "slightly" and before "but"."""
    shouted = np.array([len(spelling) > 2 and spelling.isupper() for spelling in corpus.spellings], bool)
    weights = np.where(shouted[corpus.tokens], _SHOUTED, 1).astype(np.float32)
    sentence = corpus.sentence_of
    for rule, factor in (("stronger", _STRONGER), ("weaker", _WEAKER)):
        weights[1:][_marks(corpus, rule)[:-1] & (np.diff(sentence) == 0)] *= factor
    contrasts = np.flatnonzero(_marks(corpus, "contrast"))
    last_contrast = np.zeros(len(sentence), int)
    np.maximum.at(last_contrast, sentence[contrasts], contrasts)
    weights[np.arange(len(sentence)) < last_contrast[sentence]] *= _BEFORE_CONTRAST
    # A bracket is a smile or a frown only in a text where it has no partner.
    opening, closing = (corpus.per_token(lambda word, x=bracket: word.form == x) for bracket in "()")
    paired = (corpus.total(opening) > 0) & (corpus.total(closing) > 0)
    weights[(opening | closing) & paired[corpus.text_of]] = 0
    return weights


def clauses(corpus: Corpus) -> np.ndarray:
    """Numbers the stretches that hold one opinion each: sentences, cut at "but"."""
    return corpus.stretches((corpus.parts == Part.STOP) | _marks(corpus, "contrast"))


def _marks(corpus: Corpus, rule: str) -> np.ndarray:
    listed = set(_lists()["rules"][rule].split())
    return corpus.per_token(lambda word: word.form in listed or word.lemma in listed)
