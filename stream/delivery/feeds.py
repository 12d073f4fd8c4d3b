"""The alerts log, in Kafka or in a state folder, read from its start."""

from collections.abc import Iterator
from pathlib import Path

from ...connectors.broker.cluster import Cluster
from ...connectors.broker.reader import TopicReader
from ...connectors.broker.topics import ALERTS
from ..alerts import Alert
from ..database import Database
from ..remote import alerts_in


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

    def news(self) -> Iterator[Alert]:
        return alerts_in(self.backlog())


Feed = FolderFeed | TopicFeed


def open_feed(source: Cluster | Path) -> Feed:
    return FolderFeed(source) if isinstance(source, Path) else TopicFeed(source)
