"""The second level of the model: from an author's faded evidence to a risk and the closest group."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from .errors import require
from .network import LARGEST, Networks


@dataclass(frozen=True)
class AuthorLevel:
    networks: Networks  # one per class, over the evidence's means and its thinness
    fade: float  # what is left of the evidence after each further post
    bar: np.ndarray  # f32[2, knots]: counts of posts, and the log-odds taken off at each

    def __post_init__(self) -> None:
        bar = self.bar
        require(0 < self.fade < 1, "bad fading")
        require(bar.dtype == np.float32 and bar.ndim == 2 and len(bar) == 2 and bar.size, "bad bar")
        require((np.abs(bar) <= LARGEST).all() and (np.diff(bar[0]) > 0).all(), "bad bar")

    def judge(self, running: np.ndarray, counted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        odds = self.networks(summarise(running, counted, self.fade))
        return risk_of(-odds[0] - np.interp(counted, *self.bar)), odds[1:].argmax(axis=0)


def risk_of(odds: np.ndarray) -> np.ndarray:
    """Squeezes log-odds into 0..1 with tails so long that 32 bits still rank the surest authors."""
    return (0.5 + 0.5 * odds / (4 + np.abs(odds))).astype(np.float32)


def accumulate(
    sums: np.ndarray, slots: np.ndarray, counted: np.ndarray, features: np.ndarray, fade: float
) -> np.ndarray:
    if not len(slots) == len(counted) == len(features) or sums.shape[1] < features.shape[1]:
        raise ValueError("the evidence does not fit the table of sums")
    return _accumulate(sums, slots, counted, features, np.float32(fade))


def summarise(running: np.ndarray, counted: np.ndarray, fade: float) -> np.ndarray:
    """f32[width + 1, n]: the faded means, then the thinness of the evidence, which is 1 at the first post."""
    if len(running) != len(counted):
        raise ValueError("each row of evidence needs its count")
    return _summarise(running, counted, _total_weights(fade))


def _total_weights(fade: float) -> np.ndarray:
    return np.cumsum(fade ** np.arange(256)).astype(np.float32)


@njit(cache=True)
def _accumulate(
    sums: np.ndarray, slots: np.ndarray, counted: np.ndarray, features: np.ndarray, fade: np.float32
) -> np.ndarray:
    running = np.empty(features.shape, np.float32)
    for post in range(len(slots)):
        slot = slots[post]
        if not 0 <= slot < len(sums):
            raise IndexError("a slot is outside the table of sums")
        for column in range(features.shape[1]):
            earlier = sums[slot, column] * fade if counted[post] > 1 else np.float32(0)
            sums[slot, column] = running[post, column] = earlier + features[post, column]
    return running


@njit(cache=True)
def _summarise(running: np.ndarray, counted: np.ndarray, total_weights: np.ndarray) -> np.ndarray:
    summary = np.empty((running.shape[1] + 1, len(running)), np.float32)
    for post in range(len(running)):
        share = np.float32(1) / total_weights[min(max(counted[post], 1), len(total_weights)) - 1]
        for column in range(running.shape[1]):
            summary[column, post] = running[post, column] * share
        summary[-1, post] = np.sqrt(share)
    return summary
