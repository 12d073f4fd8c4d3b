"""What users store, as one release wrote it. `cd tests && python -m formats.stored` adds this release's folder.

A released folder never changes: every later version must open it whole.
"""

import csv
import io
import shutil
import tempfile
import time
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import msgspec
from delivery.standins import SECRET, Subscriber

from support.kafka_broker import Broker
from support.program import Service, rows, trollwatch, wait_for
from support.rings import ring
from support.traffic import posts_by, traffic, write_posts
from trollwatch.connectors.broker.cluster import Cluster
from trollwatch.connectors.broker.publisher import Publisher
from trollwatch.connectors.broker.reader import TopicReader
from trollwatch.connectors.broker.topics import REPLIES, TOPICS
from trollwatch.connectors.post import LabelledPost
from trollwatch.console.campaigns import Campaigns
from trollwatch.console.desk import Desk, read_cases
from trollwatch.console.entries import Subject
from trollwatch.console.folder_backend import FolderBackend
from trollwatch.console.kafka_backend import KafkaBackend

HERE = Path(__file__).parent
RETENTION_DAYS, PARTITIONS = 3_650, 2
KEEP = "--retention-days", RETENTION_DAYS
VOICES = {"confirmed": "outrage", "dismissed": "outrage", "open": "outrage", "watched": "everyday", "clear": "everyday"}


class Record(msgspec.Struct):
    partition: int
    key: bytes | None
    value: bytes | None
    headers: list[tuple[str, bytes]]


def watching(folder):
    return "--model", folder / "bundle.model", "--campaigns", *KEEP


def webhook(subscriber):
    return "--webhook-url", subscriber.fields()["url"], "--webhook-secret", SECRET


def on_kafka(cluster):
    return "--broker", cluster.broker, "--topic-prefix", cluster.prefix


def seen_in(where, backend):
    """All that an analyst can see."""
    statuses = [f"--status={status}" for status in ("open", "confirmed", "dismissed")]
    cases = trollwatch("export", "--format", "csv", "--notes", *statuses, *KEEP, *where).stdout
    with closing(backend), read_cases(backend, RETENTION_DAYS) as book:
        campaigns = sorted(sorted(alert.members) for alert in Campaigns(book).largest(100, 0))
    return {
        "authors": [report for author in VOICES for report in rows("author", author, *where)],
        "cases": list(csv.DictReader(io.StringIO(cases.removeprefix("\ufeff")))),
        "campaigns": campaigns,
    }


def load_topics(path, cluster):
    with Publisher(cluster) as publisher:
        for topic, records in msgspec.msgpack.decode(path.read_bytes(), type=dict[str, list[Record]]).items():
            publisher.send(topic, map(msgspec.structs.asdict, records))


def _dump_topics(path, cluster):
    topics = {}
    for topic in TOPICS.keys() - {REPLIES}:
        with TopicReader(cluster, topic) as reader:
            topics[topic] = [Record(each.partition, each.key, each.value, each.headers) for each in reader.backlog()]
    path.write_bytes(msgspec.msgpack.encode(topics))


def _decide(backend):
    with closing(backend), closing(Desk(backend)) as desk:
        desk.catch_up()
        desk.decide("analyst", "confirm", [Subject(None, "confirmed", "outrage")], "Acts with others", "A note")
        desk.decide("analyst", "dismiss", [Subject(None, "dismissed", "outrage")], "Ordinary person")
        desk.decide("analyst", "watch", [Subject(None, "watched")])


def _make(folder, scratch):
    labelled = [
        LabelledPost(post.id, post.author, post.text, label="outrage" if "outrage" in post.author else "ordinary")
        for post in traffic(6_000)
    ]
    trollwatch("train", write_posts(scratch / "labelled.jsonl", labelled), "--out", folder / "bundle.model")
    posts = [post for author, voice in VOICES.items() for post in posts_by(author, voice, 12)] + ring("abc")
    file, state = write_posts(folder / "posts.jsonl", posts), folder / "state"
    expected = {"scores": rows("score", file, "--model", folder / "bundle.model")}

    with closing(Subscriber()) as subscriber:
        run = "run", file, "--once", "--state", state, *watching(folder), *webhook(subscriber)
        trollwatch(*run)
        _decide(FolderBackend(state))
        trollwatch(*run)
    expected["state"] = seen_in(("--state", state), FolderBackend(state))
    for lock in state.glob("*lock"):
        lock.unlink()

    broker = Broker(scratch)
    try:
        cluster = Cluster(broker.address, "stored", partitions=PARTITIONS)
        trollwatch("ingest", file, *on_kafka(cluster), "--partitions", PARTITIONS)
        with Service(scratch, "worker", *on_kafka(cluster), *watching(folder)) as worker:
            wait_for(lambda: worker.metric("trollwatch_campaigns"))
            _decide(KafkaBackend(cluster))
            time.sleep(10)  # for the campaign's last revision
            expected["topics"] = seen_in(on_kafka(cluster), KafkaBackend(cluster))
            worker.stop()
        _dump_topics(folder / "topics.msgpack", cluster)
    finally:
        broker.kill()
    (folder / "expected.json").write_bytes(msgspec.json.format(msgspec.json.encode(expected), indent=1))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        (made := Path(scratch) / "made").mkdir()
        _make(made, Path(scratch))
        shutil.copytree(made, HERE / version("trollwatch"))
