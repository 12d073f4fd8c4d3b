"""One author's evidence and verdict, flagged or not."""

from copy import copy
from datetime import datetime
from typing import Literal

import msgspec
import numpy as np

from ..models import Model
from .alerts import Evidence, encode, moment
from .columns import author_key
from .controls import Ruling
from .dossier import Dossier, mark_spans
from .state import State

Verdict = Literal["flagged", "clear", "undecided"]


class AuthorReport(msgspec.Struct, kw_only=True):
    platform: str | None
    author: str
    handle: str | None
    posts: int
    counted: int  # the posts that gave evidence to the current weights
    risk: float
    group: str | None
    verdict: Verdict
    reason: str
    model: str
    threshold: float
    false_alarms: float
    ruling: Ruling
    alerts: list[str]
    evidence: list[Evidence]
    against: list[Evidence]
    history: list[tuple[datetime, float]]


class Reply(msgspec.Struct):
    request: str
    reports: list[AuthorReport]

    def within(self, size: int) -> bytes:
        """Encoded, with as many reports left without their posts as it takes to fit a record."""
        for report in reversed(self.reports):
            if len(encode(self)) <= size:
                break
            report.evidence, report.against = [], []
            report.reason += " The posts are too long to send with the others': ask for this platform alone."
        while len(encoded := encode(self)) > size:
            del self.reports[len(self.reports) // 2 :]
        return encoded


def verdict_of(flagged: bool, counted: int, model: Model) -> Verdict:
    return "flagged" if flagged else "clear" if counted >= model.min_posts else "undecided"


def report_on(platform: str, author: str, state: State, model: Model) -> AuthorReport | None:
    key = author_key(platform, author)
    if (slot := state.authors.find(key)) is None:
        return None
    counted, risk, group = (values.item() for values in state.authors.standing(np.array([slot]), model))
    posts = int(state.authors.rows["posts"][slot])
    dossier, ruling = copy(state.dossiers.get(key, Dossier())).filed(), state.rulings.get(key, Ruling())
    alerts = [alert.id for alert in dossier.alerts if not ruling.silences(alert.group)]
    shown = dossier if counted else Dossier()  # posts scored by other weights are not evidence
    group_name = model.groups[group] if counted else None
    evidence, against = ([exhibit.evidence() for exhibit in posts] for posts in (shown.strongest(), shown.against()))
    mark_spans(model, [(group_name, evidence + against)])

    if alerts:
        reason = "Risk reached the threshold."
    elif counted < model.min_posts:
        reason = f"{counted} of {posts} posts gave evidence of style, and a verdict needs {model.min_posts}."
    elif ruling.silences(group_name):
        reason = "On the allowlist." if ruling.allowed else "Dismissed by an analyst."
    elif risk >= model.threshold:
        reason = "Risk is over the threshold, but no alert has been raised: the daily budget or a new calibration."
    else:
        reason = "Risk is below the threshold."

    return AuthorReport(
        platform=platform or None,
        author=author,
        handle=dossier.handle,
        posts=posts,
        counted=counted,
        risk=risk,
        group=group_name,
        verdict=verdict_of(bool(alerts), counted, model),
        reason=reason,
        model=model.id,
        threshold=model.threshold,
        false_alarms=model.false_alarms,
        ruling=ruling,
        alerts=alerts,
        evidence=evidence,
        against=against,
        history=[(moment(time), then) for time, then in shown.history],
    )
