"""The second level of the model: from an author's faded evidence to a risk and the closest group."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numba import njit

from .errors import require
from .hashtags import follow
from .network import Networks

_SOFTNESS = 4


@dataclass(frozen=True)
class AuthorLevel:
    networks: Networks  # the log-odds of being ordinary, then of each group against the other groups
    fade: float  # what is left of the evidence after each further post
    bar: np.ndarray  # f32[2, knots]: counts of posts, and the log-odds taken off at each

    def __post_init__(self) -> None:
        bar = self.bar
        require(0 < self.fade < 1, "bad fading")
        require(bar.dtype == np.float32 and bar.ndim == 2 and len(bar) == 2 and bar.size, "bad bar")
        require(np.isfinite(bar).all() and (np.diff(bar[0]) > 0).all(), "bad bar")

    def judge(self, running: np.ndarray, counted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        odds = self.networks(summarise(running, counted, self.fade))
        return _conclude(odds, counted, self.bar)

    def replay(self, counted: np.ndarray, features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The risk and group after each post of timelines that are laid end to end."""
        return self.judge(run_through(counted, features, self.fade), counted)


def odds_of(risk: np.ndarray) -> np.ndarray:
    """The log-odds behind a risk."""
    centred = 2 * risk.astype(np.float64) - 1
    return _SOFTNESS * centred / np.maximum(1 - np.abs(centred), 1e-9)


def run_through(counted: np.ndarray, features: np.ndarray, fade: float) -> np.ndarray:
    """The faded sums after each post of timelines that are laid end to end."""
    return accumulate(np.zeros((1, features.shape[1]), np.float32), np.zeros_like(counted), counted, features, fade)


def accumulate(
    sums: np.ndarray, slots: np.ndarray, counted: np.ndarray, features: np.ndarray, fade: float
) -> np.ndarray:
    if (
        not len(slots) == len(counted) == len(features)
        or sums.shape[1] <= features.shape[1] // 2
        or not features.shape[1] % 2
    ):
        raise ValueError("the evidence does not fit the table of sums")
    return _accumulate(sums, slots, counted, features, np.float32(fade))


def summarise(running: np.ndarray, counted: np.ndarray, fade: float) -> np.ndarray:
    """f32[width, n]: the faded means and, in place of the trail, the evidence's thinness: 1 at the first post."""
    if len(running) != len(counted):
        raise ValueError("each row of evidence needs its count")
    return _summarise(running, counted, _total_weights(fade))


@cache
def _total_weights(fade: float) -> np.ndarray:
    return np.cumsum(fade ** np.arange(1024)).astype(np.float32)


@njit(cache=True)
def _accumulate(
    sums: np.ndarray, slots: np.ndarray, counted: np.ndarray, features: np.ndarray, fade: np.float32
) -> np.ndarray:
    trail_at = features.shape[1] // 2
    running = np.empty((len(features), trail_at + 1), np.float32)
    for post in range(len(slots)):
        slot = slots[post]
        if not 0 <= slot < len(sums):
            raise IndexError("a slot is outside the table of sums")
        trail = int(sums[slot, trail_at]) if counted[post] > 1 else 0
        trail, repeats = follow(trail, int(features[post, trail_at]))
        sums[slot, trail_at] = running[post, trail_at] = trail
        first = trail_at + 1 if repeats else 0
        for column in range(trail_at):
            earlier = sums[slot, column] * fade if counted[post] > 1 else np.float32(0)
            sums[slot, column] = running[post, column] = earlier + features[post, first + column]
    return running


@njit(cache=True)
def _summarise(running: np.ndarray, counted: np.ndarray, total_weights: np.ndarray) -> np.ndarray:
    summary = np.empty((running.shape[1], len(running)), np.float32)
    for post in range(len(running)):
        share = np.float32(1) / total_weights[min(max(counted[post], 1), len(total_weights)) - 1]
        for column in range(running.shape[1] - 1):
            summary[column, post] = running[post, column] * share
        summary[-1, post] = np.sqrt(share)
    return summary


@njit(cache=True)
def _conclude(odds: np.ndarray, counted: np.ndarray, bar: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    risk, group = np.empty(len(counted), np.float32), np.zeros(len(counted), np.int64)
    bars = np.interp(counted, bar[0], bar[1])
    for post in range(len(counted)):
        # Unlike the logistic curve, this one has tails so long that 32 bits still rank the surest authors.
        margin = -odds[0, post] - bars[post]
        risk[post] = 0.5 + 0.5 * margin / (_SOFTNESS + abs(margin))
        for each in range(1, len(odds) - 1):
            group[post] = each if odds[each + 1, post] > odds[group[post] + 1, post] else group[post]
    return risk, group
