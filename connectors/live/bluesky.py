"""Every public Bluesky post, from Jetstream."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

import httpx
import msgspec
from websockets.sync.client import ClientConnection

from ..filters import Filters
from ..post import LIVE_FEED_PREFIX, Post
from ..source import Batch, SourceError
from .bluesky_events import EPOCH, MICROSECOND, POSTS, REPOSTS, Event, post_of, read_event, repost_in
from .settings import LiveSettings
from .source import LiveSource
from .web import web_address
from .websocket import MAX_FRAME_BYTES, Refused, gathered_frames, open_socket

DEFAULT_ADDRESS = "wss://jetstream.us-east.bsky.network"
_V2_PATH = "/xrpc/network.bsky.jetstream.subscribeEvents"
_V1_PATH = "/subscribe"
_V1_REPLAY_WINDOW = timedelta(hours=36)
_OVERLAP_BETWEEN_SERVERS = timedelta(seconds=5)
# More than this would make the address too long for a proxy, so they are then left to our own filter.
_MAX_DIDS_IN_ADDRESS = 100


class Position(msgspec.Struct, frozen=True):
    """The last event read. Its `seq` means something only on that `server`, and only since its event `first`."""

    server: str
    time: datetime
    seq: int | None
    first: int | None


class Bluesky(LiveSource[Position]):
    platform = "bluesky"
    position_type = Position

    def __init__(self, address: str, settings: LiveSettings, filters: Filters) -> None:
        super().__init__("bluesky", settings)
        url = web_address(address or DEFAULT_ADDRESS, f"bluesky:{DEFAULT_ADDRESS}", ("wss", "ws"))
        self._url = url.copy_with(path=_V2_PATH) if url.path == "/" else url
        self._server = self._url.netloc.decode() + self._url.path
        self._legacy = self._url.path.endswith(_V1_PATH)
        self._variant = filters.fingerprint
        self._dids = sorted(account for account in filters.accounts if account.startswith("did:"))
        if filters.accounts and not self._dids:
            raise SourceError("Bluesky's stream names accounts by DID, not by handle. Give --account did:plc:…")

    def follow(self, position: Position | None) -> Iterator[Batch]:
        try:
            with open_socket(self._address(position)) as socket:
                yield from self._read(socket, position)
        except Refused as refusal:
            reply = refusal.reply
            if position and position.seq is not None and b"CursorTooOld" in reply.body:
                # Asked by time, the server replays all that it still has and announces the gap.
                yield from self.follow(msgspec.structs.replace(position, seq=None))
            if reply.status in (400, 401, 404) and not self.health.last_contact:
                advice = f"Check the address; a version 1 server's ends in {_V1_PATH}."
                raise SourceError(f"{self._server} answered {reply.status}. {advice}") from None
            raise reply.interruption() from None

    def _address(self, position: Position | None) -> httpx.URL:
        dids = self._dids if len(self._dids) <= _MAX_DIDS_IN_ADDRESS else []
        collections = [POSTS, REPOSTS] if self.settings.bluesky_reposts else [POSTS]
        query: dict[str, Any] = {"maxMessageSizeBytes": MAX_FRAME_BYTES}
        if self._legacy:
            query |= {"wantedCollections": collections, "wantedDids": dids}
        else:
            query |= {"collections": collections, "dids": dids, "kinds": "commit"}
        if position and position.server != self._server:
            query["cursor"] = (position.time - _OVERLAP_BETWEEN_SERVERS - EPOCH) // MICROSECOND
        elif position:
            query["cursor"] = (position.time - EPOCH) // MICROSECOND if position.seq is None else position.seq
        return self._url.copy_merge_params(query)

    def _read(self, socket: ClientConnection, position: Position | None) -> Iterator[Batch]:
        if position and self._legacy and datetime.now(UTC) - position.time > _V1_REPLAY_WINDOW:
            self.gap("the saved position is older than the 36 hours that the server replays")
        if position is None:
            # A break before the first event, long in coming when accounts are chosen, must be made up for too.
            yield self.batch([], Position(server="", time=datetime.now(UTC), seq=None, first=None))
        resumed = position = position if position and position.server == self._server else None
        for frames in gathered_frames(socket, self.heard):
            posts: list[Post] = []
            before = position
            for frame in frames:
                with self.skipping_malformed():
                    event = read_event(frame)
                    if event.name == "OutdatedCursor":
                        self.gap("the saved position is older than what the server replays")
                    elif event.error:
                        self.warn("the server is closing the stream", event.error)
                    elif event.time and not _is_replayed(event, resumed if self._legacy else position):
                        position = self._moved(position, event.time, event.seq)
                        if post := post_of(event) or repost_in(event):
                            posts.append(self._numbered(post, position))
            yield self.batch(posts, position) if position and position != before else Batch([])

    def _moved(self, position: Position | None, time: datetime, seq: int | None) -> Position:
        if position is None or position.seq is None or seq is None:
            return Position(self._server, time, seq, first=seq)
        if seq < position.seq:
            self.gap("the server has started its numbering anew")
            return Position(self._server, time, seq, first=seq)
        return Position(self._server, time, seq, position.first)

    def _numbered(self, post: Post, position: Position) -> Post:
        """Each numbering, and each choice of filters, is a feed of its own, or one would shadow another's posts."""
        if position.seq is not None:
            post.feed = f"{LIVE_FEED_PREFIX}bluesky:{self._url.netloc.decode()}:{position.first}:{self._variant}"
            post.sequence = position.seq
        return post


def _is_replayed(event: Event, read: Position | None) -> bool:
    """The cursor is inclusive, and delivery is at least once. A lower number at a later time is a new numbering."""
    if read is None or event.time is None:
        return False
    if event.seq is None or read.seq is None:
        return event.time <= read.time
    return event.seq == read.seq or (event.seq < read.seq and event.time <= read.time)
