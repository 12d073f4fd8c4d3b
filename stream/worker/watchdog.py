"""A worker never sits silent: it fails its health check, then exits. Its checkpoints make any exit safe."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, NoReturn

import structlog
from kafka import KafkaAdminClient, TopicPartition
from kafka.admin import OffsetSpec
from kafka.errors import KafkaError

from ...connectors.broker.cluster import BrokerError, Cluster
from ...connectors.broker.reader import TopicReader
from ...connectors.broker.topics import POSTS
from ...models import ModelError
from .. import metrics
from ..state import StateError

log = structlog.get_logger()
CHECK_SECONDS = 1


def die(reason: str, **details: object) -> NoReturn:
    """Faust's own shutdown waits for the very things that are stuck."""
    log.critical(reason, **details)
    sys.stderr.flush()
    os._exit(1)


@contextmanager
def fatal_errors() -> Iterator[None]:
    try:
        yield
    except (BrokerError, ModelError, StateError) as error:
        die(str(error))
    except Exception:
        die("the worker failed; a restart goes on from the last checkpoint", exc_info=True)


def next_record_offset(cluster: Cluster, partition: int, offset: int) -> int | None:
    """Transaction markers and deleted records leave gaps in the offsets."""
    with TopicReader(cluster, POSTS, at={partition: offset}) as reader:
        return next((record.offset for record in reader.backlog()), None)


class Pulse(NamedTuple):
    """The worker as it last described itself, once a turn of its loop."""

    turn: int = 0
    ready: bool = False
    posts: dict[int, int] = {}  # noqa: RUF012 (never changed in place)
    changelog: dict[int, int] = {}  # noqa: RUF012


class Watchdog:
    def __init__(self, cluster: Cluster, stall_seconds: float) -> None:
        self._cluster, self._patience = cluster, stall_seconds / CHECK_SECONDS
        self._admin: KafkaAdminClient | None = None
        self.pulse = Pulse()
        self.problem: str | None = None

    def run(self) -> NoReturn:
        """Counts checks, not seconds, so that a process that was merely paused is not taken for stuck."""
        before, strikes = self.pulse, 0
        with fatal_errors():
            while True:
                time.sleep(CHECK_SECONDS)
                pulse = self.pulse
                try:
                    symptom = self._symptom(before, pulse, thorough=strikes > 1)
                except (KafkaError, BrokerError) as error:
                    # A restart would not help, so the worker waits for Kafka however long it takes.
                    self._report(f"Kafka cannot be reached ({error})")
                    self._reconnect()
                    strikes = 0
                    continue
                before, strikes = pulse, strikes + 1 if symptom else 0
                self._report(symptom if strikes >= self._patience else None)
                if strikes >= 2 * self._patience:
                    die(f"the worker is stuck: {symptom}")

    def _symptom(self, before: Pulse, pulse: Pulse, thorough: bool) -> str | None:
        lags = self._lags(pulse.posts)
        metrics.LAG.set(sum(lags.values()))
        if not pulse.ready:
            return "recovery makes no progress" if pulse.changelog == before.changelog else None
        if not lags and not self._any_partition_is_owned():
            return "no worker has been given a partition"
        for partition, lag in lags.items():
            offset = pulse.posts[partition]
            if lag < 0 and thorough:
                die(
                    f"The saved state of partition {partition} is ahead of the posts topic, which must have been "
                    "recreated. Start under a new --topic-prefix, or delete the authors-changelog topic too."
                )
            idle = lag != 0 and offset == before.posts.get(partition)
            if idle and not (thorough and next_record_offset(self._cluster, partition, offset) is None):
                return f"partition {partition} has posts that are not being read"
        if pulse.turn == before.turn and pulse.changelog == before.changelog:
            return "checkpoints have stopped"
        return None

    def _connected(self) -> KafkaAdminClient:
        self._admin = self._admin or self._cluster.admin()
        return self._admin

    def _any_partition_is_owned(self) -> bool:
        """A worker without any is fine where there are more workers than partitions."""
        (group,) = self._connected().describe_groups([self._cluster.workers_group]).values()
        return any(
            each["member_assignment"] and each["member_assignment"]["assigned_partitions"] for each in group["members"]
        )

    def _lags(self, offsets: dict[int, int]) -> dict[int, int]:
        topic = self._cluster.topic(POSTS)
        wanted = {TopicPartition(topic, partition): OffsetSpec.LATEST for partition in offsets or [0]}
        ends = self._connected().list_partition_offsets(wanted, timeout_ms=5_000)
        return {partition: ends[TopicPartition(topic, partition)].offset - at for partition, at in offsets.items()}

    def _reconnect(self) -> None:
        admin, self._admin = self._admin, None
        if admin:
            with suppress(KafkaError):
                admin.close()

    def _report(self, problem: str | None) -> None:
        if problem and not self.problem:
            log.error("unhealthy", problem=problem)
        elif self.problem and not problem:
            log.info("healthy again")
        self.problem = problem
