"""What the live platforms send. Nothing here opens a connection."""

from contextlib import suppress

import msgspec

from trollwatch.connectors.live import (
    bluesky_events,
    endpoint,
    facebook_webhook,
    mastodon_statuses,
    rss_parser,
    telegram_updates,
)
from trollwatch.connectors.live.posts import MALFORMED, mended
from trollwatch.connectors.post import Post

from .mutation import Target, as_json, mutate_json, mutate_text

_TIME, _LINK = "2026-07-01T12:00:00Z", "https://a.example/b"
_RECORD = {"text": "Words", "langs": ["uk"], "facets": [{"features": [{"uri": _LINK}]}], "subject": {"uri": "at://b"}}
_RECORD |= {"embed": {"media": {"external": {"uri": _LINK}}}, "reply": {"parent": {"uri": "at://a"}}}
_COMMIT = {"operation": "create", "collection": bluesky_events.POSTS, "rkey": "k", "record": _RECORD}
_BLUESKY = as_json(
    {"payload": {"did": "did:plc:a", "seq": 1, "time": _TIME} | _COMMIT},
    {"did": "did:plc:a", "time_us": 10**15, "commit": _COMMIT | {"collection": bluesky_events.REPOSTS}},
)
_STATUS = {"id": "1", "uri": _LINK, "account": {"acct": "a", "uri": _LINK}, "created_at": _TIME, "language": "uk"}
_STATUS |= {"content": f'<p>See <a href="{_LINK}" class="u">this</a> &amp;</p><p class="quote">it</p>'}
_MASTODON = as_json(_STATUS | {"spoiler_text": "cw", "in_reply_to_id": "0"}, _STATUS | {"reblog": _STATUS})
_CHAT = {"id": -1000000000123, "username": "chat"}
_MESSAGE = {"message_id": 1, "chat": _CHAT, "date": 1782907200, "reply_to_message": {"message_id": 2}}
_MIRRORED = {"sender_chat": _CHAT, "is_automatic_forward": True, "forward_origin": {"chat": _CHAT, "message_id": 3}}
_TELEGRAM = as_json(
    {
        "message": _MESSAGE
        | {"from": {"id": 5}, "text": "😀 a.b", "entities": [{"type": "url", "offset": 3, "length": 3}]}
    },
    {"edited_channel_post": _MESSAGE | _MIRRORED | {"rich_message": {"blocks": [{"text": ["a", {"text": "b"}]}]}}},
)
_COMMENT = {"item": "comment", "verb": "add", "comment_id": "1_2", "message": "Words", "from": {"id": 7, "name": "A"}}
_FACEBOOK = as_json(*({"field": "feed", "value": _COMMENT | {"created_time": time}} for time in (1782907200, _TIME)))
_POST = {"id": 1, "author": "a", "text": "Words", "op": "create", "created_at": _TIME, "links": [_LINK]}
_HTTP = [*as_json(_POST, [_POST, {"text": "More"}]), b"\n".join(as_json(_POST, _POST))]
_FEEDS = [
    f"""<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel><language>uk</language><item><guid>1</guid>
    <title>T</title><link>{_LINK}</link><author>a@b.example (A)</author><pubDate>Wed, 01 Jul 2026 12:00:00 GMT</pubDate>
    <description><![CDATA[<p>Words &#1103;</p>]]></description></item></channel></rss>""".encode(),
    f"""<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="uk"><entry><id>1</id><title type="text">T</title>
    <author><name>A</name></author><link href="{_LINK}"/><updated>{_TIME}</updated><summary>S</summary>
    <content type="xhtml"><div><a href="{_LINK}">Words</a></div></content></entry></feed>""".encode(),
]


def _checking(read, refusals=MALFORMED):
    """Whatever is not refused must be a post that a worker would accept."""

    def check(data):
        posts = []
        with suppress(*refusals):
            posts = list(filter(None, read(data)))
        assert msgspec.json.decode(msgspec.json.encode(posts), type=list[Post]) == posts

    return check


def _bluesky(data):
    event = bluesky_events.read_event(data)
    return [bluesky_events.post_of(event), bluesky_events.repost_in(event)]


def _mastodon(data):
    return [mastodon_statuses.post_of(msgspec.json.decode(mended(data), type=mastodon_statuses.Status), "a.example")]


def _telegram(data):
    return [telegram_updates.post_of(msgspec.json.decode(mended(data), type=telegram_updates.Update))]


def _facebook(data):
    return [facebook_webhook._post_of(msgspec.json.decode(mended(data), type=facebook_webhook._Change), "1")]


def _http(data):
    return map(endpoint._post_of, endpoint._records(mended(data)))


def _rss(data):
    return [
        entry for entry in rss_parser.parse(data, "application/xml", "a.example").entries if isinstance(entry, Post)
    ]


TARGETS = {
    "bluesky": Target(_BLUESKY.copy, mutate_json, _checking(_bluesky)),
    "mastodon": Target(_MASTODON.copy, mutate_json, _checking(_mastodon)),
    "telegram": Target(_TELEGRAM.copy, mutate_json, _checking(_telegram)),
    "facebook": Target(_FACEBOOK.copy, mutate_json, _checking(_facebook)),
    "http": Target(_HTTP.copy, mutate_json, _checking(_http)),
    "rss": Target(_FEEDS.copy, mutate_text, _checking(_rss, refusals=())),
}
