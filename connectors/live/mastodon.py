"""A Mastodon server's public or hashtag timeline: streamed, and read back over REST after a break."""

from collections.abc import Iterator
from typing import NamedTuple

import httpx
import msgspec

from ..post import Post
from ..source import Batch, SourceError
from .addresses import check_referral
from .mastodon_statuses import Numbered, Status, post_of
from .posts import mended
from .recent import Recent
from .settings import LiveSettings, how_to_set
from .source import Interrupted, LiveSource
from .web import Client, Reply, TooLarge, below, web_address
from .websocket import Refused, gathered_frames, open_socket

PAGE = 40
# Servers allow 300 paged requests in 15 minutes, so reading back any further would never catch up.
MAX_PAGES = 250
_EXAMPLE = "mastodon:https://HOST, optionally ending in /public/local, /public/remote or /tags/NAME"


class Position(msgspec.Struct):
    newest: str
    recent: bytes


class _Timeline(NamedTuple):
    stream: dict[str, str]
    path: str
    query: dict[str, str]
    switch: str = "live_feeds"


class _Urls(msgspec.Struct):
    streaming: str | None = None


class _Configuration(msgspec.Struct):
    urls: _Urls = msgspec.field(default_factory=_Urls)
    timelines_access: dict[str, dict[str, str]] = {}


class _Instance(msgspec.Struct):
    configuration: _Configuration


class _Frame(msgspec.Struct):
    event: str | None = None
    payload: str = ""  # JSON within JSON, or a bare id
    error: str | None = None
    status: int = 0


class Mastodon(LiveSource[Position]):
    platform = "mastodon"
    position_type = Position

    def __init__(self, address: str, settings: LiveSettings) -> None:
        url = web_address(address, _EXAMPLE)
        self._host = url.netloc.decode()
        super().__init__(f"mastodon:{self._host}{url.path.rstrip('/')}", settings)
        self._base = httpx.URL(scheme=url.scheme, netloc=url.netloc)
        self._timeline = _timeline(url.path)
        self._token = settings.required("mastodon_token", "Mastodon's access token")
        self._recent = Recent(saved=250)
        self._newest: Numbered | None = None

    def follow(self, position: Position | None) -> Iterator[Batch]:
        if position:
            self._recent.restore(position.recent)
            self._newest = Numbered(position.newest)
        try:
            # The stream opens first, so that nothing falls between it and what is read back.
            with Client(self._token) as client, open_socket(self._stream_address(client), self._token) as socket:
                yield from self._read_back(client)
                for frames in gathered_frames(socket, self.heard):
                    yield from self._read_frames(frames)
        except Refused as refusal:
            raise _accepted(refusal.reply).interruption() from None

    def _stream_address(self, client: Client) -> httpx.URL:
        reply = _accepted(client.fetch(below(self._base, "api/v2/instance")))
        if reply.status == 404 and not self.health.last_contact:
            raise SourceError("there is no Mastodon 4 server at this address. Check the host's name.")
        configuration = reply.decoded(_Instance).configuration
        for origin, access in configuration.timelines_access.get(self._timeline.switch, {}).items():
            if access == "disabled":
                self.warn("the timeline may stay empty", f"the server has switched off its {origin} posts")
        stated = web_address((configuration.urls.streaming or self._host).rpartition("://")[2], _EXAMPLE)
        check_referral(self._base, stated)
        # The scheme follows the user's address, so a server cannot have the token sent in the clear.
        stream = stated.copy_with(scheme="wss" if self._base.scheme == "https" else "ws")
        return below(stream, "api/v1/streaming").copy_with(params=self._timeline.stream)

    def _read_back(self, client: Client) -> Iterator[Batch]:
        """Reads all that followed the newest status seen, or only the latest page on a first start."""
        for _ in range(MAX_PAGES):
            after = self._newest
            try:
                page = self._page(client, PAGE)
            except TooLarge:
                page = self._page(client, 1)  # or a run of huge statuses would never be passed
            self.heard()
            self._newest = after or Numbered("0")
            posts: list[Post] = []
            for status in reversed(page):
                with self.skipping_malformed():
                    posts += self._created(bytes(status))
            yield self._batch(posts)
            if after is None or self._newest == after:
                return
        self.gap(f"more than {MAX_PAGES * PAGE} statuses were posted during the break")

    def _page(self, client: Client, limit: int) -> list[msgspec.Raw]:
        url = below(self._base, f"api/v1/timelines/{self._timeline.path}")
        query = self._timeline.query | {"limit": limit} | ({"min_id": self._newest.id} if self._newest else {})
        return _accepted(client.fetch(url, query)).decoded(list[msgspec.Raw])

    def _read_frames(self, frames: list[bytes]) -> Iterator[Batch]:
        posts: list[Post] = []
        refusal = None
        for raw in frames:
            with self.skipping_malformed():
                frame = msgspec.json.decode(raw, type=_Frame)
                frame.payload = mended(frame.payload.encode()).decode()
                refusal = frame if frame.error else refusal
                posts += self._posts_of(frame)
        yield self._batch(posts) if posts else Batch([])
        if refusal:
            _accepted(Reply(refusal.status, httpx.Headers(), b""))
            raise Interrupted(f"the stream reported: {refusal.error}")

    def _posts_of(self, frame: _Frame) -> list[Post]:
        if frame.event == "update":
            return self._created(frame.payload)
        if frame.event == "status.update":
            edited = post_of(msgspec.json.decode(frame.payload, type=Status), self._host)
            return [msgspec.structs.replace(edited, op="edit")]
        if frame.event == "delete" and (deleted := self._recent.deletion(frame.payload)):
            return [deleted]
        return []

    def _created(self, raw: bytes | str) -> list[Post]:
        # The id is read on its own, so that the position also moves past a status that turns out malformed.
        numbered = msgspec.json.decode(raw, type=Numbered)
        self._newest = max(self._newest or numbered, numbered, key=lambda each: each.order)
        post = post_of(msgspec.json.decode(raw, type=Status), self._host)
        return [post] if self._recent.add(numbered.id, post) else []

    def _batch(self, posts: list[Post]) -> Batch:
        assert self._newest
        return self.batch(posts, Position(self._newest.id, self._recent.packed()))


def _timeline(path: str) -> _Timeline:
    match path.strip("/").split("/"):
        case [""] | ["public"]:
            return _Timeline({"stream": "public"}, "public", {})
        case ["public", "local" | "remote" as origin]:
            return _Timeline({"stream": f"public:{origin}"}, "public", {origin: "true"})
        case ["tags", tag]:
            return _Timeline({"stream": "hashtag", "tag": tag}, f"tag/{tag}", {}, "hashtag_feeds")
    raise SourceError(f"Mastodon has no timeline at {path}. Write it like {_EXAMPLE}")


def _accepted(reply: Reply) -> Reply:
    if reply.status in (401, 403, 422):
        raise SourceError(
            "the server refused the token. Make one with the read:statuses scope under Preferences, Development "
            f"on that server, and set {how_to_set('mastodon_token')}."
        )
    return reply
