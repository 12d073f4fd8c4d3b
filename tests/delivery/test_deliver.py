"""The `deliver` command, and couriers side by side."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from delivery import standins
from delivery.samples import alert, store

from support.program import Service, trollwatch, wait_for
from trollwatch.connectors.broker.cluster import Cluster
from trollwatch.connectors.broker.publisher import Publisher
from trollwatch.connectors.broker.topics import ALERTS
from trollwatch.stream.alerts import encode
from trollwatch.stream.delivery.dispatch import Delivery
from trollwatch.stream.delivery.drill import raise_test_alert
from trollwatch.stream.delivery.ledger import Ledger
from trollwatch.stream.delivery.receivers import DeliveryError, read_receivers, receiver_from
from trollwatch.stream.state import StateError

SUBSCRIBER = Path(__file__).parents[2] / "examples" / "subscriber.py"


def test_a_hanging_receiver_holds_up_no_other(tmp_path, serve):
    hanging, alive = serve(standins.Subscriber), serve(standins.Subscriber)
    hanging.answering.clear()
    store(tmp_path, alert("a"))
    delivery = Delivery([receiver_from("hanging", hanging.fields()), receiver_from("alive", alive.fields())])
    with delivery.delivering(tmp_path):
        wait_for(lambda: hanging.requests)
        store(tmp_path, alert("b"))
        wait_for(lambda: len(alive.accepted) == 2)
        assert not hanging.accepted
        with pytest.raises(DeliveryError, match="Another trollwatch"), delivery.delivering(tmp_path):
            pass
        store(tmp_path, alert("last"))
        hanging.answering.set()
    assert {*hanging.records()} == {*alive.records()} == {("a", 1), ("b", 1), ("last", 1)}


def test_the_topic_reaches_a_webhook_and_the_example_subscriber_once(tmp_path, broker, prefix, hook):
    cluster, records = Cluster(broker, prefix, partitions=1), [{"key": b"a", "value": encode(alert("a"))}] * 2
    arguments = "deliver", "--broker", broker, "--topic-prefix", prefix, "--state", tmp_path / "state"
    settings = {"TROLLWATCH_WEBHOOK_URL": hook.fields()["url"], "TROLLWATCH_WEBHOOK_SECRET": standins.SECRET}
    hook.refusals.append((503, {}, b""))
    with Publisher(cluster) as publisher:
        publisher.send(ALERTS, records)
        test = raise_test_alert(cluster)
        with subprocess.Popen(
            [sys.executable, SUBSCRIBER, broker, cluster.topic(ALERTS)], stdout=subprocess.PIPE
        ) as example:
            try:
                printed = [example.stdout.readline().decode().split()[:2] for _ in range(2)]
            finally:
                example.kill()
        assert printed == [["author", "a"], ["retraction", test.id]]

        with Service(tmp_path, *arguments, env=os.environ | settings).ready() as service:
            publisher.send(ALERTS, [{"key": b"junk", "value": b"{"}, {"key": b"b", "value": encode(alert("b"))}])
            wait_for(lambda: service.metric("trollwatch_delivery_delivered_total", receiver="webhook") == 3)
            assert service.metric("trollwatch_delivery_failures_total") == 1
            assert "secret" not in service.log() + service.get("/metrics")[1]
            assert service.stop() == 0
        publisher.send(ALERTS, records)
    trollwatch(*arguments, "--once", env=os.environ | settings)
    assert sorted(hook.records()) == [("a", 1), ("b", 1), (test.id, 1)]


def test_run_once_delivers_before_it_ends(tmp_path, hook):
    store(tmp_path, alert("a"))
    (posts := tmp_path / "posts.jsonl").write_text('{"id": "1", "author": "1", "text": "Hello"}\n')
    hook.refusals.append((503, {}, b""))
    receiver = "--webhook-url", hook.address, "--webhook-secret", standins.SECRET
    trollwatch("run", posts, "--once", "--state", tmp_path, *receiver)
    assert hook.records() == [("a", 1)]


def test_without_receivers_it_stays_healthy(tmp_path):
    store(tmp_path, alert("a"))
    unset = {"TROLLWATCH_SLACK_URL": "", "TROLLWATCH_RECEIVERS": ""}  # as Compose passes them
    with Service(tmp_path, "deliver", "--state", tmp_path, env=os.environ | unset).ready() as service:
        assert service.get("/healthz")[0] == 200 and "No receivers" in service.log()
        assert service.stop() == 0


def test_receivers_can_be_tried_before_anything_runs(tmp_path, hook, serve):
    slack, file = serve(standins.Slack), tmp_path / "receivers.toml"
    slack.refusals.append((410, {}, b"channel_is_archived"))
    file.write_text(f'[desk]\nkind = "webhook"\nurl = "{hook.address}"\nsecret = "${{HOOK}}"\nmin-risk = 0.9\n')
    options = "--state", tmp_path / "new", "--receivers", file, "--slack-url", slack.fields()["url"]
    done = trollwatch("deliver", "--test", "--once", *options, check=False, env=os.environ | {"HOOK": standins.SECRET})
    assert [event["type"] for event in hook.accepted] == ["test"]
    assert done.returncode == 1 and "Receiver slack: 1 still waiting" in done.stderr and "410" in done.stderr


@pytest.mark.parametrize(
    ("table", "explanation"),
    [
        ('kind = "webhook"\nurl = "example.org"\nsecret = "hidden"', "openssl rand"),
        ('kind = "slack"\nurl = "ftp://hidden"', "address is missing or mistyped"),
        ('kind = "slack"\nurl = "example.org/hidden"\nmin_risk = 90', "min_risk"),
        ('kind = "slack"\nurl = "example.org/hidden"\ngroup = "A"', "unknown field `group`"),
        ('kind = "slack"\nurl = "${NO_SUCH_VARIABLE}"', "NO_SUCH_VARIABLE"),
        ('kind = "telegram"\nchat = 1\ntoken = "hidden/../x"', "BotFather"),
        ('url = "hidden"', "kind"),
        ('url = "hidden', "not valid TOML"),
    ],
)
def test_a_wrong_receiver_is_explained_without_its_secrets(tmp_path, table, explanation):
    (file := tmp_path / "receivers.toml").write_text(f"[desk]\n{table}\n")
    with pytest.raises(DeliveryError, match=explanation) as raised:
        read_receivers(file)
    assert "hidden" not in str(raised.value)


def test_a_ledger_of_a_later_format_is_refused(tmp_path):
    Ledger(tmp_path, "desk").close()
    with closing(sqlite3.connect(tmp_path / "delivery/desk.sqlite")) as file:
        file.execute("PRAGMA user_version = 2")
    with pytest.raises(StateError, match="Upgrade trollwatch"):
        Ledger(tmp_path, "desk")
