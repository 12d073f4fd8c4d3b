"""The GMDH classifier that tells the examples' windows ("Our") from those of the rest of the file ("Alien")."""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..dictionary import Dictionary
from ..grams import WINDOW
from ..network import Networks
from ..training.contest import Observations
from ..training.gmdh import multi_row
from ..training.polynomials import assemble
from ..training.settings import Settings
from ..training.vocabulary import Vocabulary, shared_keys
from .writing import Writing

_MOST_WINDOWS = 15_000  # of each side
_OUR_SHARE = 0.1
_PROFILE_AND_LENGTH = [1, 2]


class Classifier(NamedTuple):
    dictionary: Dictionary  # with one profile, in standard deviations above the aliens' mean window
    network: Networks

    def odds(self, writing: Writing) -> np.ndarray:
        """Each window's log-odds of being ours."""
        return self.network(self.dictionary.measure(writing.characters, writing.windows, False)[1])[0]


def fit(writing: Writing, ours: np.ndarray, aliens: np.ndarray, vocabulary: Vocabulary | None = None) -> Classifier:
    """`ours` and `aliens` each number two authors or more. Without a vocabulary, one is formed from their windows."""
    chance = np.random.default_rng(0)
    sides = (chance.permutation(np.flatnonzero(np.isin(writing.authors, side))) for side in (ours, aliens))
    sample = writing.only(np.sort(np.concatenate([side[:_MOST_WINDOWS] for side in sides])))
    if vocabulary is None:
        kinds = Settings().kinds
        vocabulary = Vocabulary.of(shared_keys(sample.characters, sample.windows, sample.authors, kinds), kinds)
    profiler, is_ours = _Profiler(sample, vocabulary), np.isin(sample.authors, ours)

    # Sequences A and B each take every other author of a side, and are measured with the other's weights.
    sequence, inputs = np.empty(len(is_ours), np.int64), np.empty((3, len(is_ours)), np.float32)
    for side in (is_ours, ~is_ours):
        sequence[side] = np.unique(sample.authors[side], return_inverse=True)[1] % 2
    for held in (sequence == 0, sequence == 1):
        dictionary = profiler.dictionary(is_ours & ~held, ~is_ours & ~held)
        inputs[:, held] = dictionary.measure(sample.characters, sample.windows[held], False)[1]
    seen = Observations(inputs, is_ours, sequence, np.where(is_ours, _OUR_SHARE * (~is_ours).sum() / is_ours.sum(), 1))
    a, b = (seen.points(True, sequence == each, _MOST_WINDOWS, chance) for each in (0, 1))
    neurons = multi_row(a, b, _PROFILE_AND_LENGTH, "bilinear")
    network = assemble(np.c_[inputs.min(axis=1), inputs.max(axis=1)], [neurons])
    return Classifier(profiler.dictionary(is_ours, ~is_ours), network)


class _Profiler:
    def __init__(self, sample: Writing, vocabulary: Vocabulary) -> None:
        found = vocabulary.find(sample.characters, sample.windows)
        shares = np.repeat(np.sqrt(WINDOW / found.lengths), np.diff(found.bounds))
        self._grams: Any = sparse.csr_array(
            (shares, found.rows, found.bounds), shape=(len(found.lengths), len(vocabulary))
        )
        self._vocabulary, self._weight = vocabulary, 1 / np.bincount(sample.authors)[sample.authors]
        by_author = sparse.csr_array((self._weight, (sample.authors, np.arange(len(self._weight))))) @ self._grams
        users = np.bincount(by_author.indices, minlength=len(vocabulary))
        self._rarity = np.log((self._weight.sum() + 1) / users.clip(1))

    def dictionary(self, ours: np.ndarray, aliens: np.ndarray) -> Dictionary:
        """Weighs each gram by how much more we use it, which is all that a handful of examples can bear."""
        our_rate, alien_rate = (self._weight * side @ self._grams / (self._weight @ side) for side in (ours, aliens))
        weights = (our_rate - alien_rate) * self._rarity**2 / np.sqrt(our_rate + alien_rate + 0.01)
        weights -= alien_rate * (alien_rate @ weights) / max(alien_rate @ alien_rate, 1e-9)  # centres the aliens on 0
        spread = (self._grams @ weights)[aliens].std()
        weights /= spread if spread > 1e-3 else 1
        return self._vocabulary.weighted(np.c_[np.zeros_like(weights), weights])
