"""Our topics, and the settings that the guarantees rest on."""

from collections.abc import Iterable
from contextlib import closing, suppress
from typing import Any, NamedTuple

from kafka import KafkaAdminClient, TopicPartition
from kafka.admin import ConfigResource, ConfigResourceType, OffsetTimestamp
from kafka.errors import TopicAlreadyExistsError

from .cluster import MAX_RECORD_BYTES, BrokerError, Cluster

POSTS, ALERTS, DEAD_LETTERS = "posts", "alerts", "dead-letters"
AUTHORS, MODELS, POSITIONS, REPLIES = "authors-changelog", "models", "positions", "replies"
DECISIONS = "decisions"
DEFAULT_PARTITIONS = 8

_HOUR = 3_600_000
_DAY = 24 * _HOUR
SEGMENT_MS = _HOUR  # Kafka deletes and compacts whole segments, so this is part of every erasure time
Configs = dict[str, object]


class Topic(NamedTuple):
    by_author: bool  # as many partitions as the posts topic, or else one
    required: Configs  # checked on a topic that exists
    initial: Configs  # an operator may change these


_DELETE: Configs = {"cleanup.policy": "delete"}
_COMPACT: Configs = {"cleanup.policy": "compact"}
_ERASABLE: Configs = {"max.compaction.lag.ms": 12 * _HOUR}
TOPICS = {
    # The broker's clock stamps posts, so that no publisher can move log time.
    POSTS: Topic(True, _DELETE | {"message.timestamp.type": "LogAppendTime"}, {"retention.ms": 7 * _DAY}),
    # Compaction merges segments up to their full size, and a segment expires only with its youngest record.
    ALERTS: Topic(
        False,
        {},
        _ERASABLE | {"cleanup.policy": "compact,delete", "retention.ms": 30 * _DAY, "segment.bytes": 8 << 20},
    ),
    DEAD_LETTERS: Topic(False, {}, _DELETE | {"retention.ms": 7 * _DAY}),
    # Workers trim this one themselves, behind each whole checkpoint.
    AUTHORS: Topic(True, _DELETE | {"retention.ms": -1, "retention.bytes": -1}, {"segment.bytes": 128 << 20}),
    # Decisions never expire. Only an erasure removes them.
    DECISIONS: Topic(False, _COMPACT, _ERASABLE),
    MODELS: Topic(False, _COMPACT, {}),
    POSITIONS: Topic(False, _COMPACT, {"segment.bytes": 16 << 20}),
    REPLIES: Topic(False, {}, _DELETE | {"retention.ms": _HOUR}),
}


def ensure_topics(cluster: Cluster) -> int:
    """Creates the missing topics, checks the others, and returns the posts topic's partition count."""
    with cluster.explained(), closing(cluster.admin()) as admin:
        existing = set(admin.list_topics())
        copies = min(3, len(admin.describe_cluster()["brokers"]))
        common = {
            "max.message.bytes": MAX_RECORD_BYTES,
            "segment.ms": SEGMENT_MS,
            "min.insync.replicas": max(1, copies - 1),
        }
        count = cluster.partitions or DEFAULT_PARTITIONS
        for name, topic in TOPICS.items():
            full_name = cluster.topic(name)
            if full_name not in existing:
                configs = {key: str(value) for key, value in (common | topic.initial | topic.required).items()}
                options = {"num_partitions": count if topic.by_author else 1, "replication_factor": copies}
                with suppress(TopicAlreadyExistsError):  # another of our processes was quicker
                    admin.create_topics({full_name: options | {"configs": configs}})
                admin.wait_for_topics([full_name], timeout_ms=30_000)
            if topic.by_author:
                found = len(admin.describe_topics([full_name])[0]["partitions"])
                if found != count and (cluster.partitions or name != POSTS):
                    raise BrokerError(
                        f"Topic {full_name} has {found} partitions, not {count}. Authors are tied to their "
                        "partitions, so the count cannot change: start under a new --topic-prefix."
                    )
                count = found
        _check_settings(
            admin, {cluster.topic(name): t for name, t in TOPICS.items() if cluster.topic(name) in existing}
        )
        return count


def trim_expired(cluster: Cluster, name: str, now: float) -> None:
    """Enforces a compacted topic's `retention.ms`. Kafka spares old records that it has merged with young ones."""
    where = TopicPartition(cluster.topic(name), 0)
    with cluster.explained(), closing(cluster.admin()) as admin:
        kept_ms = int(_settings(admin, [where.topic])[where.topic]["retention.ms"]["value"])
        if kept_ms >= 0:
            first_kept = admin.list_partition_offsets({where: OffsetTimestamp(max(0, int(now * 1000) - kept_ms))})
            if first_kept[where].offset > 0:  # with no young record, Kafka's own retention applies
                admin.delete_records({where: first_kept[where].offset})


def _settings(admin: KafkaAdminClient, topics: Iterable[str]) -> dict[str, Any]:
    resources = [ConfigResource(ConfigResourceType.TOPIC, name) for name in topics]
    return admin.describe_configs(resources, config_filter="all")["topic"]


def _check_settings(admin: KafkaAdminClient, topics: dict[str, Topic]) -> None:
    if not topics:
        return
    for name, found in _settings(admin, topics).items():
        if int(found["max.message.bytes"]["value"]) < MAX_RECORD_BYTES:
            raise BrokerError(f"Topic {name} refuses long records. Raise its max.message.bytes to {MAX_RECORD_BYTES}.")
        for key, value in topics[name].required.items():
            if found[key]["value"] != str(value):
                raise BrokerError(
                    f"Topic {name} has {key}={found[key]['value']}, which can lose evidence. "
                    f"Set it to {value}, or let trollwatch create its topics under a new --topic-prefix."
                )
