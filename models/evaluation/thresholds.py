"""Where to draw the line, given the highest risk that each ordinary author ever reached."""

import math

import numpy as np
from scipy.stats import beta, binom

from ..model import BASELINE_BINS
from ..post_level import PostScores

# The threshold is set so that, with this confidence, the true rate is no higher than the one asked for.
CONFIDENCE = 0.9
WATCHED_SHARE = 0.05


def authors_needed(rate: float) -> int:
    return math.ceil(math.log(1 - CONFIDENCE) / math.log1p(-rate))


def lowest_rate(authors: int) -> float:
    """The rate that holds when none of so many authors is flagged."""
    return float(beta.ppf(CONFIDENCE, 1, authors))


def threshold_for(peaks: np.ndarray, rate: float) -> float:
    return above_all_but(peaks, max(int(binom.ppf(1 - CONFIDENCE, len(peaks), rate)) - 1, 0))


def above_all_but(peaks: np.ndarray, allowed: int) -> float:
    return float(np.nextafter(np.sort(peaks)[-1 - allowed], np.float32(1)))


def watch_level_for(peaks: np.ndarray, threshold: float) -> float:
    """`peaks` are from the first post on. The level leaves room below the threshold to gather an alert's evidence."""
    return min(float(np.quantile(peaks, 1 - WATCHED_SHARE)), 0.9 * threshold)


def baseline_of(scored: PostScores, chosen: np.ndarray) -> tuple[float, ...]:
    strongest = scored.scores[(scored.abstention == 0) & chosen].max(axis=1).clip(-100, 100)
    counts, _ = np.histogram(strongest, BASELINE_BINS, (-100, 100))
    return tuple((counts / max(counts.sum(), 1)).tolist())
