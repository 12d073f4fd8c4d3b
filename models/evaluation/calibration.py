"""Resets a model's threshold on a sample of the user's own traffic, all of which is taken to be ordinary."""

from dataclasses import dataclass, replace

import numpy as np

from ..card import Calibration
from ..errors import ModelError
from ..model import Model
from ..progress import Progress, quietly
from .corpus import Corpus
from .thresholds import authors_needed, baseline_of, lowest_rate, threshold_for, watch_level_for
from .timelines import Evidence, score_all

HIGHEST_RATE = 0.5
HIGHEST_BUDGET_RATE = 0.05  # in thin traffic, filling a day's alerts would flag nearly anyone


@dataclass(frozen=True)
class AlertsADay:
    alerts: float
    days: float  # that the sample covers


def calibrate(
    model: Model, sample: Corpus, target: float | AlertsADay, platforms: tuple[str, ...], progress: Progress = quietly
) -> Model:
    """`target` is the share of judged authors that may be flagged, or a number of alerts a day."""
    scored = score_all(model.post_level, sample.texts, progress)
    timelines = Evidence.of(sample, scored).judged(model.author_level)
    totals = timelines.evidence.totals
    peaks = timelines.peaks(model.min_posts)[totals >= model.min_posts]
    rate = _rate_for(target, len(peaks), model.min_posts)
    threshold = threshold_for(peaks, rate)
    record = Calibration(
        posts=len(sample.texts),
        authors=sample.authors,
        judged=len(peaks),
        median_posts=int(np.median(totals[totals >= model.min_posts])),
        flagged_before=int((peaks >= model.threshold).sum()),
        flagged=int((peaks >= threshold).sum()),
    )
    return replace(
        model,
        threshold=threshold,
        watch_level=watch_level_for(timelines.peaks(1)[totals > 0], threshold),
        false_alarms=rate,
        calibrated=True,
        calibrated_platforms=platforms,
        baseline=baseline_of(scored, ~sample.is_repost),
        facts=replace(model.facts, calibration=record),
    )


def _rate_for(target: float | AlertsADay, judged: int, min_posts: int) -> float:
    if judged < authors_needed(HIGHEST_RATE):
        raise ModelError(
            f"The sample is too small: {judged} of its authors have the {min_posts} readable posts that a verdict "
            "needs. Collect for longer, and check that the file names its authors and is in the model's language."
        )
    if isinstance(target, AlertsADay):
        rate = target.alerts * target.days / judged
        if rate >= HIGHEST_BUDGET_RATE:
            return _rate_for(HIGHEST_BUDGET_RATE, judged, min_posts)
        if not rate >= lowest_rate(judged):
            least = lowest_rate(judged) * judged
            raise ModelError(
                f"The sample is too small for {target.alerts:g} alerts a day: it covers {target.days:.2g} days, and "
                f"that needs {least / target.alerts:.2g}. Collect for longer, or allow more alerts."
            )
        return rate
    if judged < authors_needed(target):
        raise ModelError(
            f"The sample is too small for {100 * target:g}% false alarms: that needs {authors_needed(target):,} "
            f"authors with {min_posts} or more readable posts, and it has {judged:,}. Collect for longer, or ask for "
            f"{np.ceil(10_000 * lowest_rate(judged)) / 100:g}% or more."
        )
    return target
