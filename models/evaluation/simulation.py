"""Timelines that no file holds: very long ones, and accounts that change hands."""

from collections.abc import Iterator

import numpy as np

from ..author_level import AuthorLevel
from .timelines import Evidence

LONG_LIFE = 10_000
MAX_AUTHORS = 2_000
POSTS_BEFORE_TAKEOVER = 1_000


def long_lives(level: AuthorLevel, evidence: Evidence, authors: np.ndarray, min_posts: int) -> Iterator[np.ndarray]:
    """For each author, the highest risk so far after each of 10,000 posts: its own, then random draws from them."""
    rng, counted = np.random.default_rng(0), np.arange(1, LONG_LIFE + 1)
    for own in _timelines_of(evidence, authors):
        risk, _ = level.replay(counted, _prolonged(own, LONG_LIFE, rng))
        risk[: min_posts - 1] = 0
        yield np.maximum.accumulate(risk)


def takeover_delays(
    level: AuthorLevel, evidence: Evidence, ordinary: np.ndarray, trolls: np.ndarray, threshold: float
) -> np.ndarray:
    """How many of a troll's posts it takes to flag an account with 1,000 ordinary ones; infinite if 200 do not."""
    rng, delays = np.random.default_rng(0), []
    owners = rng.choice(ordinary, len(trolls))
    for before, after in zip(_timelines_of(evidence, owners), _timelines_of(evidence, trolls), strict=True):
        posts = np.vstack([_prolonged(before, POSTS_BEFORE_TAKEOVER, rng), _prolonged(after, 200, rng)])
        risk, _ = level.replay(np.arange(1, len(posts) + 1), posts)
        alerts = np.flatnonzero(risk[POSTS_BEFORE_TAKEOVER:] >= threshold)
        delays.append(alerts[0] + 1 if len(alerts) else np.inf)
    return np.array(delays)


def worth_simulating(evidence: Evidence, chosen: np.ndarray) -> np.ndarray:
    """Some of the chosen authors who have enough posts to draw from."""
    return np.random.default_rng(0).permutation(np.flatnonzero(chosen & (evidence.totals >= 10)))[:MAX_AUTHORS]


def _timelines_of(evidence: Evidence, authors: np.ndarray) -> Iterator[np.ndarray]:
    for first, last in np.searchsorted(evidence.author, np.column_stack([authors, authors + 1])):
        yield evidence.features[first:last]


def _prolonged(own: np.ndarray, posts: int, rng: np.random.Generator) -> np.ndarray:
    order = rng.integers(len(own), size=posts)
    order[: len(own)] = np.arange(min(len(own), posts))
    return own.take(order, axis=0)
