import gzip
import shutil
import subprocess
from contextlib import contextmanager

import orjson
import pytest

from support.needs import unavailable
from support.program import Service, rows, trollwatch, wait_for
from trollwatch.connectors.broker.cluster import Cluster
from trollwatch.connectors.broker.topics import ensure_topics


def read(path):
    with gzip.open(path) as lines:
        return [orjson.loads(line) for line in lines]


@pytest.fixture(scope="module")
def dev(data):
    return read(data / "trolls/dev.jsonl.gz")


def assert_rates(flagged, dev):
    trolls = {post["author"] for post in dev if post["label"] != "ordinary"}
    ordinary = {post["author"] for post in dev} - trolls
    assert len(flagged & trolls) >= 0.85 * len(trolls)
    assert len(flagged & ordinary) <= 0.01 * len(ordinary)


def author_alerts(alerts):
    return {alert["id"]: alert["author"] for alert in alerts if alert["kind"] == "author"}


@contextmanager
def two_workers(tmp_path, where, posts, *options):
    """Shares the partitions between them, and at the end waits until they have read exactly `posts`."""
    with Service(tmp_path, "worker", *where, *options) as one, Service(tmp_path, "worker", *where, *options) as two:
        wait_for(lambda: all(worker.ready().metric("trollwatch_partitions") == 4 for worker in (one, two)))
        yield
        wait_for(lambda: sum(worker.metric("trollwatch_posts_total") for worker in (one, two)) >= posts)
        counts = [worker.metric("trollwatch_posts_total") for worker in (one, two)]
        assert sum(counts) == posts and min(counts) > 0


def test_kafka_run_and_score_flag_the_same_authors(data, dev, broker, prefix, tmp_path):
    file, where = data / "trolls/dev.jsonl.gz", ("--broker", broker, "--topic-prefix", prefix)
    with two_workers(tmp_path, where, len(dev)):
        trollwatch("ingest", file, *where)
    through_kafka = author_alerts(rows("alerts", *where, "--from-start"))
    assert through_kafka == author_alerts(rows("run", file, "--once"))
    scored = rows("score", file, "--by", "author")
    assert set(through_kafka.values()) == {row["author"] for row in scored if row["verdict"] == "flagged"}
    assert sum(row["posts"] for row in scored) == len(dev)
    assert_rates(set(through_kafka.values()), dev)


def test_another_client_publishes_unkeyed_posts_and_reads_the_alerts(dev, broker, prefix, tmp_path):
    if not shutil.which("kcat"):
        unavailable("kcat is not installed")
    assert ensure_topics(Cluster(broker, prefix)) == 8
    kcat = "kcat", "-b", broker, "-t"
    scattered = "-X", "sticky.partitioning.linger.ms=0", "-z", "zstd"
    with two_workers(tmp_path, ("--broker", broker, "--topic-prefix", prefix), len(dev)):
        lines = b"\n".join([b"no post", *map(orjson.dumps, dev)])
        subprocess.run([*kcat, f"{prefix}.posts", "-P", *scattered], input=lines, check=True)

    def consume(topic):
        done = subprocess.run([*kcat, f"{prefix}.{topic}", "-Ceq"], capture_output=True, check=True)
        return [orjson.loads(line) for line in done.stdout.splitlines()]

    assert_rates(set(author_alerts(consume("alerts")).values()), dev)
    assert {letter["record"] for letter in consume("dead-letters")} == {"no post"}


def test_a_model_trained_on_ukrainian_text_alerts(data, broker, prefix, tmp_path):
    model, file = tmp_path / "ukrainian.model", data / "ukrainian/dev.jsonl.gz"
    trollwatch("train", data / "ukrainian/train.jsonl.gz", "--out", model)
    where, posts = ("--broker", broker, "--topic-prefix", prefix), read(file)
    with two_workers(tmp_path, where, len(posts), "--model", model):
        trollwatch("ingest", file, *where)
    labels = {post["text"]: post["label"] for post in posts}
    found = [labels[alert["evidence"][0]["text"]] for alert in rows("alerts", *where) if alert["kind"] == "author"]
    assert found and found.count("manipulative") > 0.8 * len(found)
