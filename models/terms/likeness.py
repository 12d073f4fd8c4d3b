"""How alike two terms are across languages, by meaning and by sound."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from anyascii import anyascii
from rapidfuzz import fuzz, process

from ..language.encoder import Encoder
from ..language.vectors import bundled_vectors, unit

# Letters that stand for one another in cognates and borrowed names.
_CYRILLIC = str.maketrans("іїыйєэёґ", "ииииееег", "ьъ'")
_SOUNDS = {"ph": "f", "th": "t", "kh": "g", "dzh": "j", "ch": "C", "sh": "S", "zh": "Z", "ts": "k", "x": "ks"}
_SOUNDS |= {"c": "k", "q": "k", "w": "v", "y": "i", "h": "g", "z": "s"}
_SOUND = re.compile("|".join(_SOUNDS))
_DOUBLED = re.compile(r"([a-z])\1")
_INFINITIVE = re.compile("ти(?=(ся)?$)")
_CHANCE_SOUND = 0.4  # unrelated words share about this much of their spelling
SOUND_WEIGHT = 0.35
_NEIGHBOURS, _CHANCE_NEIGHBOUR = 5, 0.25  # a small set's missing neighbours count as chance ones


@lru_cache(1 << 16)
def sound(text: str) -> str:
    """A rough Latin spelling that a word shares with its cognates: "Clinton" and "Клинтон" are both "klinton"."""
    latin = anyascii(_INFINITIVE.sub("т", text.lower()).translate(_CYRILLIC)).lower()
    return _DOUBLED.sub(r"\1", _SOUND.sub(lambda match: _SOUNDS[match[0]], latin))


def meanings(terms: Sequence[Sequence[str]], encoder: Encoder | None = None) -> np.ndarray:
    """For terms of one language, given as lemmas. The bundled table gives zeros unless it knows every lemma."""
    if encoder:
        return encoder.encode([" ".join(term) for term in terms])
    known = (bundled_vectors().of(term) for term in terms)
    return unit(np.array([words.sum(0) * words.any(1).all() for words in known]))


def sound_likeness(left: Sequence[str], right: Sequence[str]) -> np.ndarray:
    return process.cdist(left, right, scorer=fuzz.ratio, processor=sound, dtype=np.float32) / 100


def likeness(meaning: np.ndarray, sounds: np.ndarray) -> np.ndarray:
    """Mixes two matrices of likeness. Where a meaning is unknown, it is guessed from the sound."""
    guessed = np.where(meaning == 0, sounds * 0.8, meaning)
    return (1 - SOUND_WEIGHT) * guessed + SOUND_WEIGHT * sounds.clip(_CHANCE_SOUND)


def discount_hubs(likeness: np.ndarray) -> np.ndarray:
    """How far each pair stands out from the nearest neighbours of its two members (CSLS, Conneau and others)."""
    return likeness - (_neighbourhood(likeness)[:, None] + _neighbourhood(likeness.T)) / 2


def _neighbourhood(likeness: np.ndarray) -> np.ndarray:
    padded = np.hstack([likeness, np.full((len(likeness), _NEIGHBOURS), _CHANCE_NEIGHBOUR, likeness.dtype)])
    return np.partition(padded, -_NEIGHBOURS, axis=1)[:, -_NEIGHBOURS:].mean(1)
