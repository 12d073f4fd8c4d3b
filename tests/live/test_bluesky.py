import pytest
from live.standins.bluesky import POSTS, REPOSTS, Jetstream, LegacyJetstream
from live.watching import amend_position, failure_of, read_first, watching

from trollwatch.connectors.filters import Filters
from trollwatch.connectors.live.bluesky_events import post_of, read_event
from trollwatch.connectors.source import SourceError
from trollwatch.console.reposts import Reposts


def test_both_wire_formats_of_real_events_give_the_same_posts(data):
    files = (data / "platforms" / name for name in ("jetstream_v1.jsonl", "jetstream_v2_derived.jsonl"))
    old, new = ([post_of(read_event(line)) for line in file.read_bytes().splitlines()] for file in files)
    assert old == new
    assert [post and post.op for post in new] == ["create"] * 5 + ["delete"] + [None] * 5
    assert new[0].reply_to.startswith("at://") and new[0].created_at.isoformat() == "2026-07-01T12:00:00+00:00"
    assert new[1].links == ["https://www.example.com/watch?v=abcdefghijk"]
    assert (new[2].links, new[3].lang, new[4].lang) == (None, None, "ru")


def test_numbers_rise_within_one_feed_across_a_restart(start, sink):
    server = start(Jetstream)
    read_first(server, sink)
    server.publish("second")
    with watching(server.source(), sink) as watch:
        watch.stored("second")
    assert [post.sequence for post in sink.posts] == [1000, 1001]
    assert sink.posts[0].feed == sink.posts[1].feed


def test_other_filters_make_another_feed(start, sink):
    server = start(Jetstream)
    read_first(server, sink)
    server.publish("second")
    with watching(server.source(filters=Filters(languages=["uk"])), sink) as watch:
        watch.stored("second")
    assert sink.posts[0].feed != sink.posts[1].feed


def test_a_server_that_numbers_anew_starts_another_feed(start, sink):
    server = start(Jetstream)
    read_first(server, sink)
    server.first_seq = 5
    with watching(server.source(), sink) as watch:
        watch.connected()
        server.publish("renumbered")
        watch.stored("renumbered")
    assert sink.posts[1].sequence == 6 and sink.posts[1].feed != sink.posts[0].feed
    assert watch.health.gaps == 1


def test_another_server_is_resumed_by_time(start, sink):
    east, west = start(Jetstream), start(Jetstream)
    west.events, west.first_time, west.first_seq = east.events, east.first_time, 7
    read_first(east, sink)
    east.publish("second")
    with watching(west.source(), sink) as watch:
        watch.stored("second")
    assert int(west.requests[0].query["cursor"]) == east.first_time - 5_000_000


def test_a_break_before_the_first_event_loses_nothing(start, sink):
    server = start(Jetstream)
    server.first_time += 3600 * 10**6  # its events all follow our first connection
    with watching(server.source(), sink) as watch:
        watch.until(lambda: sink.positions)
    server.publish("missed")
    with watching(server.source(), sink) as watch:
        watch.stored("missed")
    assert sink.texts == ["missed"]


def test_the_silent_gap_of_a_legacy_server_is_counted(start, sink):
    server = start(LegacyJetstream)
    read_first(server, sink)
    amend_position(sink, source := server.source(), time="2020-01-01T00:00:00Z")
    with watching(source, sink) as watch:
        assert watch.connected().health.gaps == 1


def test_an_oversized_link_does_not_hide_its_post(start, sink):
    server = start(Jetstream)
    features = [{"uri": "https://a.example/" + "x" * 5_000}, {"uri": "https://b.example"}]
    with watching(server.source(), sink) as watch:
        watch.connected()
        server.publish("", embed={"images": []})
        server.publish("look", facets=[{"features": features}])
        watch.stored("look")
    assert [post.links for post in sink.posts] == [["https://b.example"]]


def test_the_server_is_asked_only_for_posts_of_the_chosen_accounts(start, sink):
    server = start(Jetstream)
    with watching(server.source(filters=Filters(accounts=["did:plc:a", "did:plc:b", "@other"])), sink) as watch:
        watch.connected()
    query = server.requests[0].query
    assert (query.getall("collections"), query.getall("dids")) == ([POSTS], ["did:plc:a", "did:plc:b"])


@pytest.mark.parametrize(("kind", "parameter"), [(Jetstream, "collections"), (LegacyJetstream, "wantedCollections")])
def test_reposts_are_read_on_request_and_show_an_amplifier(kind, parameter, start, sink):
    server = start(kind)
    server.settings = lambda _: {"bluesky_reposts": True}
    with watching(server.source(), sink) as watch:
        watch.until(lambda: sink.positions)
        for number in range(3):
            server.repost(f"at://did:plc:flagged/{POSTS}/{number}", author=2)
        server.publish("last")
        watch.stored("last")
    assert server.requests[0].query.getall(parameter) == [POSTS, REPOSTS]
    (reposts := Reposts()).see(sink.posts)
    [amplifier] = reposts.amplifiers([("bluesky", "did:plc:flagged", None)])
    assert (amplifier.author, amplifier.reposts) == ("did:plc:author2", 3)


def test_a_handle_that_could_never_match_is_refused(start):
    with pytest.raises(SourceError, match="by DID"):
        start(Jetstream).source(filters=Filters(accounts=["olha.bsky.social"]))


def test_a_legacy_server_without_its_path_is_explained(start):
    server = start(LegacyJetstream)
    server.spec = server.spec.removesuffix("/subscribe")
    assert "ends in /subscribe" in str(failure_of(server.source()))
