from live.standins.base import SECRET, Event
from live.standins.facebook_graph import Graph
from live.standins.senders import Meta
from live.watching import amend_position, failure_of, read_first, watching

from trollwatch.connectors.live import facebook_polling


def test_the_handshake_echoes_the_challenge_only_for_the_verify_token(start, sink):
    meta = start(Meta)
    query = {"hub.mode": "subscribe", "hub.challenge": "1158"}
    with watching(meta.source(), sink) as watch:
        watch.connected()
        right = meta.http.get("/", params=query | {"hub.verify_token": f"verify-{SECRET}"})
        wrong = meta.http.get("/", params=query | {"hub.verify_token": "ні"})
        unsigned = meta.http.post("/", content=b"{}")
    assert (right.status_code, right.text, wrong.status_code, unsigned.status_code) == (200, "1158", 403, 403)


def test_only_comments_are_posts_and_a_late_one_does_not_undo_its_removal(start, sink):
    meta = start(Meta)
    events = [
        Event("create", 1, 5, "liked", {"item": "reaction"}),
        Event("create", 2, 5, "hidden", {"verb": "hide"}),
        Event("delete", 3, 5),
        Event("create", 3, 5, "removed already"),
        Event("create", 4, 5, "kept"),
    ]
    with watching(meta.source(), sink) as watch:
        watch.connected()
        assert meta.send(events).status_code == 200
    assert sink.texts == ["kept"]


def test_being_away_longer_than_meta_retries_is_a_gap(start, sink):
    meta = start(Meta)
    read_first(meta, sink)
    amend_position(sink, source := meta.source(), listened_at=0)
    with watching(source, sink) as watch:
        assert watch.connected().health.gaps == 1


def test_polling_reads_every_post_published_during_a_break(start, sink):
    graph = start(Graph)
    read_first(graph, sink)
    graph.posts += [f"77_{number}" for number in range(2, 40)]
    graph.publish("on an older post", on="77_2")
    graph.publish("on the newest", on="77_39")
    with watching(graph.source(), sink) as watch:
        watch.stored("on the newest")
    assert (sink.texts, watch.health.gaps) == (["first", "on an older post", "on the newest"], 0)


def test_deleting_a_post_does_not_send_polling_through_the_pages_history(start, sink, monkeypatch):
    monkeypatch.setattr(facebook_polling, "WATCHED_POSTS", 2)
    graph = start(Graph)
    graph.posts = ["77_8", "77_9", "77_1", "77_2"]
    graph.publish("ancient", on="77_8")
    graph.publish("recent", on="77_2")
    with watching(graph.source(), sink) as watch:
        watch.stored("recent")
        graph.posts.pop()
        graph.publish("new")
        watch.stored("new")
    assert sink.texts == ["recent", "new"]


def test_more_comments_than_polling_reads_back_are_a_gap(start, sink, monkeypatch):
    monkeypatch.setattr(facebook_polling, "MAX_NEW_COMMENTS", 3)
    graph = start(Graph)
    for number in range(1, 6):
        graph.publish(str(number))
    with watching(graph.source(), sink) as watch:
        watch.stored("5")
    assert sink.texts == ["3", "4", "5"] and watch.health.gaps >= 1


def test_an_unknown_page_is_explained(start):
    graph = start(Graph)
    graph.spec = "facebook:78"
    assert "no such Page" in str(failure_of(graph.source()))
