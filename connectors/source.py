"""The contract between a source of posts and whatever stores them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from .post import Post


class SourceError(Exception):
    """A source cannot go on. The message names the cause and the fix, and holds no secret."""


class Batch(NamedTuple):
    posts: list[Post]
    # Where to resume once these posts are stored. None keeps the saved position.
    position: str | None = None


@dataclass
class SourceHealth:
    """Kept current by its source, so that the metrics can tell a quiet source from a dead one."""

    connected: bool = False
    last_contact: float = 0.0  # Unix time of any sign of life, a heartbeat included
    last_post: float = 0.0
    posts: int = 0
    filtered: int = 0
    rejected: int = 0
    reconnects: int = 0
    gaps: int = 0


class Source(Protocol):
    name: str  # holds no secret: it keys the saved position and labels the metrics
    health: SourceHealth

    def batches(self, position: str | None) -> Iterator[Batch]:
        """Yields posts from `position` on, in a thread of its own.

        The iterator is resumed only once the batch it yielded is durable, so code after a `yield` may confirm
        receipt to the platform.
        """
        ...


class Sink(Protocol):
    """Kafka or the embedded store. Several sources may call it at once."""

    def position(self, source: str) -> str | None: ...

    def store(self, source: str, batch: Batch) -> None:
        """Blocks until the posts, and after them the position, are durable."""
        ...
