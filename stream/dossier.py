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
    risk: float  # the author's, after this post
    digest: str | None = None  # takes the text's place once it is deleted

    def evidence(self) -> Evidence:
        """Without spans, which `mark_spans` adds to many at once."""
        captured_at, score = moment(self.captured), round(self.score, 1)
        return Evidence(self.id, self.text, self.sha256(), self.url, self.created_at, captured_at, score, [])

    def sha256(self) -> str:
        return self.digest or sha256((self.text or "").encode()).hexdigest()


_encode, _decode_exhibit = msgspec.msgpack.Encoder().encode, msgspec.msgpack.Decoder(Exhibit).decode


def _in_utc(claimed: datetime) -> datetime | None:
    """As a checkpoint restores it. The ends of the calendar overflow there, and no real post has them."""
    if not 1 < claimed.year < 9999:
        return None
    return claimed.astimezone(UTC) if claimed.tzinfo else claimed.replace(tzinfo=UTC)


def mark_spans(model: Model, cases: Iterable[tuple[str | None, list[Evidence]]]) -> None:
    """Marks, in each post that speaks for its group, the words that do."""
    telling = [(group, post) for group, posts in cases for post in posts if group and post.text and post.score > 0]
    if telling:
        texts, groups = [post.text or "" for _, post in telling], [model.groups.index(group) for group, _ in telling]
        for (_, post), spans in zip(telling, model.spans(texts, groups), strict=True):
            post.spans = spans


class Dossier(msgspec.Struct, array_like=True, omit_defaults=True, gc=False):
    """Most end unread, so new posts wait encoded. Read `exhibits` and `history` only from one that is `filed`."""

    platform: str = ""
    unfiled: tuple[bytes, ...] = ()
    handle: str | None = None
    exhibits: tuple[Exhibit, ...] = ()  # strongest first
    history: tuple[tuple[float, float], ...] = ()  # log time and risk
    episode: tuple[str, ...] = ()  # the groups alerted on since risk last rose above the watch level
    alerts: tuple[Alert, ...] = ()

    def add(self, post: Post, time: float, score: float, risk: float) -> None:
        self.handle = post.handle or self.handle
        created_at = post.created_at and _in_utc(post.created_at)
        self.unfiled += (_encode((post.id, post.text, post.url, created_at, time, score, risk)),)
        if len(self.unfiled) > STRONGEST + AGAINST:
            self.filed()

    def filed(self) -> "Dossier":
        new, history = [*map(_decode_exhibit, self.unfiled)], list(self.history)
        for exhibit in new:
            history.append((exhibit.captured, exhibit.risk))
            if len(history) > HISTORY:
                del history[1::2]  # older looks thin out, so the whole course stays in view
        exhibits = sorted([*self.exhibits, *new], key=attrgetter("score"), reverse=True)
        del exhibits[STRONGEST:-AGAINST]
        self.unfiled, self.exhibits, self.history = (), tuple(exhibits), tuple(history)
        return self

    def strongest(self) -> tuple[Exhibit, ...]:
        return self.exhibits[:STRONGEST]

    def against(self) -> tuple[Exhibit, ...]:
        return self.exhibits[STRONGEST:][::-1]

    def after_episode(self) -> "Dossier | None":
        return Dossier(self.platform, handle=self.handle, alerts=self.alerts) if self.alerts else None

    def revise(self, revised: list[Alert]) -> list[Alert]:
        latest = {alert.id: alert for alert in revised}
        self.alerts = tuple(latest.get(alert.id, alert) for alert in self.alerts)
        return revised

    def delete_text(self, post_id: str) -> list[Alert]:
        """Forgets one post's text, and returns the alerts revised to go without it."""
        for exhibit in self.filed().exhibits:
            if exhibit.id == post_id:
                exhibit.digest, exhibit.text = exhibit.sha256(), None
        revised = []
        for alert in self.alerts:
            evidence = [replace(each, text=None, spans=[]) if each.id == post_id else each for each in alert.evidence]
            if evidence != alert.evidence:
                revised.append(alert.revised(evidence=evidence))
        return self.revise(revised)

    def expire(self, before: float) -> list[Alert]:
        """Returns the alerts that it lets go of."""
        expired = [alert for alert in self.alerts if alert.created_at.timestamp() < before]
        self.exhibits = tuple(exhibit for exhibit in self.filed().exhibits if exhibit.captured >= before)
        self.history = tuple(look for look in self.history if look[0] >= before)
        self.alerts = self.alerts[len(expired) :]
        # An episode outlives its alert no longer than the alerts topic does, or a live case would vanish.
        self.episode = tuple(group for group in self.episode if any(alert.group == group for alert in self.alerts))
        return expired

    def is_empty(self) -> bool:
        return not (self.unfiled or self.history or self.alerts)
