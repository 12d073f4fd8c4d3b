"""Decisions and erasure through the program, under `run` and beside Kafka."""

import dataclasses
import subprocess
import uuid
from contextlib import ExitStack, closing

import msgspec
import pytest

from support.console import Analyst
from support.program import Service, trollwatch, wait_for
from support.traffic import bundled, posts_by
from trollwatch.connectors.broker.cluster import Cluster
from trollwatch.connectors.broker.publisher import Publisher
from trollwatch.connectors.broker.topics import ALERTS
from trollwatch.connectors.post import Post
from trollwatch.connectors.source import Batch
from trollwatch.console.folder_backend import FolderBackend
from trollwatch.console.kafka_backend import KafkaBackend
from trollwatch.models import save
from trollwatch.stream.alerts import encode


class Shift:
    def __init__(self, folder, broker, stack):
        self.serve = lambda *command, **options: stack.enter_context(Service(folder, *command, *self.where, **options))
        self.model, self.state = folder / "current.model", folder / "state"
        save(bundled(), self.model)
        self.cluster = broker and Cluster(broker, f"shift-{uuid.uuid4().hex[:8]}")
        self.where = ("--broker", broker, "--topic-prefix", self.cluster.prefix) if broker else ("--state", self.state)
        self.worker = broker and self.serve("worker", "--partitions", 2, "--model", self.model)
        self.start()

    def start(self):
        command = ("console", "--partitions", 2) if self.cluster else ("run", "-", "--model", self.model)
        self.console = self.serve(*command, stdin=subprocess.PIPE).ready()
        self.scorer, self.analyst = (self.worker or self.console).ready(), Analyst(self.console.address)

    def restart(self):
        self.console.kill()
        self.start()

    def send(self, posts):
        before = self.scorer.metric("trollwatch_posts_total")
        if self.cluster:
            with Publisher(self.cluster) as publisher:
                publisher.store("test", Batch(posts))
        else:
            self.console.process.stdin.write(msgspec.json.Encoder().encode_lines(posts))
            self.console.process.stdin.flush()
        wait_for(lambda: self.scorer.metric("trollwatch_posts_total") >= before + len(posts))

    def flag(self, author, **fields):
        self.send(posts_by(author, "outrage", 20, **fields))
        return wait_for(lambda: self.analyst.queue(q=author))[0]

    def backend(self):
        return closing(KafkaBackend(self.cluster) if self.cluster else FolderBackend(self.state))

    def stores(self, text):
        return any(text in file.read_bytes() for file in self.state.glob("*.sqlite*"))

    def heard(self, author):
        """What a subscriber gets."""
        with self.backend() as backend:
            return {(a.kind, a.revision) for alerts in backend.alerts() for a in alerts if a.author == author}

    def lookup(self, author, expected):
        """A busy worker may miss the page's patience, so this asks again."""
        return wait_for(lambda: expected in self.analyst.get("/author", params={"id": author}).text)


@pytest.fixture(scope="module", params=["run", "kafka"])
def shift(request, tmp_path_factory):
    broker = request.param == "kafka" and request.getfixturevalue("broker")
    with ExitStack() as stack:
        yield Shift(tmp_path_factory.mktemp("shift"), broker, stack)


def test_the_watch_the_lookup_and_the_amplifiers(shift):
    shift.flag("loud", platform="news")
    reposts = [Post(f"r{n}", "fan", f"RT @loud: {n}", platform="news") for n in range(4)]
    shift.send(reposts + posts_by("calm", "everyday", 20))
    assert shift.lookup("calm", "Risk is below the threshold")
    assert wait_for(lambda: "4 of 4 posts" in shift.analyst.read("/amplifiers"))
    assert wait_for(lambda: ("await 1 worker" if shift.cluster else "to its verdict") in shift.analyst.read("/"))
    assert 'class="state alive"' in shift.analyst.read("/")
    assert wait_for(lambda: shift.console.metric("trollwatch_open_cases") == len(shift.analyst.queue()))


def test_the_lists_reach_the_monitor(shift):
    first, *later = posts_by("neighbour", "everyday", 7, platform="town")
    shift.send([first])
    shift.analyst.decide("allow", author="agency", platform="news")
    wait_for(lambda: shift.analyst.submit("/decide", decision="watch", author="neighbour").is_success)
    shift.send(posts_by("agency", "outrage", 20, platform="news") + later)
    assert shift.lookup("agency", "On the allowlist.") and shift.lookup("neighbour", "Strongest posts")
    assert not shift.heard("agency")


def test_a_dismissal_and_an_erasure_outlast_a_crash_a_replay_and_a_new_model(shift):
    erased, dismissed = shift.flag("vanishing", url="https://a.test/vanishing"), shift.flag("paper")
    shift.analyst.decide("watch", erased, note="vanishing note")
    shift.analyst.submit("/undo", batch=shift.analyst.decide("dismiss:Wrong group", dismissed))
    wait_for(lambda: shift.heard("paper") >= {("retraction", 1), ("author", 2)})
    shift.analyst.decide("dismiss:News or official account", dismissed, note="A local paper")
    wait_for(lambda: ("retraction", 2) in shift.heard("paper"))

    with shift.backend() as backend:
        replay = [alert for alerts in backend.alerts() for alert in alerts if alert.kind == "author"]
    trollwatch("erase", "vanishing", *shift.where)
    wait_for(lambda: shift.analyst.get(f"/cases/{erased}").status_code == 404)
    if shift.cluster:
        assert shift.lookup("vanishing", "No post by this author is known")
        with Publisher(shift.cluster) as publisher:
            publisher.send(ALERTS, [{"key": alert.id.encode(), "value": encode(alert)} for alert in replay])
    else:
        wait_for(lambda: not shift.stores(b"vanishing note") and not shift.stores(b"a.test/vanishing"))
        assert shift.stores(b"A local paper")

    shift.restart()
    for path in "/", "/cases?status=all", "/audit", "/watchlist":
        assert "vanishing" not in shift.analyst.read(path)
    assert "Erased an author" in shift.analyst.read("/audit") and "A local paper" in shift.analyst.read("/audit")

    levels = bundled().author_level
    model = dataclasses.replace(bundled(), author_level=dataclasses.replace(levels, fade=levels.fade * 0.99))
    save(model, shift.model)
    wait_for(lambda: shift.scorer.metric("trollwatch_model_info", model=model.id))
    shift.send(posts_by("paper", "outrage", 20, start=20))
    assert shift.lookup("paper", model.id) and shift.lookup("paper", "Dismissed by an analyst")
    assert shift.analyst.queue(status="dismissed") == [dismissed] and not shift.analyst.queue(q="paper")
