"""The tap under `run`: it stands between the sources and the runner."""

import time
from collections.abc import Sequence
from contextlib import suppress
from queue import Empty, Full, Queue

from ..connectors.post import Post
from ..connectors.source import Batch, Sink, Source
from .traffic import SILENT_SECONDS, Lag, SourceStatus, Traffic

_WAITING_BATCHES = 32
_SLOW_SECONDS = 10


class SinkTap:
    """Without a sink, it says that this process reads no posts."""

    def __init__(self, sink: Sink | None = None, sources: Sequence[Source] = ()) -> None:
        self.traffic, self.ended = Traffic(), False
        self._sink, self._sources = sink, sources
        self._waiting: Queue[list[Post]] = Queue(_WAITING_BATCHES)
        self._took: float | None = None
        self._storing: dict[str, float] = {}  # since when

    def position(self, source: str) -> str | None:
        assert self._sink
        return self._sink.position(source)

    def store(self, source: str, batch: Batch) -> None:
        assert self._sink
        self._storing[source] = time.monotonic()
        self._sink.store(source, batch)
        self._took = time.monotonic() - self._storing.pop(source)
        self.traffic.count(len(batch.posts), time.time())
        with suppress(Full):  # better to miss some reposts than to slow the scoring
            self._waiting.put_nowait(batch.posts)

    def listen(self) -> None:
        with suppress(Empty):
            self.traffic.reposts.see(self._waiting.get(timeout=0.25))

    def sources(self, now: float) -> list[SourceStatus]:
        return [self._status(source, now) for source in self._sources]

    def lag(self) -> Lag:
        if self._took is None:
            return Lag("–", "no posts have been read here")
        seconds = max([self._took, *(time.monotonic() - since for since in list(self._storing.values()))])
        amount = f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"
        return Lag(amount, "from a post's arrival to its verdict", seconds > _SLOW_SECONDS)

    def _status(self, source: Source, now: float) -> SourceStatus:
        health = source.health
        heard = now - max(health.last_contact, health.last_post) < SILENT_SECONDS
        state = "ended" if self.ended else "down" if not health.connected else "alive" if heard else "silent"
        events = {"rejected": health.rejected, "reconnects": health.reconnects, "gaps": health.gaps}
        detail = [f"{health.posts:,} posts", *(f"{name}: {count:,}" for name, count in events.items() if count)]
        return SourceStatus(source.name, state, health.last_post, ", ".join(detail))
