"""Reads a topic without joining a consumer group."""

from collections.abc import Iterator, Mapping
from typing import Self

from kafka import TopicPartition
from kafka.consumer.fetcher import ConsumerRecord

from .cluster import BrokerError, Cluster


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
        self.close()

    def close(self) -> None:
        self._consumer.close()

    def poll(self, seconds: float = 0.25) -> list[ConsumerRecord]:
        with self._cluster.explained():
            return [record for batch in self._consumer.poll(int(seconds * 1000)).values() for record in batch]

    def backlog(self) -> Iterator[ConsumerRecord]:
        """Reads at least to the topic's present end, or fails. An empty poll would not tell the end from an outage."""
        with self._cluster.explained():
            before, self._ends = self._ends, self._consumer.end_offsets(list(self._ends))
            if shrunk := [each.topic for each, end in before.items() if self._ends[each] < end]:
                raise BrokerError(f"Topic {shrunk[0]} has been made anew, and must be read from its start.")
            while any((self._consumer.position(each) or 0) < end for each, end in self._ends.items()):
                yield from self.poll()
