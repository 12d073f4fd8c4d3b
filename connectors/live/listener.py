"""A source that is sent its posts over HTTP, and answers only once they are stored."""

import asyncio
import hmac
import math
import os
import socket
import time
from abc import abstractmethod
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from queue import Empty, Full, Queue
from urllib.parse import urlsplit

import msgspec
from aiohttp import web

from ..post import Post
from ..serving import serving
from ..source import Batch, SourceError
from .recent import Recent
from .settings import LiveSettings
from .source import TICK_SECONDS, LiveSource, log

MAX_BODY_BYTES = 5 * 2**20
MAX_POSTS = 1_000
MAX_WAITING_REQUESTS = 64
STORE_SECONDS = 20.0
_QUIET_SAVE_SECONDS = 600.0  # so that a restart can tell a quiet time from a time away

_Delivery = tuple[list[Post], Future[bool]]


class Position(msgspec.Struct):
    recent: bytes
    listened_at: float


class Listener(LiveSource[Position]):
    position_type = Position
    default_port: int
    sender_retries_hours = math.inf

    def __init__(self, name: str, address: str, settings: LiveSettings) -> None:
        super().__init__(name, settings)
        self.host, self.port = _host_and_port(name, address or str(self.default_port))
        self.recent = Recent(saved=MAX_POSTS)
        self._waiting: Queue[_Delivery] = Queue(MAX_WAITING_REQUESTS)

    @abstractmethod
    def routes(self) -> list[web.RouteDef]: ...

    @abstractmethod
    def unless_resent(self, post: Post) -> Post | None:
        """The post to store, if any, given what `recent` remembers. Runs in the source's thread."""

    async def body_of(self, request: web.Request) -> bytes:
        if (request.content_length or 0) > MAX_BODY_BYTES:
            raise web.HTTPRequestEntityTooLarge(MAX_BODY_BYTES, request.content_length or 0)
        try:
            return await request.read()
        except (web.RequestPayloadError, ConnectionError):
            raise web.HTTPBadRequest(text="The body is cut short or wrongly encoded.") from None

    async def store(self, posts: list[Post]) -> None:
        """Returns once `posts` are durable, or has the client told to try again."""
        stored: Future[bool] = Future()
        with suppress(Full, TimeoutError):
            self._waiting.put_nowait((posts, stored))
            if await asyncio.wait_for(asyncio.shield(asyncio.wrap_future(stored)), STORE_SECONDS):
                return
        raise web.HTTPServiceUnavailable(
            text="The posts are not stored yet. Send them again.", headers={"Retry-After": "5"}
        )

    def follow(self, position: Position | None) -> Iterator[Batch]:
        if position:
            self.recent.restore(position.recent)
            if time.time() - position.listened_at > self.sender_retries_hours * 3600:
                self.gap(
                    f"nothing listened for more than the {self.sender_retries_hours} hours that the sender retries"
                )
        saved_at = 0.0
        app = web.Application(client_max_size=MAX_BODY_BYTES)
        app.add_routes(self.routes())
        with self._bound() as listener, serving(app, listener):
            deliveries: list[_Delivery] = []
            try:
                while True:
                    self.heard()  # senders have no heartbeat, so a listener lives as long as it listens
                    deliveries = self._arrived()
                    posts = [new for sent, _ in deliveries for post in sent if (new := self.unless_resent(post))]
                    if posts or time.time() - saved_at > _QUIET_SAVE_SECONDS:
                        saved_at = time.time()
                        yield self.batch(posts, Position(self.recent.packed(), saved_at))
                    else:
                        yield Batch([])
                    _answer(deliveries, True)
            finally:
                _answer(deliveries + self._arrived(), False)

    def _arrived(self) -> list[_Delivery]:
        deliveries: list[_Delivery] = []
        with suppress(Empty):
            deliveries.append(self._waiting.get(timeout=TICK_SECONDS))
            while len(deliveries) < MAX_WAITING_REQUESTS:
                deliveries.append(self._waiting.get_nowait())
        return deliveries

    def _bound(self) -> socket.socket:
        family = socket.AF_INET6 if ":" in self.host else socket.AF_INET
        try:
            listening = socket.create_server((self.host, self.port), family=family)
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
            raise SourceError(
                f"cannot listen on {self.host}:{self.port} ({cause}). Choose another address, as in {self.name}:PORT."
            ) from None
        self.port = listening.getsockname()[1]
        log.info("source listening", source=self.name, host=self.host, port=self.port)
        return listening


def same_secret(given: str, expected: str) -> bool:
    return given.isascii() and hmac.compare_digest(given, expected)


def _answer(deliveries: list[_Delivery], stored: bool) -> None:
    while deliveries:
        deliveries.pop()[1].set_result(stored)


def _host_and_port(name: str, address: str) -> tuple[str, int]:
    with suppress(ValueError):
        parts = urlsplit(f"//{address}" if ":" in address else f"//:{address}")
        if parts.port is not None:
            return parts.hostname or "127.0.0.1", parts.port
    raise SourceError(f"Write {name}:PORT to listen on loopback, or {name}:HOST:PORT.")
