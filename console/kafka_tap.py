"""The tap beside Kafka: it reads the posts topic outside the workers' group, and asks the broker for their lag."""

import time
from contextlib import ExitStack, closing
from functools import cached_property

from kafka import TopicPartition
from kafka.admin import OffsetSpec

from ..connectors.broker.cluster import Cluster
from ..connectors.broker.reader import TopicReader
from ..connectors.broker.topics import POSITIONS, POSTS
from ..connectors.broker.wire import CONTROL_HEADER, unpack
from ..connectors.live.catalogue import is_live
from .traffic import SILENT_SECONDS, Lag, SourceStatus, Traffic

_LOOK_BACK = 20_000  # records a partition, which is also as far as the tap lets itself fall behind
_LAG_EVERY_SECONDS, _WORRYING_LAG = 5, 10_000
_MAX_SOURCES = 50  # anyone may publish any platform name
_NO_ANSWER = Lag("unknown", "Kafka has not answered", worrying=True)


class KafkaTap:
    def __init__(self, cluster: Cluster) -> None:
        self.traffic, self._cluster = Traffic(), cluster
        self._stack, self._posts = ExitStack(), None
        self._read_to: dict[int, int] = {}
        self._last_posts: dict[str, float] = {}
        self._lag, self._lag_at = _NO_ANSWER, 0.0

    def close(self) -> None:
        if self._posts:
            self._posts.__exit__()
        self._stack.close()

    def listen(self) -> None:
        if not self._posts or time.time() > self._lag_at + _LAG_EVERY_SECONDS:
            self._measure()
        assert self._posts
        for record in self._posts.poll():
            self._read_to[record.partition] = record.offset + 1
            if CONTROL_HEADER not in record.headers and (posts := unpack(record.value, [])):
                self.traffic.count(len(posts), record.timestamp / 1000)
                self.traffic.reposts.see(posts)
                for platform in {post.platform for post in posts}:
                    self._heard(platform or "no platform", record.timestamp)
        # A connector saves its position even when it has filtered every post out.
        for record in self._positions.poll(0):
            if record.key and is_live(name := record.key.decode(errors="replace")):
                self._heard(name, record.timestamp)

    def sources(self, now: float) -> list[SourceStatus]:
        return [
            SourceStatus(name, "alive" if now - last < SILENT_SECONDS else "silent", last)
            for name, last in sorted(self._last_posts.copy().items())
        ]

    def lag(self) -> Lag:
        return self._lag if time.time() < self._lag_at + 6 * _LAG_EVERY_SECONDS else _NO_ANSWER

    @cached_property
    def _positions(self) -> TopicReader:
        return self._stack.enter_context(TopicReader(self._cluster, POSITIONS))

    def _heard(self, name: str, timestamp: int) -> None:
        if name in self._last_posts or len(self._last_posts) < _MAX_SOURCES:
            self._last_posts[name] = max(self._last_posts.get(name, 0), timestamp / 1000)

    def _measure(self) -> None:
        topic, group = self._cluster.topic(POSTS), self._cluster.workers_group
        with self._cluster.explained(), closing(self._cluster.admin()) as admin:
            partitions = [TopicPartition(topic, n) for n in range(len(admin.describe_topics([topic])[0]["partitions"]))]
            starts, ends = (
                {at: found.offset for at, found in admin.list_partition_offsets(dict.fromkeys(partitions, end)).items()}
                for end in (OffsetSpec.EARLIEST, OffsetSpec.LATEST)
            )
            done = {at: committed.offset for at, committed in admin.list_group_offsets(group)[group].items()}
            workers = len(admin.describe_groups([group])[group]["members"])
        waiting = sum(max(0, ends[at] - max(starts[at], done.get(at, 0))) for at in partitions)
        detail = (
            f"records await {workers} worker{'s' * (workers != 1)}" if workers else "records, and no worker is running"
        )
        self._lag, self._lag_at = Lag(f"{waiting:,}", detail, not workers or waiting > _WORRYING_LAG), time.time()

        wanted = {
            at.partition: max(starts[at], ends[at] - _LOOK_BACK, self._read_to.get(at.partition, 0))
            for at in partitions
        }
        if wanted != self._read_to:
            reader, self._posts = self._posts, TopicReader(self._cluster, POSTS, at=wanted)
            self._read_to = wanted
            if reader:
                reader.__exit__()
