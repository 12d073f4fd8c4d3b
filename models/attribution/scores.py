"""What every method returns, and the one scale on which a score is judged."""

from typing import NamedTuple

import numpy as np


class Scores(NamedTuple):
    """One row a text and one column a candidate. Each row sums to zero."""

    held_out: np.ndarray  # the known texts, each scored by a model that did not see it
    unknown: np.ndarray


def unit_of_strength(held_out: np.ndarray, authors: np.ndarray) -> float:
    """About the best score that a stranger's text gets, judged by what candidates score on each other's texts."""
    candidates = held_out.shape[1]
    others = held_out[np.arange(candidates) != authors[:, None]]
    # Training pushes rivals below zero and close together. A stranger's scores scatter more widely.
    spread = np.sqrt(1.3 * others.var() + 0.2 * others.mean() ** 2)
    # More candidates give a stranger more chances, and the scores have long tails.
    return max(float(spread * (0.8 + 0.66 * np.log(candidates))), 1e-9)
