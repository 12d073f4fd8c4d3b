"""Talks to the workers through Kafka, so that nobody needs their addresses."""

import time
from collections.abc import Iterable, Iterator
from uuid import uuid4

import msgspec
import structlog
from kafka.consumer.fetcher import ConsumerRecord
from msgspec.structs import replace

from ..connectors.broker.cluster import BrokerError, Cluster
from ..connectors.broker.publisher import Publisher
from ..connectors.broker.reader import TopicReader
from ..connectors.broker.topics import ALERTS, REPLIES
from ..connectors.post import UNREADABLE
from .alerts import Alert, decode_alert, encode
from .controls import Ask
from .reports import AuthorReport, Reply

log = structlog.get_logger()


def ask_workers(publisher: Publisher, ask: Ask, patience: float) -> list[AuthorReport]:
    """The question queues behind the author's posts, so the answer includes all that were published before it."""
    ask, deadline = replace(ask, request=uuid4().hex), time.monotonic() + patience
    with TopicReader(publisher.cluster, REPLIES, at_end=True) as reader:
        publisher.control(ask.author, encode(ask))
        while time.monotonic() < deadline:
            for record in reader.poll():
                if record.key == ask.request.encode():
                    return msgspec.json.decode(record.value, type=Reply).reports
    raise BrokerError(f"No worker answered within {patience:g} s. Start one, or let the workers catch up.")


def alerts_in(records: Iterable[ConsumerRecord]) -> Iterator[Alert]:
    for record in records:
        try:
            yield decode_alert(record.value or b"")
        except UNREADABLE:
            log.warning("skipped a record of the alerts topic that is no alert", offset=record.offset)


def latest_alerts(reader: TopicReader) -> list[Alert]:
    """The last revision of each alert that the topic holds, in order of arrival."""
    latest: dict[str, Alert] = {}
    for alert in alerts_in(reader.backlog()):
        if alert.id not in latest or alert.revision > latest[alert.id].revision:
            latest.pop(alert.id, None)
            latest[alert.id] = alert
    return list(latest.values())


def read_alerts(cluster: Cluster, *, from_start: bool, follow: bool) -> Iterator[list[Alert]]:
    """Batches of alerts, empty ones too, without what a worker's replay has sent twice."""
    with TopicReader(cluster, ALERTS, at_end=not from_start) as reader:
        alerts = latest_alerts(reader)
        revisions = {alert.id: alert.revision for alert in alerts}
        yield alerts
        while follow:
            alerts = []
            for alert in alerts_in(reader.poll()):
                if alert.revision > revisions.get(alert.id, 0):
                    revisions[alert.id] = alert.revision
                    alerts.append(alert)
            yield alerts
