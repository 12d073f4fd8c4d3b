"""What every live source does alike: reconnect, resume, count, and keep secrets out of its messages."""

import random
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

import msgspec
import structlog

from ..post import LIVE_FEED_PREFIX, Post
from ..source import Batch, SourceError, SourceHealth
from .posts import MALFORMED
from .settings import LiveSettings

P = TypeVar("P", bound=msgspec.Struct)

# The longest that a post waits for others to share its batch, and that a waiting source goes without yielding.
TICK_SECONDS = 0.2
FIRST_RETRY_SECONDS = 1.0
LONGEST_RETRY_SECONDS = 120.0
LONGEST_ASKED_WAIT_SECONDS = 24 * 3600.0
_STABLE_SECONDS = 60.0
_LOGGED_CHARACTERS = 300

log = structlog.get_logger()


class Interrupted(Exception):
    """The platform cannot be read for now, and asks to be left alone for `wait` seconds."""

    def __init__(self, reason: str, wait: float = 0.0) -> None:
        super().__init__(reason)
        self.wait = min(wait, LONGEST_ASKED_WAIT_SECONDS)


class LiveSource(ABC, Generic[P]):
    """A `Source` that never ends. Subclasses say how to follow one connection from a position of type `P`."""

    platform: str
    position_type: type[P]

    def __init__(self, name: str, settings: LiveSettings) -> None:
        self.name, self.settings = name, settings
        self.health = SourceHealth()

    @abstractmethod
    def follow(self, position: P | None) -> Iterator[Batch]:
        """Yields batches until it raises: `Interrupted` to be called again from the last position, or `SourceError`."""

    def batches(self, position: str | None) -> Iterator[Batch]:
        failures = 0
        while True:
            began, began_at = time.monotonic(), position
            try:
                for batch in self.follow(self._decoded(position)):
                    yield batch
                    position = batch.position or position
            except Interrupted as error:
                worked = position != began_at or time.monotonic() - began > _STABLE_SECONDS
                failures = 1 if worked else failures + 1
                wait = max(back_off(failures), error.wait)
                self.warn("source interrupted", error, retry_in=round(wait, 1))
                self.health.connected = False
                self.health.reconnects += 1
                yield from pause(wait)
            except SourceError as error:
                raise SourceError(self.settings.without_secrets(f"{self.name}: {error}")) from None
            finally:
                self.health.connected = False

    def batch(self, posts: list[Post], position: P) -> Batch:
        """Stamps and counts `posts`. One without words, links or an original, such as a bare photo, is left out."""
        kept = [post for post in posts if post.op != "create" or post.text.strip() or post.links or post.repost_of]
        for post in kept:
            post.platform = post.platform or self.platform
            post.feed = post.feed or LIVE_FEED_PREFIX + self.name
        self.health.posts += len(posts)
        self.health.filtered += len(posts) - len(kept)
        if posts:
            self.health.last_post = time.time()
        return Batch(kept, msgspec.json.encode(position).decode())

    def heard(self) -> None:
        """Records a sign of life from the platform."""
        if not self.health.connected:
            log.info("source connected", source=self.name)
        self.health.connected, self.health.last_contact = True, time.time()

    def gap(self, reason: str) -> None:
        self.health.gaps += 1
        self.warn("posts may have been missed", reason)

    def reject(self, reason: object) -> None:
        self.health.rejected += 1
        # Only the 1st, 2nd, 4th, 8th and so on, so that a flood of bad events cannot flood the log.
        if self.health.rejected.bit_count() == 1:
            self.warn("malformed event skipped", reason, so_far=self.health.rejected)

    @contextmanager
    def skipping_malformed(self) -> Iterator[None]:
        try:
            yield
        except MALFORMED as error:
            self.reject(error)

    def warn(self, event: str, reason: object, **details: float) -> None:
        shown = self.settings.without_secrets(str(reason))[:_LOGGED_CHARACTERS]
        log.warning(event, source=self.name, reason="".join(filter(str.isprintable, shown)), **details)

    def _decoded(self, position: str | None) -> P | None:
        try:
            return msgspec.json.decode(position, type=self.position_type) if position else None
        except msgspec.DecodeError:
            self.gap("the saved position cannot be read, so the source starts afresh")
            return None


def back_off(failures: int) -> float:
    """Doubles with each failure in a row, with jitter so that the clients of a server do not all return at once."""
    return min(FIRST_RETRY_SECONDS * 2 ** min(failures - 1, 32), LONGEST_RETRY_SECONDS) * random.uniform(0.5, 1)


def pause(seconds: float) -> Iterator[Batch]:
    """Waits while yielding empty batches, which lets the reader stop a waiting source."""
    until = time.monotonic() + seconds
    while (left := until - time.monotonic()) > 0:
        time.sleep(min(left, TICK_SECONDS))
        yield Batch([])
