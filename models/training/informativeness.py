"""The adaptive dictionary: how much each gram says about each class, and how many grams are sufficient."""

import numpy as np
from numba import njit
from scipy.special import rel_entr

from .vocabulary import Occurrences


def count_users(found: Occurrences, windows: np.ndarray, user: np.ndarray, label: np.ndarray, rows: int) -> np.ndarray:
    """f32[classes, rows]: how many users have each gram in the chosen windows.

    Counting authors, not occurrences, keeps one prolific account from filling the dictionary.
    """
    return _count_users(found.rows, found.bounds, windows, user, label, np.zeros((label.max() + 1, rows), np.float32))


def informativeness(users: np.ndarray, criterion: str) -> np.ndarray:
    """f32[classes, rows]: what each gram says about each class against all the others."""
    total = users.sum(axis=0)
    scores = np.empty_like(users)
    for number, own in enumerate(users):
        share = np.clip(own.sum() / max(total.sum(), 1), 1e-6, 1 - 1e-6)
        if criterion == "information":
            scores[number] = rel_entr(own, share * total) + rel_entr(total - own, (1 - share) * total)
        elif criterion == "chi-square":
            scores[number] = (own - share * total) ** 2 / (share * (1 - share) * total.clip(1)) / 2
        else:
            scores[number] = own
    return scores.clip(0)


def sufficient(scores: np.ndarray, limit: float) -> np.ndarray:
    """bool[classes, rows]: each class's best grams, as many as hold the share `limit` of its informativeness."""
    kept = np.zeros(scores.shape, bool)
    for number, own in enumerate(scores):
        best_first = np.sort(own)[::-1]
        held = np.cumsum(best_first, dtype=np.float64)
        kept[number] = (own >= best_first[np.searchsorted(held, limit * held[-1])]) & (own > 0)
    return kept


def emphasis(users: np.ndarray, scores: np.ndarray, kept: np.ndarray, power: float) -> np.ndarray:
    """How fast each gram's weights may grow: faster for a rare and telling one, not at all outside the dictionary."""
    total = users.sum(axis=0)
    telling = scores.sum(axis=0) / (total + 5) + 0.02
    rare = np.log((total.max() + 1) / (total + 1)) + 0.5
    scale = (telling * rare) ** power * kept.any(axis=0)
    return (scale / max(np.sqrt(np.average(scale**2, weights=total + 1e-9)), 1e-9)).astype(np.float32)


@njit(cache=True)
def _count_users(
    rows: np.ndarray, bounds: np.ndarray, windows: np.ndarray, user: np.ndarray, label: np.ndarray, users: np.ndarray
) -> np.ndarray:
    last_user = np.full(users.shape[1], -1, np.int32)
    for window in windows:
        for row in rows[bounds[window] : bounds[window + 1]]:
            users[label[window], row] += last_user[row] != user[window]
            last_user[row] = user[window]
    return users
