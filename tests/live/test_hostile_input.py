"""Whatever a platform sends is either a post within the limits or counted as malformed."""

import html
import json
import random
from contextlib import suppress
from email.utils import formatdate
from time import time

import httpx
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from live.standins.base import SECRET, Event
from live.standins.bluesky import Jetstream
from live.standins.mastodon import Mastodon
from live.standins.senders import Meta, Script
from live.standins.telegram_bot import BotApi
from live.watching import watching

from trollwatch.connectors.live import bluesky_events, mastodon_statuses, recent, source, telegram_updates
from trollwatch.connectors.live.markup import MAX_TAGS, text_and_links
from trollwatch.connectors.live.posts import MALFORMED
from trollwatch.connectors.live.settings import LiveSettings
from trollwatch.connectors.live.telegram_messages import links_of
from trollwatch.connectors.live.web import Reply
from trollwatch.connectors.post import Post

EVENT = Event("create", 1, 1, "text", {"entities": [{"type": "url", "offset": 0, "length": 4}], "langs": ["uk"]})
ODD = [None, True, -1, 2**70, 1e308, "", "\ud800", "x" * 3_000, "0001-01-01T00:00:00+14:00", [], [None], {}, {"id": 1}]
READERS = {
    Jetstream: (
        lambda server: json.loads(server.frame(0, EVENT)),
        lambda raw: bluesky_events.post_of(bluesky_events.read_event(raw)),
    ),
    Mastodon: (
        lambda server: server.status(EVENT),
        lambda raw: mastodon_statuses.post_of(msgspec.json.decode(raw, type=mastodon_statuses.Status), "host"),
    ),
    BotApi: (
        lambda server: server.update(0, EVENT),
        lambda raw: telegram_updates.post_of(msgspec.json.decode(raw, type=telegram_updates.Update)),
    ),
}


def with_one_value_changed(node):
    yield from ODD
    if isinstance(node, dict):
        for key, value in node.items():
            yield {name: each for name, each in node.items() if name != key}
            yield from (node | {key: changed} for changed in with_one_value_changed(value))
    elif isinstance(node, list) and node:
        yield from ([changed] for changed in with_one_value_changed(node[0]))


@pytest.mark.parametrize("kind", READERS)
def test_no_odd_value_in_any_field_is_fatal(start, kind):
    example, read = READERS[kind]
    posts = []
    for event in with_one_value_changed(example(start(kind))):
        with suppress(*MALFORMED):
            posts += filter(None, [read(json.dumps(event).encode())])
    assert posts and posts == msgspec.json.decode(msgspec.json.encode(posts), type=list[Post])


@pytest.mark.parametrize("kind", [Jetstream, Mastodon, BotApi, Meta, Script])
def test_half_an_emoji_hides_no_post(start, sink, kind):
    platform = start(kind)
    with watching(platform.source(), sink) as watch:
        watch.until(lambda: sink.positions)
        platform.publish("whole 😀, spelled \\ud83d, cut \ud83d")
        platform.publish("last")
        watch.stored("last")
    assert sink.texts == ["whole 😀, spelled \\ud83d, cut \ufffd", "last"]


@given(st.lists(st.text(st.characters(exclude_categories=["C", "Z"]), min_size=1)))
def test_escaped_words_come_back_from_html(words):
    assert text_and_links("".join(f"<p>{html.escape(word)}</p>" for word in words))[0] == "\n".join(words)


@settings(max_examples=50)
@given(st.lists(st.sampled_from(["<p>", "</p>", "<aside class=quote>", "<table>", "<td>", "<a href>", "<svg>", "x"])))
def test_any_soup_of_tags_gives_plain_text(tags):
    assert set(text_and_links("".join(tags))[0]) <= {"x", "\n"}


def test_deep_nesting_is_read_up_to_the_limit_and_refused_past_it():
    assert text_and_links("<div>" * MAX_TAGS + "deep") == ("deep", [])
    with pytest.raises(ValueError, match="tags"):
        text_and_links("<div>" * (MAX_TAGS + 1))


def test_markup_that_would_stall_a_tree_builder_is_read():
    attributes = "<div " + " ".join(f"a{number}" for number in range(500_000)) + ">x"
    reopened = "<p>" + "".join(f"<b a={number}>" for number in range(4_000)) + "<p>x" * 4_000
    assert [text_and_links(each)[0].count("x") for each in (attributes, reopened)] == [1, 4_000]


def test_overlapping_links_cannot_multiply_a_text():
    assert links_of("x" * 5_000, [(0, 5_000, None), (0, -1, None)] + [(0, 3, None)] * 999) == ["xxx"] * 200


def test_stray_endings_and_declarations_hide_no_words():
    assert text_and_links('<meta charset="koi8-r">один </body></html>два')[0] == "один два"


def test_the_memory_of_posts_is_bounded_and_always_fits_a_position(monkeypatch):
    monkeypatch.setattr(recent, "REMEMBERED", 300)
    memory, restored, noise = recent.Recent(saved=250), recent.Recent(saved=250), random.Random(0)
    for number in range(301):
        memory.add(str(number), Post(noise.randbytes(1_000).hex(), noise.randbytes(1_000).hex(), ""))
    restored.restore(packed := memory.packed())
    assert len(msgspec.json.encode(packed)) < 500_000
    assert memory.deletion("0") is None and restored.deletion("300") == memory.deletion("300") is not None


@pytest.mark.parametrize(
    ("after", "wait"), [("120", 120), (600, 600), ("soon", 60), ("nan", 60), ("9" * 400, 24 * 3600)]
)
def test_the_wait_that_a_server_asks_for_is_understood_and_bounded(after, wait):
    header = formatdate(time() + after, usegmt=True) if isinstance(after, int) else after
    assert Reply(429, httpx.Headers({"Retry-After": header}), b"").interruption().wait == pytest.approx(wait, rel=0.1)


@given(st.integers(1, 10**6))
def test_back_off_doubles_up_to_its_limit(failures):
    full = min(source.FIRST_RETRY_SECONDS * 2 ** min(failures - 1, 100), source.LONGEST_RETRY_SECONDS)
    assert full / 2 <= source.back_off(failures) <= full


def test_what_a_platform_says_reaches_the_log_without_secrets_or_control_characters(start, logs):
    start(Mastodon).source().warn("event", f"bad token {SECRET}\x1b[2J\n")
    assert logs[0]["reason"] == "bad token [secret][2J"
    assert SECRET not in repr(LiveSettings(http_token=SECRET))
