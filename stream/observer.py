"""Tells the operator what the core did: metrics, and a warning when the model cannot read the traffic."""

from collections import Counter

import structlog

from ..models import ABSTENTIONS
from . import metrics
from .effects import Effects

log = structlog.get_logger()
_FIRST_CHECK_POSTS = 200
_UNREADABLE = set(ABSTENTIONS[1:]) - {"repost"}


class Observer:
    def __init__(self) -> None:
        self._outcomes: Counter[str] = Counter()
        self._due = _FIRST_CHECK_POSTS
        self._told_of_budget = False

    def see(self, effects: Effects, latency: float) -> None:
        metrics.record(effects)
        metrics.LATENCY.observe(max(latency, 0))
        if effects.held and not self._told_of_budget:
            self._told_of_budget = True
            log.warning(
                "the model is not calibrated on this platform, so it warms up and then alerts within a daily budget",
                fix="run `trollwatch calibrate` on a sample of the platform's ordinary traffic",
            )
        for (_, outcome), count in effects.posts.items():
            if outcome == "counted" or outcome in _UNREADABLE:
                self._outcomes[outcome] += count
        if self._outcomes.total() >= self._due:
            self._check_readability()

    def _check_readability(self) -> None:
        share = 1 - self._outcomes["counted"] / self._outcomes.total()
        if share > 0.5:
            log.warning(
                "most posts give no evidence, so their authors stay undecided",
                share=f"{share:.0%}",
                outcomes=dict(self._outcomes),
                fix="filter the source by language, or train a model on this kind of text",
            )
            self._due *= 4  # say it ever more rarely
        self._outcomes.clear()
