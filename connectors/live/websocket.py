"""Reads a WebSocket in short batches."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import httpx
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, reconnect

from .addresses import check_referral
from .source import TICK_SECONDS, Interrupted
from .web import Reply, request_headers

MAX_FRAME_BYTES = 2**20
PING_SECONDS = 15.0
_FRAMES_AT_ONCE = 1_000


class Refused(Exception):
    """The server answered the handshake with an ordinary HTTP reply."""

    def __init__(self, reply: Reply) -> None:
        self.reply = reply


class _Connecting(reconnect):
    def process_redirect(self, exc: Exception) -> Exception | str:
        if isinstance(target := super().process_redirect(exc), str):
            check_referral(httpx.URL(self.uri), httpx.URL(target))
        return target


@contextmanager
def open_socket(url: httpx.URL, token: str | None = None) -> Iterator[ClientConnection]:
    try:
        with _Connecting(
            str(url),
            additional_headers=request_headers(token),
            user_agent_header=None,
            ping_interval=PING_SECONDS,
            close_timeout=1,
            max_size=MAX_FRAME_BYTES,
            # Pings go unanswered once this is full, so it has room for the frames that arrive during a store.
            max_queue=_FRAMES_AT_ONCE,
        ) as socket:
            yield socket
    except InvalidStatus as error:
        answer = error.response
        headers = httpx.Headers(list(answer.headers.raw_items()), encoding="latin-1")
        raise Refused(Reply(answer.status_code, headers, bytes(answer.body or b""))) from None
    except (WebSocketException, OSError, EOFError, UnicodeError, httpx.InvalidURL) as error:
        raise Interrupted(f"{type(error).__name__}: {error}") from None


def gathered_frames(socket: ClientConnection, heard: Callable[[], None]) -> Iterator[list[bytes]]:
    """Yields the frames of each tick, even when there are none. Calls `heard` on frames and on answered pings."""
    heard()
    latency = socket.latency
    while True:
        frames: list[bytes] = []
        until = time.monotonic() + TICK_SECONDS
        try:
            while len(frames) < _FRAMES_AT_ONCE and (left := until - time.monotonic()) > 0:
                frames.append(socket.recv(timeout=left, decode=False))
        except TimeoutError:
            pass
        except ConnectionClosed:
            yield frames
            raise
        if frames or socket.latency != latency:  # each pong sets the latency anew
            latency = socket.latency
            heard()
        yield frames
