"""The statistics behind every reported figure. Intervals are at 95%."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.stats import binomtest, rankdata

RESAMPLES = 1_000


class Figure(NamedTuple):
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1%} ({self.low:.1%} to {self.high:.1%})"


class Share(NamedTuple):
    some: int
    of: int

    @classmethod
    def true(cls, outcomes: np.ndarray) -> "Share":
        return cls(int(outcomes.sum()), len(outcomes))

    @property
    def value(self) -> float:
        return self.some / max(self.of, 1)

    @property
    def figure(self) -> Figure:
        """With the exact (Clopper-Pearson) interval."""
        low, high = binomtest(self.some, self.of).proportion_ci() if self.of else (0, 1)
        return Figure(self.value, float(low), float(high))

    def __str__(self) -> str:
        return f"{self.some:,} of {self.of:,}, {self.figure}" if self.of else "none to count"


def caught(risk: np.ndarray, is_troll: np.ndarray, false_alarms: float = 0.01) -> float:
    """The share of trolls above the lowest line that at most `false_alarms` of the ordinary are above."""
    ordinary = np.sort(risk[~is_troll])
    return float(np.mean(risk[is_troll] > ordinary[-1 - int(false_alarms * len(ordinary))]))


def auc(risk: np.ndarray, is_troll: np.ndarray) -> float:
    return float((rankdata(risk)[is_troll].mean() - (is_troll.sum() + 1) / 2) / (~is_troll).sum())


def bootstrap(statistic: Callable[[np.ndarray], float], is_troll: np.ndarray) -> Figure:
    """Applies `statistic` to resamples of the accounts' indices, drawn among trolls and ordinary apart."""
    rng, kinds = np.random.default_rng(0), (np.flatnonzero(is_troll), np.flatnonzero(~is_troll))
    resamples = int(np.clip(5e6 / len(is_troll), 40, RESAMPLES))
    values = [statistic(np.concatenate([rng.choice(kind, len(kind)) for kind in kinds])) for _ in range(resamples)]
    return Figure(statistic(np.arange(len(is_troll))), *np.quantile(values, [0.025, 0.975]).tolist())


def estimate(measure: Callable[[np.ndarray, np.ndarray], float], risk: np.ndarray, is_troll: np.ndarray) -> Figure:
    return bootstrap(lambda drawn: measure(risk[drawn], is_troll[drawn]), is_troll)
