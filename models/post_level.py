"""The first level of the model: from texts to each post's scores and the evidence that it gives about its author."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from .alphabet import KIND_SHIFT, SIZE, STRANGE
from .dictionary import Dictionary
from .errors import require
from .grams import cut_windows
from .hashtags import find_hashtags
from .network import Networks
from .normalise import LANGUAGE, normalise


class PostScores(NamedTuple):
    features: np.ndarray  # f32[posts, 2 * width - 1]: the evidence, its trail, and the evidence without hashtags
    scores: np.ndarray  # f32[posts, groups], from -100 to 100
    label: np.ndarray  # the group that most windows chose; -1 is ordinary
    abstention: np.ndarray  # an index into ABSTENTIONS; 0 when the post gives evidence
    fingerprint: np.ndarray  # u32, never 0


@dataclass(frozen=True)
class PostLevel:
    alphabet: np.ndarray
    dictionary: Dictionary
    networks: Networks  # one per class: ordinary, then the groups
    min_familiarity: float
    as_in_papers: bool  # equal windows, raw counts, and networks that give the score itself instead of log-odds

    def __post_init__(self) -> None:
        require(self.alphabet.dtype == np.uint32 and self.alphabet.shape == (SIZE,), "bad alphabet")
        require(self.alphabet.max() >> KIND_SHIFT <= STRANGE, "bad alphabet")
        require(self.networks.inputs == self.dictionary.profiles + 2, "the networks do not fit the dictionary")
        require(self.width - 1 <= len(self.networks.outputs) + self.dictionary.profiles, "a class has no profile")

    @property
    def width(self) -> int:
        """A post's evidence is its mean score for each class, then its mean profiles, then its trail of hashtags."""
        return len(self.networks.outputs) * (1 if self.as_in_papers else 2) + 1

    def score(self, texts: list[str]) -> PostScores:
        characters, bounds, abstention, fingerprint = normalise(texts, self.alphabet)
        windows = cut_windows(bounds, abstention, self.as_in_papers)
        hashtags, trails = find_hashtags(characters, bounds)
        familiarity, inputs, untagged = self.dictionary.measure(characters, windows, self.as_in_papers, hashtags)
        classes = len(self.networks.outputs)
        evidence = np.empty((2 * self.width - 1, len(windows)), np.float32)
        evidence[self.width - 1] = 0  # the trail is the post's, not a window's
        self._weigh(inputs, evidence[: self.width - 1])
        self._weigh(untagged, evidence[self.width :])
        features, label = _pool(windows, evidence, classes, familiarity, self.min_familiarity, abstention)
        if not self.as_in_papers:  # raw counts of letters mean nothing with some of the letters left out
            features[:, self.width - 1] = trails
        scores = features[:, 1:classes] * 100
        scores[abstention > 0] = -100
        return PostScores(features, scores, label, abstention, fingerprint)

    def _weigh(self, inputs: np.ndarray, evidence: np.ndarray) -> None:
        """Writes each window's leaning to each class, from -1 to 1, then as many profiles as there is room for."""
        outputs = self.networks(inputs)
        evidence[: len(outputs)] = np.clip(outputs / 100, -1, 1) if self.as_in_papers else np.tanh(outputs / 2)
        evidence[len(outputs) :] = inputs[: len(evidence) - len(outputs)]


@njit(cache=True)
def _pool(
    windows: np.ndarray,
    evidence: np.ndarray,
    classes: int,
    familiarity: np.ndarray,
    min_familiarity: float,
    abstention: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Averages each post's familiar windows and counts their votes. Marks a post that is half foreign or more."""
    features = np.zeros((len(abstention), len(evidence)), np.float32)
    label, votes = np.full(len(abstention), -1, np.int64), np.zeros(classes, np.float32)
    last = 0
    while last < len(windows):
        post, first, last = windows[last, 0], last, last + windows[last, 3]
        familiar = 0
        for window in range(first, last):
            familiar += familiarity[window] >= min_familiarity
        if 2 * familiar <= last - first:
            abstention[post] = LANGUAGE
            continue
        votes[:] = 0
        share = np.float32(1 / familiar)
        for window in range(first, last):
            if familiarity[window] >= min_familiarity:
                for each in range(len(evidence)):
                    features[post, each] += evidence[each, window] * share
                best = 0
                for each in range(1, classes):
                    best = each if evidence[each, window] > evidence[best, window] else best
                votes[best] += 4  # more than mean scores can differ by, so they only break ties
        best = 0
        for each in range(1, classes):
            best = each if votes[each] + features[post, each] > votes[best] + features[post, best] else best
        label[post] = best - 1
    return features, label
