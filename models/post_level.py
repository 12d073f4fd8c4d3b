"""The first level of the model: from texts to each post's scores and the evidence that it gives about its author."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from .alphabet import SIZE
from .dictionary import Dictionary
from .errors import require
from .grams import cut_windows
from .network import Networks
from .normalise import LANGUAGE, normalise


class PostScores(NamedTuple):
    features: np.ndarray  # f32[posts, width]
    scores: np.ndarray  # f32[posts, groups], from -100 to 100
    label: np.ndarray  # the group that most windows chose; -1 is ordinary
    abstention: np.ndarray  # an index into ABSTENTIONS; 0 when the post gives evidence
    fingerprint: np.ndarray  # u32, never 0


@dataclass(frozen=True)
class PostLevel:
    alphabet: np.ndarray
    dictionary: Dictionary
    networks: Networks  # one per class: ordinary, then the groups
    min_known: float

    def __post_init__(self) -> None:
        require(self.alphabet.dtype == np.uint32 and self.alphabet.shape == (SIZE,), "bad alphabet")
        require(self.networks.inputs == self.dictionary.inputs, "the networks do not fit the dictionary")

    @property
    def width(self) -> int:
        return 2 * len(self.networks.outputs)

    def score(self, texts: list[str]) -> PostScores:
        characters, bounds, abstention, fingerprint = normalise(texts, self.alphabet)
        windows = cut_windows(bounds, abstention)
        profiles = self.dictionary.profiles(characters, windows)
        odds = self.networks(profiles)
        features, scores, label = _pool(windows, odds, np.tanh(odds / 2), profiles[-1], self.min_known, abstention)
        return PostScores(features, scores, label, abstention, fingerprint)


@njit(cache=True)
def _pool(
    windows: np.ndarray, odds: np.ndarray, leaning: np.ndarray, known: np.ndarray, least: float, abstention: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    classes, posts = len(odds), len(abstention)
    features, scores = np.zeros((posts, 2 * classes), np.float32), np.full((posts, classes - 1), -100, np.float32)
    label, votes = np.full(posts, -1, np.int64), np.zeros(classes, np.float32)
    first = 0
    while first < len(windows):
        post, last = windows[first, 0], first + 1
        while last < len(windows) and windows[last, 0] == post:
            last += 1
        if known[first:last].mean() < least:
            abstention[post], first = LANGUAGE, last
            continue
        votes[:] = 0
        share = np.float32(1 / (last - first))
        for window in range(first, last):
            best = 0
            for each in range(classes):
                features[post, each] += leaning[each, window] * share
                features[post, classes + each] += odds[each, window] * share
                best = each if odds[each, window] > odds[best, window] else best
            votes[best] += 4
        best = 0
        for each in range(1, classes):
            scores[post, each - 1] = 100 * features[post, each]
            best = each if votes[each] + features[post, each] > votes[best] + features[post, best] else best
        label[post], first = best - 1, last
    return features, scores, label
