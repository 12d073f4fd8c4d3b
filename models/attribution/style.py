"""Attribution by writing habits: ridge regression, in which the unknown texts also inform each other."""

import numpy as np

from ..angles import cosines, nearest
from .habits import Likeness, compare
from .scores import Scores, unit_of_strength

_KNOWN_NOISE, _GUESSED_NOISE = 0.1, 3.0
_NEIGHBOURS = 3
_NEIGHBOUR_PULL = 5.0
_ROUNDS = 3


def score_by_style(known: list[str], authors: np.ndarray, unknown: list[str]) -> Scores:
    likeness, count = compare(known + unknown), len(known)
    # Seen from the known texts, so that a file full of one author's texts does not become the norm. 1 is the intercept.
    kernel = np.mean([cosines(each, slice(count)) for each in likeness], axis=0) + 1
    members = np.eye(authors.max() + 1)[authors]
    inverse = np.linalg.inv(kernel[:count, :count] + _KNOWN_NOISE * np.eye(count))
    held_out = _each_from_the_rest(inverse, _centred(members))
    alone = kernel[count:, :count] @ inverse @ _centred(members)
    return Scores(held_out, _together(alone, likeness, kernel, members, unit_of_strength(held_out, authors)))


def _together(
    alone: np.ndarray, likeness: Likeness, kernel: np.ndarray, members: np.ndarray, unit: float
) -> np.ndarray:
    """Learns from its own confident guesses, which show how a candidate writes on the unknown texts' subjects."""
    count = len(members)
    sharing = _sharing((cosines(likeness.characters[count:, count:]) + cosines(likeness.words[count:, count:])) / 2)
    inverse = np.linalg.inv(kernel + np.diag(np.repeat([_KNOWN_NOISE, _GUESSED_NOISE], [count, len(alone)])))
    scores = _sized_like(alone, sharing @ alone)
    for _ in range(_ROUNDS):
        targets = np.vstack([members, (scores == scores.max(axis=1, keepdims=True)) & (scores > unit)])
        # Without the division, the most prolific candidate would swallow the rest.
        relearned = _each_from_the_rest(inverse, _centred(targets / np.sqrt(targets.sum(axis=0))))[count:]
        scores = _sized_like(alone, sharing @ (_sized_like(alone, relearned) + alone / 2))
    return scores


def _sharing(closeness: np.ndarray) -> np.ndarray:
    """Averages each text's scores with those of the few texts that most share its wording."""
    links = nearest(closeness, _NEIGHBOURS)
    links = (links + links.T) / 2
    return np.linalg.inv(np.eye(len(links)) + _NEIGHBOUR_PULL * (np.diag(links.sum(axis=1)) - links))


def _each_from_the_rest(inverse: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Ridge regression's leave-one-out predictions, in closed form."""
    return targets - inverse @ targets / inverse.diagonal()[:, None]


def _centred(targets: np.ndarray) -> np.ndarray:
    return targets - targets.mean(axis=1, keepdims=True)


def _sized_like(model: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Averaging shrinks scores. Restoring their size keeps one threshold right for one text and for a thousand."""
    return scores * np.linalg.norm(model) / max(np.linalg.norm(scores), 1e-12)
