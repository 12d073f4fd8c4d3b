import json

import pytest
from live.standins.base import Event
from live.standins.mastodon import Mastodon
from live.watching import failure_of, read, read_first, watching

from trollwatch.connectors.live import mastodon


@pytest.fixture
def server(start):
    return start(Mastodon)


def test_a_status_keeps_its_own_words_and_links(server):
    content = (
        '<p class="quote-inline">RE: <a href="https://q.example/1">q.example/1</a></p>'
        '<p><a class="u-url mention" href="https://a.example/@b">@<span>b</span></a> see<br>'
        '<a href="https://c.example/long"><span class="invisible">https://</span><span>c.example/long</span></a> '
        '<a class="mention hashtag" href="https://a.example/tags/x">#<span>x</span></a></p>'
    )
    local = {"acct": "olha", "uri": "https://here.example/users/olha"}
    server.publish("", content=content, spoiler_text="CW", language="uk", account=local)
    [post] = read(server, "CW\n@b see\nhttps://c.example/long #x")
    assert (post.links, post.lang, post.handle) == (["https://c.example/long"], "uk", f"olha@{server.host}")


def test_a_boost_is_a_repost_by_whoever_boosted(server):
    original = server.status(Event("create", 90, 5, "boosted"))
    server.publish("", author=2, reblog=original)
    [post] = read(server, "boosted")
    assert (post.author, post.is_repost, post.repost_of) == (server.author_id(2), True, original["uri"])


@pytest.mark.parametrize(
    ("path", "stream", "timeline"),
    [
        ("/public/local", {"stream": "public:local"}, "/api/v1/timelines/public?local=true&limit=40"),
        ("/tags/київ", {"stream": "hashtag", "tag": "київ"}, "/api/v1/timelines/tag/київ?limit=40"),
    ],
)
def test_the_address_chooses_the_timeline(server, path, stream, timeline):
    server.spec += path
    server.publish("there")
    read(server, "there")
    assert dict(server.requests[1].query) == stream
    assert server.requests[2].rel_url.human_repr() == timeline


def test_a_break_too_long_to_read_back_is_a_gap(server, sink, monkeypatch):
    monkeypatch.setattr(mastodon, "MAX_PAGES", 2)
    read_first(server, sink)
    for number in range(100):
        server.publish(f"missed {number}")
    with watching(server.source(), sink) as watch:
        watch.until(lambda: watch.health.gaps)
        server.publish("live")
        watch.stored("live")
    assert len(sink.posts) == 1 + 80 + 1


def test_a_timeline_that_is_switched_off_is_reported(server, sink, logs):
    server.access = "disabled"
    with watching(server.source(), sink) as watch:
        watch.connected()
    assert any("switched off" in entry.get("reason", "") for entry in logs)


def test_a_token_revoked_in_the_stream_stops_the_source(server, sink):
    server.frame = lambda *_: json.dumps({"error": "Invalid access token", "status": 401})
    with watching(server.source(), sink) as watch:
        watch.connected()
        server.publish("never")
        assert "TROLLWATCH_MASTODON_TOKEN" in str(watch.failure())


def test_a_site_that_is_not_mastodon_is_explained(start):
    class Other(Mastodon):
        def routes(self):
            return []

    assert "no Mastodon" in str(failure_of(start(Other).source()))


def test_a_page_of_huge_statuses_is_passed_one_at_a_time(start, sink, monkeypatch):
    monkeypatch.setattr("trollwatch.connectors.live.web.MAX_REPLY_BYTES", 15_000)
    server = start(Mastodon)
    read_first(server, sink)
    texts = [letter * 10_000 for letter in "abc"]
    for text in texts:
        server.publish(text)
    with watching(server.source(), sink) as watch:
        watch.stored(texts[-1])
    assert sink.texts == ["first", *texts]
