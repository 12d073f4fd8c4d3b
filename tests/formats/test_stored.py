"""Every release's bundle, state folder, topics and cases open whole, and the watch goes on from them."""

import shutil
from contextlib import closing

import orjson
import pytest
from delivery.standins import Subscriber
from formats.stored import HERE, PARTITIONS, load_topics, on_kafka, seen_in, watching, webhook

from support.program import Service, rows, trollwatch
from trollwatch.connectors.broker.cluster import Cluster
from trollwatch.console.folder_backend import FolderBackend
from trollwatch.console.kafka_backend import KafkaBackend


@pytest.fixture(params=sorted(path.parent.name for path in HERE.glob("*/expected.json")))
def release(request, tmp_path):
    return shutil.copytree(HERE / request.param, tmp_path / "release")


def assert_as_stored(found, release, part):
    def compare(now, then):
        """A later version may add fields, and another processor may round differently."""
        if isinstance(then, dict):
            for key in then:
                compare(now[key], then[key])
        elif isinstance(then, list):
            for pair in zip(now, then, strict=True):
                compare(*pair)
        else:
            assert now == (pytest.approx(then, rel=1e-4, abs=tolerance) if isinstance(then, float) else then)

    expected, tolerance = orjson.loads((release / "expected.json").read_bytes())[part], 0.11 * (part == "scores")
    assert expected
    compare(found, expected)


def assert_goes_on(release, command, where):
    """The old file adds nothing, and a new post adds one."""
    (before,) = rows("author", "clear", *where)
    (release / "more.jsonl").write_text('{"author": "clear", "text": "one more cup of tea before the train comes"}')
    trollwatch(*command, release / "posts.jsonl", release / "more.jsonl", *where)
    (after,) = rows("author", "clear", *where)
    assert after["posts"] == before["posts"] + 1


def test_the_bundle_scores_as_it_did(release):
    assert_as_stored(rows("score", release / "posts.jsonl", "--model", release / "bundle.model"), release, "scores")


def test_the_state_folder_opens_whole(release):
    where = "--state", release / "state"
    assert_as_stored(seen_in(where, FolderBackend(release / "state")), release, "state")
    with closing(Subscriber()) as subscriber:
        assert_goes_on(release, ("run", "--once", *watching(release), *webhook(subscriber)), where)
    assert not subscriber.requests


def test_the_topics_open_whole(release, broker, prefix):
    cluster = Cluster(broker, prefix, partitions=PARTITIONS)
    load_topics(release / "topics.msgpack", cluster)
    with Service(release, "worker", *on_kafka(cluster), *watching(release)) as worker:
        worker.ready()
        assert_as_stored(seen_in(on_kafka(cluster), KafkaBackend(cluster)), release, "topics")
        assert worker.metric("trollwatch_posts_total") == 0  # it came from the checkpoints, not from a replay
        assert_goes_on(release, ("ingest",), on_kafka(cluster))
