"""A blog's or a forum's RSS or Atom feed, by polling."""

import re
from collections.abc import Iterator

import httpx
import msgspec
import xxhash

from ..post import Post
from ..source import Batch, SourceError
from .rss_parser import MAX_ENTRIES, Feed, parse_apart
from .settings import LiveSettings
from .source import Interrupted, LiveSource, pause
from .web import Client, Reply, web_address

POLL_SECONDS = 300.0
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_MAX_VALIDATOR_CHARACTERS = 1_000
_LIKE_A_KEY = re.compile(r"[^/]{16,}")


class Position(msgspec.Struct):
    conditions: dict[str, str]  # the headers that ask for the feed only if it has changed
    seen: dict[str, str]  # a digest of each recent entry's text, by the digest of its id


class Rss(LiveSource[Position]):
    platform = "rss"
    position_type = Position

    def __init__(self, address: str, settings: LiveSettings) -> None:
        self._url = web_address(address, "rss:https://HOST/feed.xml")
        self._site = self._url.host
        super().__init__(_name(self._url), settings)

    def follow(self, position: Position | None) -> Iterator[Batch]:
        with Client() as client:
            while True:
                reply = client.fetch(self._url, headers=position.conditions if position else None)
                if reply.status != 304:
                    feed = _parsed(reply, self._site, has_worked=position is not None)
                    posts, seen = self._news(feed, position.seen if position else {})
                    position = Position(_conditions(reply), seen)
                    self._url = reply.moved_to or self._url
                    self.heard()
                    yield self.batch(posts, position)
                self.heard()
                yield from pause(self.settings.poll_every or POLL_SECONDS)

    def _news(self, feed: Feed, seen: dict[str, str]) -> tuple[list[Post], dict[str, str]]:
        posts: list[Post] = []
        listed: dict[str, str] = {}
        if feed.is_cut:
            self.warn("only part of the feed is read", f"it lists more than {MAX_ENTRIES} entries")
        for post in feed.entries:
            if isinstance(post, str):
                self.reject(post)
                continue
            key, text = _digest(post.id), _digest(post.text)
            if key not in listed and seen.get(key) != text:
                posts.append(msgspec.structs.replace(post, op="edit") if key in seen else post)
            listed.setdefault(key, text)
        if seen and listed and seen.keys().isdisjoint(listed):
            self.gap("the feed lists nothing that the last poll saw; poll it more often with --poll-every")
        # Entries that have left the feed stay a while, since a cache or a deletion can bring them back.
        unlisted = [(key, text) for key, text in seen.items() if key not in listed]
        return posts, dict([*unlisted, *listed.items()][-MAX_ENTRIES:])


def _name(url: httpx.URL) -> str:
    """A private feed has its key in the query or the path, so a digest stands in for whatever may be one."""
    path = _LIKE_A_KEY.sub("…", url.path)[:200]
    hidden = f"#{_digest(url.raw_path.decode())[:8]}" if url.query or path != url.path else ""
    return f"rss:{url.netloc.decode()}{path}{hidden}"


def _parsed(reply: Reply, site: str, has_worked: bool) -> Feed:
    """A site that has never given a feed is a mistake to report; one that has is given time to recover."""
    if reply.status == 410:
        raise SourceError("the site says that this feed is gone for good. Remove it from the sources.")
    if reply.status == 401 or (reply.status in (400, 403, 404) and not has_worked):
        raise SourceError(f"the site answered {reply.status}. Check the feed's address, and its key if it is private.")
    if reply.status != 200:
        raise reply.interruption()
    feed = parse_apart(reply.body, reply.headers.get("Content-Type", "application/xml"), site)
    if feed.failure:
        raise Interrupted(f"the feed cannot be parsed: {feed.failure}")
    if feed.is_feed:
        return feed
    if has_worked:
        raise Interrupted("the reply is not a feed")
    raise SourceError("this address is not an RSS or Atom feed. Look for the feed's link in the page's source.")


def _conditions(reply: Reply) -> dict[str, str]:
    given = {condition: reply.headers.get(validator, "") for validator, condition in _VALIDATORS.items()}
    return {
        name: value for name, value in given.items() if value.isascii() and 0 < len(value) < _MAX_VALIDATOR_CHARACTERS
    }


def _digest(text: str) -> str:
    return xxhash.xxh3_64_hexdigest(text.encode())
