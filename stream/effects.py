"""What the core asks its shell to do."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from .alerts import Alert
from .reports import Reply

SCORE_BINS = 10


@dataclass
class Effects:
    alerts: list[Alert] = field(default_factory=list)
    replies: list[Reply] = field(default_factory=list)
    posts: Counter[tuple[str | None, str]] = field(default_factory=Counter)  # by platform and outcome
    held: int = 0  # looks over the threshold that the budget held back
    # Posts by their best score, in the bins of the model's baseline.
    scores: NDArray[np.int64] = field(default_factory=lambda: np.zeros(SCORE_BINS, np.int64))
