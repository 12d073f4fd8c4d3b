"""Reads a topic without joining a consumer group."""

from collections.abc import Iterator, Mapping
from typing import Self

from kafka import TopicPartition
from kafka.consumer.fetcher import ConsumerRecord

from .cluster import Cluster


class TopicReader:
    """Starts at the beginning, at the present end, or at the given offsets of some partitions."""

    def __init__(
        self, cluster: Cluster, name: str, *, at_end: bool = False, at: Mapping[int, int] | None = None
    ) -> None:
        self._cluster, topic = cluster, cluster.topic(name)
        with cluster.explained():
            self._consumer = cluster.consumer()
            partitions = [TopicPartition(topic, each) for each in at or self._consumer.partitions_for_topic(topic)]
            self._consumer.assign(partitions)
            self._ends = self._consumer.end_offsets(partitions)
            for partition in partitions:
                if at or at_end:
                    self._consumer.seek(partition, at[partition.partition] if at else self._ends[partition])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._consumer.close()

    def poll(self, seconds: float = 0.25) -> list[ConsumerRecord]:
        with self._cluster.explained():
            return [record for batch in self._consumer.poll(int(seconds * 1000)).values() for record in batch]

    def backlog(self) -> Iterator[ConsumerRecord]:
        """At least all that the topic held when this reader was opened."""
        with self._cluster.explained():
            while any((self._consumer.position(each) or 0) < end for each, end in self._ends.items()):
                yield from self.poll()
