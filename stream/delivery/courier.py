"""Takes one receiver's parcels to it. Each courier reads the log for itself, so none can hold up another."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from math import inf
from pathlib import Path

import httpx
import msgspec
import structlog

from ...connectors.broker.cluster import Cluster
from ...connectors.live.source import Interrupted
from ...connectors.live.web import Client, Reply
from . import metrics
from .alertmanager import AlertmanagerOutbox
from .chat import SlackOutbox, TelegramOutbox
from .feeds import Feed, open_feed
from .ledger import Ledger
from .outbox import Outbox, Parcel, backoff
from .receivers import Alertmanager, Receiver, Slack, Telegram, Webhook
from .webhook import WebhookOutbox

_OUTBOXES: dict[type[Receiver], type[Outbox]] = {
    Webhook: WebhookOutbox,
    Slack: SlackOutbox,
    Telegram: TelegramOutbox,
    Alertmanager: AlertmanagerOutbox,
}
_TIMEOUT = httpx.Timeout(15, connect=5)
_LONGEST_PAUSE, _EXPLANATION_BYTES = 60, 4_096
log = structlog.get_logger()


class _TelegramRefusal(msgspec.Struct):
    parameters: dict[str, float] = {}


class Courier:
    def __init__(self, outbox: Outbox, feed: Feed, client: httpx.Client, clock: Callable[[], float]) -> None:
        self._outbox, self._feed, self._client, self._clock = outbox, feed, client, clock
        self._name = outbox.receiver.name
        self._paused_until, self._failures = 0.0, 0

    @property
    def waiting(self) -> int:
        return len(self._outbox.waiting)

    def step(self, finishing: bool = False) -> float:
        """Makes at most one request, and returns the seconds until another may be due."""
        outbox = self._outbox
        # Reading to the end of the log before every request is what keeps deleted text from being sent.
        outbox.take(self._feed.news(), self._clock())
        now = self._clock()
        parcel = outbox.parcel(now, finishing) if now >= self._paused_until else None
        self._commit()
        if parcel:
            self._deliver(parcel)
            self._commit()
        elif now >= self._paused_until:
            return outbox.next_due() - now
        return self._paused_until - self._clock()

    def _commit(self) -> None:
        self._outbox.ledger.commit()
        metrics.WAITING.labels(self._name).set(self.waiting)

    def _deliver(self, parcel: Parcel) -> None:
        metrics.ATTEMPTS.labels(self._name).inc()
        refusal, now = self._post(parcel), self._clock()
        if refusal:
            self._failures += 1
            self._paused_until = now + max(refusal.wait, backoff(self._failures, _LONGEST_PAUSE))
            self._outbox.failed(parcel, now)
            metrics.FAILURES.labels(self._name).inc()
            log.warning("delivery failed", receiver=self._name, reason=str(refusal), waiting=self.waiting)
        else:
            self._failures, self._paused_until = 0, now + self._outbox.GAP
            self._outbox.delivered(parcel, now)

    def _post(self, parcel: Parcel) -> Interrupted | None:
        """Says what went wrong, if anything, without the address or the reply: either may hold a secret."""
        headers = {"Content-Type": "application/json", **parcel.headers}
        try:
            with self._client.stream("POST", parcel.url, content=parcel.body, headers=headers, timeout=_TIMEOUT) as got:
                reply = Reply(got.status_code, got.headers, next(got.iter_bytes(_EXPLANATION_BYTES), b""))
        except httpx.ConnectError as error:
            return Interrupted(f"cannot connect: {error}")
        except httpx.HTTPError as error:
            return Interrupted(f"no reply: {type(error).__name__}")
        if got.is_success:
            return None
        if reply.status == httpx.codes.GONE:
            gone = Interrupted("the server answered 410, so it is left alone until trollwatch restarts")
            gone.wait = inf
            return gone
        return reply.interruption(reply.explanation(_TelegramRefusal).parameters.get("retry_after"))


@contextmanager
def open_courier(
    receiver: Receiver,
    source: Cluster | Path,
    folder: Path,
    console: str | None = None,
    clock: Callable[[], float] = time.time,
) -> Iterator[Courier]:
    with closing(Ledger(folder, receiver.name)) as ledger, closing(open_feed(source)) as feed, Client() as client:
        yield Courier(_OUTBOXES[type(receiver)](receiver, ledger, console), feed, client, clock)
