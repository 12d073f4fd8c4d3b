"""What is kept of an author above the watch level: a few posts whole, a short history of risk, and their alerts."""

from collections.abc import Iterable
from datetime import UTC, datetime
from hashlib import sha256
from operator import attrgetter

import msgspec
from msgspec.structs import replace

from ..connectors.post import Post
from ..models import Model
from .alerts import Alert, Evidence, moment

STRONGEST, AGAINST, HISTORY = 5, 2, 32


class Exhibit(msgspec.Struct, array_like=True, gc=False):
    id: str
    text: str | None
    url: str | None
    created_at: datetime | None
    captured: float
    score: float
    digest: str | None = None  # takes the text's place once it is deleted

    def evidence(self) -> Evidence:
        """Without spans, which `mark_spans` adds to many at once."""
        captured_at, score = moment(self.captured), round(self.score, 1)
        return Evidence(self.id, self.text, self.sha256(), self.url, self.created_at, captured_at, score, [])

    def sha256(self) -> str:
        return self.digest or sha256((self.text or "").encode()).hexdigest()


def _in_utc(claimed: datetime | None) -> datetime | None:
    """As a checkpoint restores it. The ends of the calendar overflow there, and no real post has them."""
    if claimed is None or not 1 < claimed.year < 9999:
        return None
    return claimed.astimezone(UTC) if claimed.tzinfo else claimed.replace(tzinfo=UTC)


def mark_spans(model: Model, cases: Iterable[tuple[str | None, list[Evidence]]]) -> None:
    """Marks, in each post that speaks for its group, the words that do."""
    telling = [(group, post) for group, posts in cases for post in posts if group and post.text and post.score > 0]
    if telling:
        texts, groups = [post.text or "" for _, post in telling], [model.groups.index(group) for group, _ in telling]
        for (_, post), spans in zip(telling, model.spans(texts, groups), strict=True):
            post.spans = spans


class Dossier(msgspec.Struct, array_like=True, gc=False):
    platform: str = ""
    handle: str | None = None
    exhibits: list[Exhibit] = []  # strongest first
    history: list[tuple[float, float]] = []  # log time and risk
    episode: list[str] = []  # the groups alerted on since risk last rose above the watch level
    alerts: list[Alert] = []

    def add(self, post: Post, time: float, score: float, risk: float) -> None:
        self.handle = post.handle or self.handle
        self.history.append((time, risk))
        if len(self.history) > HISTORY:
            del self.history[1::2]  # older looks thin out, so the whole course stays in view
            self.history[-1] = time, risk
        exhibits = self.exhibits
        if (
            len(exhibits) < STRONGEST + AGAINST
            or not exhibits[STRONGEST].score <= score <= exhibits[STRONGEST - 1].score
        ):
            exhibits.append(Exhibit(post.id, post.text, post.url, _in_utc(post.created_at), time, score))
            exhibits.sort(key=attrgetter("score"), reverse=True)
            del exhibits[STRONGEST:-AGAINST]

    def strongest(self) -> list[Exhibit]:
        return self.exhibits[:STRONGEST]

    def against(self) -> list[Exhibit]:
        return self.exhibits[STRONGEST:][::-1]

    def end_episode(self) -> None:
        self.exhibits, self.history, self.episode = [], [], []

    def delete_text(self, post_id: str) -> list[Alert]:
        """Forgets one post's text, and returns the alerts revised to go without it."""
        for exhibit in self.exhibits:
            if exhibit.id == post_id:
                exhibit.digest, exhibit.text = exhibit.sha256(), None
        revised = []
        for at, alert in enumerate(self.alerts):
            evidence = [replace(each, text=None, spans=[]) if each.id == post_id else each for each in alert.evidence]
            if evidence != alert.evidence:
                self.alerts[at] = alert.revised(evidence=evidence)
                revised.append(self.alerts[at])
        return revised

    def expire(self, before: float) -> list[Alert]:
        """Returns the alerts that it lets go of."""
        expired = [alert for alert in self.alerts if alert.created_at.timestamp() < before]
        self.exhibits = [exhibit for exhibit in self.exhibits if exhibit.captured >= before]
        self.history = [look for look in self.history if look[0] >= before]
        self.alerts = self.alerts[len(expired) :]
        # An episode outlives its alert no longer than the alerts topic does, or a live case would vanish.
        self.episode = [group for group in self.episode if any(alert.group == group for alert in self.alerts)]
        return expired

    def is_empty(self) -> bool:
        return not (self.history or self.alerts)
