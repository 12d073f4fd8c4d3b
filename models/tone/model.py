"""The bundled tone model, and what it says of texts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from ..language.compressed import load_compressed
from ..language.corpus import GAP, OTHER_LANGUAGE, Corpus, read
from ..language.words import Word
from ..progress import Progress, quietly
from .features import Block, features, valence
from .lexicon import EMOTIONS

K = TypeVar("K")
BUNDLED_TONE = Path(__file__).with_name("tone-1.model")
POLARITIES = ("negative", "neutral", "positive")
NEGATIVE, NEUTRAL, POSITIVE = range(3)
WEIGHT_STEP = 1 / 128
_TEXTS_AT_ONCE = 100_000


class Tone(NamedTuple):
    """`polarity` is None in a language that the model cannot read. `strength` runs from 0, when neutral, to 1."""

    polarity: str | None
    strength: float
    emotions: list[str]
    language: str


@dataclass
class ToneSummary:
    """Shares of the texts that could be read. `balance` is the positive share less the negative."""

    texts: int
    balance: float
    polarity: dict[str, float]
    emotions: dict[str, float]


@dataclass(frozen=True)
class Tones:
    """`margins` has a column for each of POLARITIES, then for each of EMOTIONS."""

    margins: np.ndarray
    languages: np.ndarray

    @staticmethod
    def joined(parts: "Sequence[Tones]") -> "Tones":
        return Tones(np.vstack([part.margins for part in parts]), np.concatenate([part.languages for part in parts]))

    @property
    def polarity(self) -> np.ndarray:
        return self.margins[:, :3].argmax(1)

    @property
    def emotions(self) -> np.ndarray:
        return self.margins[:, 3:] > 0

    def each(self) -> list[Tone]:
        lead = np.abs(self.margins[:, POSITIVE] - self.margins[:, NEGATIVE])
        strengths = (np.tanh(lead / 2) * (self.polarity != NEUTRAL)).round(3)
        columns = (column.tolist() for column in (self.polarity, strengths, self.emotions, self.languages))
        return [
            Tone(None, 0.0, [], language)
            if language == OTHER_LANGUAGE
            else Tone(POLARITIES[polarity], strength, list(compress(EMOTIONS, emotions)), language)
            for polarity, strength, emotions, language in zip(*columns, strict=True)
        ]

    def summaries(self, keys: Sequence[K]) -> dict[K, ToneSummary]:
        """`keys` has one for each text."""
        texts: dict[K, list[int]] = {}
        for text, key in enumerate(keys):
            texts.setdefault(key, []).append(text)
        return {key: self.summary(np.array(own)) for key, own in texts.items()}

    def summary(self, texts: np.ndarray | slice = slice(None)) -> ToneSummary:
        known = self.languages[texts] != OTHER_LANGUAGE
        chosen, count = Tones(self.margins[texts][known], self.languages[texts][known]), int(known.sum())
        polarity = (np.bincount(chosen.polarity, minlength=3) / max(count, 1)).round(3).tolist()
        emotions = (chosen.emotions.sum(0) / max(count, 1)).round(3).tolist()
        return ToneSummary(
            count,
            round(polarity[POSITIVE] - polarity[NEGATIVE], 3),
            dict(zip(POLARITIES, polarity, strict=True)),
            dict(zip(EMOTIONS, emotions, strict=True)),
        )


@dataclass
class Head:
    """One script's linear model: weights by block, in WEIGHT_STEPs, and a bias for each language that it reads."""

    weights: dict[str, np.ndarray]
    biases: dict[str, np.ndarray]

    def margins(self, blocks: Mapping[str, Block]) -> np.ndarray:
        parts = (block.counts @ (block.meanings @ (self.weights[name] * WEIGHT_STEP)) for name, block in blocks.items())
        return np.sum(list(parts), axis=0)


@dataclass
class ToneModel:
    valences: dict[str, float]
    heads: list[Head]

    def judge(self, corpus: Corpus, progress: Progress = quietly) -> Tones:
        """A text without a word or an emoji is neutral."""
        margins = np.full((len(corpus), len(POLARITIES) + len(EMOTIONS)), -1.0)
        margins[:, NEUTRAL] = 0
        readable, done = corpus.total(corpus.per_token(lambda word: word.form != GAP)) > 0, 0
        for head in self.heads:
            for language, bias in head.biases.items():
                texts = np.flatnonzero(readable & (corpus.languages == language))
                for start in range(0, len(texts), _TEXTS_AT_ONCE):
                    progress("Judging tone", done / len(corpus))
                    batch = texts[start : start + _TEXTS_AT_ONCE]
                    margins[batch] = head.margins(features(corpus.select(batch), self.valences)) + bias
                    done += len(batch)
        return Tones(margins, corpus.languages)


@cache
def bundled_tone() -> ToneModel:
    return load_compressed(BUNDLED_TONE, ToneModel)


def tones_of(texts: Sequence[str]) -> Tones:
    return bundled_tone().judge(read(texts))


def is_opinion(word: Word) -> bool:
    return abs(valence(word, bundled_tone().valences)) >= 0.25
