"""The alerts log, in Kafka or in a state folder, read from its start."""

from collections.abc import Iterator
from pathlib import Path

import structlog

from ...connectors.broker.cluster import BrokerError, Cluster
from ...connectors.broker.reader import TopicReader
from ...connectors.broker.topics import ALERTS
from ...connectors.broker.wire import UNREADABLE
from ..alerts import Alert, decode_alert
from ..database import Database

log = structlog.get_logger()


class FolderFeed:
    def __init__(self, folder: Path) -> None:
        self._database, self._read = Database(folder), 0

    def close(self) -> None:
        self._database.close()

    def news(self) -> Iterator[Alert]:
        with self._database.transaction(writing=False):
            for number, alert in self._database.alerts(after=self._read):
                yield alert
                self._read = number


class TopicFeed(TopicReader):
    def __init__(self, cluster: Cluster) -> None:
        super().__init__(cluster, ALERTS)

    def close(self) -> None:
        self._consumer.close()

    def news(self) -> Iterator[Alert]:
        """Reads up to the topic's present end, or fails. An empty poll would not tell the end from an outage."""
        with self._cluster.explained():
            before, self._ends = self._ends, self._consumer.end_offsets(list(self._ends))
        if any(self._ends[partition] < end for partition, end in before.items()):
            raise BrokerError("The alerts topic has been made anew, so it will be read from its start.")
        for record in self.backlog():
            try:
                yield decode_alert(record.value or b"")
            except UNREADABLE:
                log.warning("skipped a record of the alerts topic that is no alert", offset=record.offset)


Feed = FolderFeed | TopicFeed


def open_feed(source: Cluster | Path) -> Feed:
    return FolderFeed(source) if isinstance(source, Path) else TopicFeed(source)
