import json
import socket
import threading

import pytest
from live.standins.base import SECRET
from live.standins.senders import Script
from live.watching import Memory, failure_of, watching

from trollwatch.connectors.live import listener

POSTS = [{"id": 2**70, "author": 7, "text": "один"}, {"author": "b", "text": "два", "lang": None}]


@pytest.fixture
def script(start, sink):
    script = start(Script)
    with watching(script.source(), sink) as watch:
        watch.connected()
        yield script


@pytest.mark.parametrize(
    "bodies",
    [[json.dumps(POSTS)], ["\r\n".join(map(json.dumps, POSTS)) + "\n\n"], [json.dumps(p, indent=2) for p in POSTS]],
    ids=["array", "lines", "objects"],
)
def test_any_usual_json_body_is_read(script, sink, bodies):
    assert sum(script.post(body).json()["accepted"] for body in bodies) == 2
    assert sink.texts == ["один", "два"]
    assert (sink.posts[0].id, sink.posts[0].author, sink.posts[0].platform) == (str(2**70), "7", "http")


def test_a_client_cannot_choose_a_feed_or_its_numbers(script, sink):
    script.post(json.dumps({"text": "x", "platform": "bluesky", "feed": "live:bluesky", "sequence": 2**62}))
    assert [(post.platform, post.feed, post.sequence) for post in sink.posts] == [("bluesky", "live:http", None)]


def test_bad_posts_are_named_and_the_rest_stored(script, sink):
    bad = ["{broken", '{"id": 9.06e17, "text": "x"}', '{"op": "delete"}', '{"text": "\\uZZZZ"}', "[" * 100_000]
    answer = script.post("\n".join(['{"text": "good"}', *bad]))
    assert (answer.status_code, [each["number"] for each in answer.json()["rejected"]]) == (200, [2, 3, 4, 5, 6])
    assert sink.texts == ["good"]
    assert script.post(b"\xff\xfe").status_code == 422


def test_requests_past_the_limits_are_refused(script, sink):
    assert script.post(json.dumps([{"text": "x"}] * (listener.MAX_POSTS + 1))).status_code == 413
    assert script.post(b" " * (listener.MAX_BODY_BYTES + 1)).status_code == 413
    assert script.post(b" " * 2**20 for _ in range(6)).status_code == 413  # of unstated length
    headers = {"Authorization": f"Bearer {SECRET}", "Content-Encoding": "gzip"}
    assert script.http.post("/posts", content=b"not gzip", headers=headers).status_code == 400
    assert sink.posts == []


def test_a_slow_store_is_not_answered_with_success(start, monkeypatch):
    class Stuck(Memory):
        def store(self, source, batch):
            if batch.posts:
                released.wait(60)
            super().store(source, batch)

    script, released = start(Script), threading.Event()
    with watching(script.source(), Stuck()) as watch:
        watch.connected()
        with monkeypatch.context() as hurried:
            hurried.setattr(listener, "STORE_SECONDS", 0.05)
            assert script.post('{"text": "slow"}').status_code == 503
        released.set()
        assert script.post('{"text": "slow"}').status_code == 200
    assert watch.sink.texts == ["slow"]


def test_it_listens_on_loopback_and_explains_a_taken_port(start):
    script = start(Script)
    with socket.create_server(("127.0.0.1", script.port)):
        assert f"cannot listen on 127.0.0.1:{script.port}" in str(failure_of(script.source()))
