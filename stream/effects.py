"""What the core asks its shell to do."""

from collections import Counter
from dataclasses import dataclass, field
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from .alerts import Alert
from .authors import OUTCOMES
from .columns import Columns
from .reports import Reply

SCORE_BINS = 10


@dataclass
class Effects:
    alerts: list[Alert] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    posts: Counter[tuple[str | None, str]] = field(default_factory=Counter)  # by platform and outcome
    messages: list[tuple[int, bytes]] = field(default_factory=list)  # about campaigns, to other partitions
    matches: int = 0
    overflows: Counter[str] = field(default_factory=Counter)  # of the campaign stage's bounds
    held: int = 0  # looks over the threshold that the budget held back
    # Posts by their best score, in the bins of the model's baseline.
    scores: NDArray[np.int64] = field(default_factory=lambda: np.zeros(SCORE_BINS, np.int64))

    def note(self, batch: Columns, outcomes: NDArray[np.uint8], scores: NDArray[np.float32]) -> None:
        counts = np.bincount(batch.platform * len(OUTCOMES) + outcomes)
        for cell in np.flatnonzero(counts).tolist():
            platform, outcome = divmod(cell, len(OUTCOMES))
            self.posts[batch.platforms[platform], OUTCOMES[outcome]] += int(counts[cell])
        bins = (reduce(np.maximum, scores.T) + 100) * (SCORE_BINS / 200)
        self.scores += np.bincount(bins.astype(np.int64).clip(0, SCORE_BINS - 1), minlength=SCORE_BINS)
