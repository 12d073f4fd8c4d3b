"""What every live source promises, checked against a stand-in for its platform."""

import pytest
from live.standins.base import ASKED_WAIT, SECRET, WRONG_SECRET, Event
from live.standins.bluesky import Jetstream, LegacyJetstream
from live.standins.facebook_graph import Graph
from live.standins.feed import Feed
from live.standins.mastodon import Mastodon
from live.standins.senders import Meta, Script
from live.standins.telegram_bot import BotApi
from live.standins.telegram_client import Client
from live.watching import DiskFull, failure_of, read_first, watching

from trollwatch.connectors.filters import Filtered, Filters
from trollwatch.connectors.live import websocket
from trollwatch.connectors.post import LIVE_FEED_PREFIX
from trollwatch.connectors.source import SourceError

PLATFORMS = [Jetstream, LegacyJetstream, BotApi, Client, Meta, Graph, Mastodon, Feed, Script]


def on_platforms(that_can=None):
    kinds = [kind for kind in PLATFORMS if that_can is None or that_can in kind.can]
    return pytest.mark.parametrize("platform", kinds, indirect=True)


@pytest.fixture
def platform(request, start):
    return start(request.param)


@on_platforms()
def test_posts_arrive_once_and_in_order(platform, sink):
    texts = ["Вибори & <b>голоси</b> 🗳", "second", "third"]
    with watching(source := platform.source(), sink) as watch:
        watch.connected()
        for author, text in enumerate(texts, 1):
            platform.publish(text, author)
        watch.stored("third")
    assert sink.texts == texts
    assert [post.author for post in sink.posts] == [platform.author_id(author) for author in (1, 2, 3)]
    assert len({post.id for post in sink.posts}) == 3
    assert all(post.platform and post.feed.startswith(LIVE_FEED_PREFIX) for post in sink.posts)
    assert (watch.health.posts, watch.health.rejected, watch.health.gaps) == (3, 0, 0)
    assert SECRET not in f"{source.name} {sink.positions} {sink.posts}"


@on_platforms()
def test_a_restart_goes_on_with_no_gap_and_no_repeat(platform, sink):
    read_first(platform, sink)
    missed = [f"missed {number}" for number in range(10 if "send" in platform.can else 230)]  # several pages
    for text in missed:
        platform.publish(text)
    with watching(platform.source(), sink) as watch:
        watch.stored(missed[-1])
        platform.publish("last")
        watch.stored("last")
    assert sink.texts == ["first", *missed, "last"]
    assert watch.health.gaps == 0


@on_platforms()
def test_posts_that_could_not_be_stored_come_again(platform, sink):
    read_first(platform, sink)
    sink.full = True
    platform.publish("second")
    assert isinstance(failure_of(platform.source(), sink), DiskFull)
    sink.full = False
    with watching(platform.source(), sink) as watch:
        watch.stored("second")
    assert sink.texts == ["first", "second"]


@on_platforms()
def test_a_malformed_event_is_counted_and_skipped(platform, sink, logs):
    with watching(platform.source(), sink) as watch:
        watch.connected()
        platform.garble()
        platform.publish("after")
        watch.stored("after")
    assert sink.texts == ["after"]
    assert watch.health.rejected >= 1
    assert any(entry["event"] == "malformed event skipped" for entry in logs)


@on_platforms()
def test_a_quiet_source_shows_signs_of_life(platform, sink, monkeypatch):
    monkeypatch.setattr(websocket, "PING_SECONDS", 0.02)
    with watching(platform.source(), sink) as watch:
        watch.connected()
        for _ in range(3):
            before = watch.health.last_contact
            watch.until(lambda before=before: watch.health.last_contact > before)
        assert watch.health.connected
    assert (watch.health.last_post, watch.health.reconnects, sink.posts) == (0, 0, [])


@on_platforms()
def test_an_unreadable_position_is_a_gap_not_a_failure(platform, sink):
    source = platform.source()
    sink.positions[source.name] = '{"from": "another version"}'
    with watching(source, sink) as watch:
        watch.connected()
        platform.publish("after")
        watch.stored("after")
    assert watch.health.gaps == 1


@on_platforms()
def test_filters_keep_only_what_matches(platform, sink):
    filters = Filters(keywords=["вибор"], accounts=[platform.author_id(2)])
    with watching(Filtered(platform.source(filters=filters), filters), sink) as watch:
        watch.connected()
        platform.publish("Вибори", author=1)
        platform.publish("Погода", author=2)
        platform.publish("Про вибори", author=2)
        watch.stored("Про вибори")
    assert sink.texts == ["Про вибори"]
    assert watch.health.filtered == 2


@on_platforms("fail")
def test_an_outage_shows_as_dead_and_loses_nothing(platform, sink):
    with watching(platform.source(), sink) as watch:
        watch.connected()
        platform.publish("before")
        watch.stored("before")
        platform.failure = "down"
        watch.until(lambda: watch.health.reconnects >= 2)
        assert not watch.health.connected
        platform.publish("during")
        platform.failure = None
        watch.stored("during")
        assert watch.health.connected
    assert sink.texts == ["before", "during"]


@on_platforms("fail")
def test_a_rate_limit_is_waited_out_for_as_long_as_asked(platform, sink, logs):
    platform.failure = "throttled"
    with watching(platform.source(), sink) as watch:
        watch.until(lambda: watch.health.reconnects)
    [wait] = [entry["retry_in"] for entry in logs if "retry_in" in entry]
    assert wait == pytest.approx(ASKED_WAIT, abs=60)


@on_platforms("refuse")
def test_a_wrong_credential_stops_with_a_message(platform):
    source = platform.source(WRONG_SECRET)
    error = failure_of(source)
    assert isinstance(error, SourceError)
    assert str(error).startswith(source.name) and WRONG_SECRET not in str(error)


@on_platforms("send")
def test_a_sender_with_the_wrong_secret_is_refused(platform, sink):
    with watching(platform.source(), sink) as watch:
        watch.connected()
        assert platform.send([Event("create", 1, 1, "forged")], WRONG_SECRET).status_code in (401, 403)
    assert (sink.posts, watch.health.rejected) == ([], 1)


@on_platforms("send")
def test_what_is_sent_again_is_stored_once_even_across_a_restart(platform, sink):
    events = [Event("create", number, 1, f"post {number}") for number in range(1_000)]
    for _ in range(2):
        with watching(platform.source(), sink) as watch:
            watch.connected()
            assert platform.send(events).status_code == 200
            assert len(sink.posts) == 1_000


@on_platforms("edit")
def test_an_edit_is_not_a_second_post(platform, sink):
    first = read_first(platform, sink)
    with watching(platform.source(), sink) as watch:
        watch.connected()
        platform.edit(first, "changed")
        watch.until(lambda: len(sink.posts) == 2)
    created, edited = sink.posts
    assert (edited.op, edited.id, edited.author, edited.text) == ("edit", created.id, created.author, "changed")


@on_platforms("delete")
def test_a_deletion_names_the_post_and_its_author_even_after_a_restart(platform, sink):
    first = read_first(platform, sink)
    with watching(Filtered(platform.source(), Filters(keywords=["first"])), sink) as watch:
        watch.connected()
        platform.delete(first)
        watch.until(lambda: len(sink.posts) == 2)
    created, deleted = sink.posts
    assert (deleted.op, deleted.text) == ("delete", "")
    assert (deleted.platform, deleted.author, deleted.id) == (created.platform, created.author, created.id)


@on_platforms("anonymous")
def test_posts_without_an_author_are_never_one_account(platform, sink):
    with watching(platform.source(), sink) as watch:
        watch.connected()
        platform.publish("one", author=None)
        platform.publish("another", author=None)
        watch.stored("another")
    assert len({post.author for post in sink.posts}) == 2


@on_platforms("gap")
def test_a_gap_that_cannot_be_filled_is_counted_and_logged(platform, sink, logs):
    read_first(platform, sink)
    platform.publish("lost")
    platform.forget()
    platform.publish("kept")
    with watching(platform.source(), sink) as watch:
        watch.stored("kept")
    assert (sink.texts, watch.health.gaps) == (["first", "kept"], 1)
    assert any(entry["event"] == "posts may have been missed" for entry in logs)
