"""Pumps sources into memory while a test looks on."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import msgspec

from trollwatch.connectors.post import Post
from trollwatch.connectors.pump import pump


class DiskFull(Exception):
    pass


class Memory:
    """A sink. While `full`, it fails on any batch with posts."""

    def __init__(self):
        self.posts, self.positions, self.full = [], {}, False

    def position(self, source):
        return self.positions.get(source)

    def store(self, source, batch):
        if self.full and batch.posts:
            raise DiskFull
        self.posts += msgspec.json.decode(msgspec.json.encode(batch.posts), type=list[Post])
        if batch.position is not None:
            assert len(batch.position.encode()) < 500_000
            self.positions[source] = batch.position

    @property
    def texts(self):
        return [post.text for post in self.posts if post.op == "create"]


class Watch:
    def __init__(self, source, sink, pumping):
        self.health, self.sink, self._pumping = source.health, sink, pumping

    def until(self, condition):
        """Waits for the condition, and raises whatever stops the source first."""
        deadline = time.monotonic() + 60
        while not condition():
            if self._pumping.done():
                self._pumping.result()
            assert time.monotonic() < deadline, f"gave up with {self.sink.texts} and {self.health}"
            time.sleep(0.005)

    def connected(self):
        self.until(lambda: self.health.connected)
        return self

    def stored(self, text):
        self.until(lambda: text in self.sink.texts)

    def failure(self):
        return self._pumping.exception(60)


@contextmanager
def watching(source, sink):
    stop = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        try:
            yield Watch(source, sink, pool.submit(pump, [source], sink, stop))
        finally:
            stop.set()
    for thread in threading.enumerate():
        if thread.name == source.name:
            thread.join(60)


def read(platform, last_text):
    """The posts that a first start gives, up to the one with `last_text`."""
    with watching(platform.source(), Memory()) as watch:
        watch.stored(last_text)
    return watch.sink.posts


def failure_of(source, sink=None):
    with watching(source, sink or Memory()) as watch:
        return watch.failure()


def amend_position(sink, source, **changes):
    """Changes a saved position, as if it had been saved at another time."""
    position = msgspec.json.decode(sink.positions[source.name])
    sink.positions[source.name] = msgspec.json.encode(position | changes).decode()


def read_first(platform, sink):
    """Stores one post and stops, which leaves a saved position."""
    with watching(platform.source(), sink) as watch:
        watch.connected()
        first = platform.publish("first")
        watch.stored("first")
    return first
