"""What one receiver is still owed: the alerts log, less what its ledger has settled.

Waiting alerts live only in memory, each at its latest revision, and a restart finds them in the log again.
So retries survive a restart, while deleted text has no copy here to be sent from.
"""

from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from math import inf
from typing import Generic, TypeVar

import structlog

from ..alerts import Alert
from ..budget import DAY
from . import metrics
from .drill import is_test
from .ledger import Entry, Ledger
from .receivers import Receiver

R = TypeVar("R", bound=Receiver)

FIRST_LOOK_BACK, GIVE_UP_AFTER = DAY, 3 * DAY
_LONGEST_RETRY_GAP, _EXPIRE_EVERY = 900, 60
log = structlog.get_logger()


@dataclass
class Notice:
    key: str
    alert: Alert
    since: float
    due: float = 0.0
    failures: int = 0


@dataclass(repr=False)
class Parcel:
    """One request, and the notices that it settles."""

    url: str
    body: bytes
    notices: list[Notice]
    headers: Mapping[str, str] = field(default_factory=dict)
    on_delivery: Callable[[], None] = lambda: None


def backoff(failures: int, longest: float) -> float:
    return min(2 ** min(failures - 1, 20), longest)


def version(alert: Alert) -> int:
    """Orders an alert's revisions and retractions: a retraction covers revisions up to its own."""
    return 2 * alert.revision + (alert.kind == "retraction")


def accounts(alert: Alert) -> int:
    return 0 if alert.kind == "retraction" else len(alert.members) or 1


def is_emptied(alert: Alert) -> bool:
    """The revision that expiry or an erasure leaves."""
    return alert.kind != "retraction" and not (alert.evidence or alert.members)


class Outbox(ABC, Generic[R]):
    """By default for people, who are told what an alert now means and not of each change to its record."""

    GAP = 0.0  # seconds between requests

    def __init__(self, receiver: R, ledger: Ledger, console: str | None) -> None:
        self.receiver, self.ledger, self.console = receiver, ledger, console
        self.waiting: OrderedDict[str, Notice] = OrderedDict()
        self._expired_at = 0.0

    @abstractmethod
    def parcel(self, now: float, finishing: bool) -> Parcel | None:
        """The next request that is due."""

    def key(self, alert: Alert) -> str:
        return alert.retracts or alert.id

    def is_news(self, alert: Alert, entry: Entry) -> bool:
        """New or reinstated, a campaign that has doubled, or the retraction of what was announced."""
        if alert.kind == "retraction":
            return bool(entry.announced_at)
        return not is_emptied(alert) and accounts(alert) >= 2 * entry.accounts

    def take(self, alerts: Iterable[Alert], now: float) -> None:
        for alert in alerts:
            self.offer(alert, now)
        self.ledger.memo.begun = True
        if now - self._expired_at >= _EXPIRE_EVERY:
            self._expire(now)

    def offer(self, alert: Alert, now: float) -> None:
        key = self.key(alert)
        entry, before = self.ledger.get(key), self.waiting.get(key)
        if version(alert) <= (version(before.alert) if before else entry.version):
            return
        if before and before.alert.kind == "retraction" and is_emptied(alert):
            return  # it reinstates nothing, so the retraction is still owed
        entry.followed = entry.followed or self._takes_route(alert, entry, now)
        if entry.followed and (is_test(alert) or self.is_news(alert, entry)):
            entry.waiting_since = entry.waiting_since or now
            self.waiting[key] = Notice(key, alert, entry.waiting_since)
            self.ledger.put(key, entry)
        else:
            self._settle(key, alert, entry)

    def due(self, now: float) -> Iterator[Notice]:
        return (notice for notice in self.waiting.values() if notice.due <= now)

    def next_due(self) -> float:
        return min((notice.due for notice in self.waiting.values()), default=inf)

    def delivered(self, parcel: Parcel, now: float) -> None:
        for notice in parcel.notices:
            self.dispose(notice, announced_at=now)
        parcel.on_delivery()
        metrics.DELIVERED.labels(self.receiver.name).inc(len(parcel.notices))

    def failed(self, parcel: Parcel, now: float) -> None:
        """The notices go to the back, so that one which is always refused holds up no other."""
        for notice in parcel.notices:
            notice.failures += 1
            notice.due = now + backoff(notice.failures, _LONGEST_RETRY_GAP)
            self.waiting.move_to_end(notice.key)

    def dispose(self, notice: Notice, announced_at: float = 0.0) -> None:
        entry = self.ledger.get(notice.key)
        entry.accounts, entry.announced_at = accounts(notice.alert), announced_at or entry.announced_at
        self._settle(notice.key, notice.alert, entry)

    def _expire(self, now: float) -> None:
        self._expired_at = now
        if expired := [notice for notice in self.waiting.values() if now - notice.since > GIVE_UP_AFTER]:
            for notice in expired:
                self.dispose(notice)
            metrics.EXPIRED.labels(self.receiver.name).inc(len(expired))
            log.error("gave up notices after three days", receiver=self.receiver.name, notices=len(expired))

    def _settle(self, key: str, alert: Alert, entry: Entry) -> None:
        self.waiting.pop(key, None)
        entry.version, entry.waiting_since = version(alert), 0.0
        if alert.kind == "retraction":
            entry.accounts, entry.announced_at = 0, 0.0
        self.ledger.put(key, entry)

    def _takes_route(self, alert: Alert, entry: Entry, now: float) -> bool:
        """Decided once for an author's alert, so a changed route sends no old ones. A campaign may grow into it."""
        if not self.ledger.memo.begun and now - alert.created_at.timestamp() > FIRST_LOOK_BACK:
            return False
        if alert.kind == "retraction":
            return is_test(alert) or self.ledger.get(alert.retracts or "").followed
        return (not entry.version or alert.kind == "campaign") and self.receiver.wants(alert)
