"""The sink that puts posts on Kafka."""

from collections.abc import Iterable
from typing import Any, Self

from ..source import Batch
from .cluster import Cluster
from .reader import TopicReader
from .topics import POSITIONS, POSTS, ensure_topics
from .wire import CONTROL_HEADER, pack


class Publisher:
    """Every call waits for Kafka's answer. That is the back-pressure: a source is never more than a batch ahead."""

    def __init__(self, cluster: Cluster) -> None:
        self.cluster, self.partitions = cluster, ensure_topics(cluster)
        with cluster.explained():
            self._producer = cluster.producer()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._producer.close(timeout=1)

    def position(self, source: str) -> str | None:
        with TopicReader(self.cluster, POSITIONS) as reader:
            positions = {record.key: record.value for record in reader.backlog()}
        return position.decode() if (position := positions.get(source.encode())) else None

    def store(self, source: str, batch: Batch) -> None:
        self.send(POSTS, ({"partition": to, "value": record} for to, record in pack(batch.posts, self.partitions)))
        if batch.position is not None:
            self.send(POSITIONS, [{"key": source.encode(), "value": batch.position.encode()}])

    def control(self, author: str, record: bytes) -> None:
        """Puts a control record behind the author's posts."""
        self.send(POSTS, [{"key": author.encode(), "value": record, "headers": [CONTROL_HEADER]}])

    def send(self, topic: str, records: Iterable[dict[str, Any]]) -> None:
        with self.cluster.explained():
            for sent in [self._producer.send(self.cluster.topic(topic), **record) for record in records]:
                sent.get()
