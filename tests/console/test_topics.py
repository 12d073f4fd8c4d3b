"""What the console does so that Kafka really lets go of erased and expired text."""

import time
from contextlib import closing

import pytest
from msgspec.structs import replace

from support.console import alert_on
from trollwatch.connectors.broker.cluster import Cluster
from trollwatch.connectors.broker.publisher import Publisher
from trollwatch.connectors.broker.reader import TopicReader
from trollwatch.connectors.broker.topics import ALERTS, DECISIONS
from trollwatch.console.desk import Desk, new_entry
from trollwatch.console.entries import ConsoleError, Subject
from trollwatch.console.kafka_backend import KafkaBackend
from trollwatch.stream.alerts import encode


@pytest.fixture
def cluster(broker, prefix):
    return Cluster(broker, prefix, partitions=1)


def publish(cluster, topic, hours_ago, *records):
    stamp = int((time.time() - hours_ago * 3600) * 1000)
    with Publisher(cluster) as publisher:
        publisher.send(topic, [{"key": key.encode(), "value": value, "timestamp_ms": stamp} for key, value in records])


def tidied_keys(cluster, *topics):
    with closing(KafkaBackend(cluster)) as backend, closing(Desk(backend)) as desk:
        desk.catch_up()
        desk.tidy()
    keys = []
    for topic in topics:
        with TopicReader(cluster, topic) as reader:
            keys.append([record.key.decode() for record in reader.backlog()])
    return keys


def test_a_quiet_topic_gets_one_more_write_after_an_erasure_and_expired_alerts_are_trimmed(cluster):
    emptied = alert_on("a").revised(evidence=[])
    retraction = emptied.retraction(time.time())
    publish(cluster, ALERTS, 31 * 24, ("expired", b"not even an alert"))
    publish(cluster, ALERTS, 2, (emptied.id, encode(emptied)), (retraction.id, encode(retraction)))
    publish(cluster, DECISIONS, 2, ("entry", None))
    for _start in range(2):
        alerts, decisions = tidied_keys(cluster, ALERTS, DECISIONS)
        assert (alerts[0], alerts[-1], decisions[-1]) == (emptied.id, retraction.id, "entry")
        with TopicReader(cluster, ALERTS, at={0: 3}) as reader:
            assert [record.offset for record in reader.backlog()] == [3]
        with TopicReader(cluster, DECISIONS, at={0: 1}) as reader:
            assert [record.offset for record in reader.backlog()] == [1]


def test_junk_on_a_topic_costs_no_other_record_and_a_newer_decision_stops_the_reading(cluster):
    entry, alert = new_entry("batch", "analyst", "watch", Subject(None, "a")), alert_on("a")
    junk = ("text", b"junk"), ("nested", b'{"x":' + b"[" * 100_000)
    publish(cluster, DECISIONS, 0, *junk, (entry.id, encode(entry)))
    publish(cluster, ALERTS, 0, *junk, (alert.id, encode(alert)))
    with closing(KafkaBackend(cluster)) as backend:
        assert (list(backend.entries()), list(backend.alerts())) == ([[entry]], [[alert]])
        publish(cluster, DECISIONS, 0, ("newer", encode(replace(entry, format=entry.format + 1))))
        for _attempt in range(2):
            with pytest.raises(ConsoleError, match="Upgrade"):
                list(backend.entries())
