"""The console beside Kafka. Its entries have a topic of their own, so it keeps nothing itself."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice

import structlog
from kafka.consumer.fetcher import ConsumerRecord

from ..connectors.broker.cluster import Cluster
from ..connectors.broker.publisher import Publisher
from ..connectors.broker.reader import TopicReader
from ..connectors.broker.topics import ALERTS, DECISIONS, SEGMENT_MS, trim_expired
from ..connectors.broker.wire import UNREADABLE
from ..stream.alerts import Alert, encode
from ..stream.controls import Ask, Erase, Rule
from ..stream.remote import alerts_in, ask_workers
from ..stream.reports import AuthorReport
from .backend import CHUNK
from .entries import ConsoleError, Entry, decode_entry

log = structlog.get_logger()
_REPEAT_HEADER = ("trollwatch-repeat", b"1")


class KafkaBackend:
    def __init__(self, cluster: Cluster, patience: float = 4) -> None:
        self._cluster, self._patience, self._stack = cluster, patience, ExitStack()
        self._publisher = self._stack.enter_context(Publisher(cluster))
        self._readers: dict[str, TopicReader] = {}
        self._unsealed: dict[str, ConsumerRecord] = {}  # an erasure's last record, while its segment may be open
        self._emptied: str | None = None
        self._too_new: str | None = None

    def close(self) -> None:
        self._stack.close()

    def alerts(self) -> Iterator[list[Alert]]:
        for records in self._news(ALERTS):
            yield [self._noted(alert, record) for record in records for alert in alerts_in([record])]

    def entries(self) -> Iterator[list[Entry]]:
        if self._too_new:  # the reader is past that entry, and going on would leave it out
            raise ConsoleError(self._too_new)
        for records in self._news(DECISIONS):
            for record in records:
                self._note(DECISIONS, record, erases=record.value is None)
            yield [entry for record in records if (entry := self._entry_in(record))]

    def record(self, entries: list[Entry]) -> None:
        self._publisher.send(DECISIONS, [{"key": entry.id.encode(), "value": encode(entry)} for entry in entries])

    def forget(self, entries: list[Entry]) -> None:
        self._publisher.send(DECISIONS, [{"key": entry.id.encode(), "value": None} for entry in entries])

    def control(self, record: Rule | Erase) -> None:
        self._publisher.control(record.author, encode(record))

    def ask(self, ask: Ask) -> list[AuthorReport]:
        return ask_workers(self._publisher, ask, self._patience)

    def tidy(self, now: float) -> None:
        self._seal(now)
        trim_expired(self._cluster, ALERTS, now)

    def _seal(self, now: float) -> None:
        """Kafka compacts only closed segments, and closes one only on a write. So a quiet topic is given one."""
        for topic, last in list(self._unsealed.items()):
            if (stamp := int(now * 1000)) > last.timestamp + SEGMENT_MS:
                repeat = {"key": last.key, "value": last.value, "headers": [_REPEAT_HEADER], "timestamp_ms": stamp}
                self._publisher.send(topic, [repeat])
                del self._unsealed[topic]

    def _news(self, topic: str) -> Iterator[list[ConsumerRecord]]:
        if topic not in self._readers:
            self._readers[topic] = self._stack.enter_context(TopicReader(self._cluster, topic))
        reader = self._readers[topic]
        backlog = reader.backlog()
        while records := list(islice(backlog, CHUNK)) or reader.poll(0.05):
            yield records
            if len(records) < CHUNK:
                return

    def _entry_in(self, record: ConsumerRecord) -> Entry | None:
        try:
            return decode_entry(record.value) if record.value else None
        except UNREADABLE:
            log.warning("skipped a record of the decisions topic that is no entry", offset=record.offset)
            return None
        except ConsoleError as error:
            self._too_new = str(error)
            raise

    def _noted(self, alert: Alert, record: ConsumerRecord) -> Alert:
        if alert.kind != "retraction" and not alert.evidence:
            self._emptied = alert.id
        # An erasure ends with a retraction, which is never revised and so is safe to repeat.
        self._note(ALERTS, record, erases=alert.kind == "retraction" and alert.retracts == self._emptied)
        return alert

    def _note(self, topic: str, record: ConsumerRecord, erases: bool) -> None:
        if erases and _REPEAT_HEADER not in record.headers:
            self._unsealed[topic] = record
        elif (last := self._unsealed.get(topic)) and record.timestamp > last.timestamp + SEGMENT_MS:
            del self._unsealed[topic]
