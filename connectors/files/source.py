"""A file as a source for `run` and `ingest`."""

import hashlib
import re
import time
import uuid
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, cast

import msgspec
from xxhash import xxh3_128, xxh32_hexdigest

from ..post import FILE_FEED_PREFIX, PIPE_FEED_PREFIX, Post
from ..source import Batch, SourceError, SourceHealth
from .content import is_on_disk
from .options import DEFAULT_OPTIONS, ORDINARY, FileOptions, Report
from .pacing import paced
from .reader import FileReader

_ENCODER = msgspec.json.Encoder()
# The posts that are stored. Then, if a batch follows, the posts up to its end, and its feed.
_SAVED = re.compile(r"(?P<stored>(?P<count>\d+):\w+)(?: (?P<announced>(?P<end>\d+):\w+) (?P<feed>\S+))?")

Batches = Iterator[list[Post]]


class _Position:
    """How many of a file's posts have passed, and a hash of them that does not depend on the batches."""

    def __init__(self, settings: bytes) -> None:
        self.count = 0
        self._hash = xxh3_128(settings)

    def advance(self, posts: list[Post]) -> None:
        self.count += len(posts)
        self._hash.update(_ENCODER.encode_lines(posts))

    def __str__(self) -> str:
        return f"{self.count}:{self._hash.hexdigest()}"


class FileSource:
    """The feed is a hash of the file's bytes, so the same file under any name is a resend.

    The position holds a hash of the posts before it. It is honoured as long as the file still starts with those
    posts, so a file that has grown gives only its new ones.

    It also announces the next batch, which a crash may leave sent but not recorded. If the file then grows, that
    batch goes again under the feed that it had, and so is known as a resend.
    """

    def __init__(
        self,
        path: Path | str,
        options: FileOptions = DEFAULT_OPTIONS,
        *,
        pace: float | None = None,
        variant: str = "",
        report: Report | None = None,
    ) -> None:
        """`variant` names whatever else decides which posts are stored, such as filters."""
        if pace is not None and not pace > 0:
            raise SourceError("The pace must be above 0: 1 is real time, and 60 an hour a minute.")
        self._path, self._options, self._pace, self._report = path, options, pace, report or Report()
        self._settings = msgspec.json.encode([replace(options, ordinary=ORDINARY), variant], order="sorted")
        self.name = _name(path)
        self.health = SourceHealth()

    def batches(self, position: str | None) -> Iterator[Batch]:
        self.health.connected = True
        try:
            for batch in self._from_disk(position) if is_on_disk(self._path) else self._from_pipe():
                self.health.last_contact = time.time()
                if batch.posts:
                    self.health.posts += len(batch.posts)
                    self.health.last_post = self.health.last_contact
                yield batch
        finally:
            self.health.connected = False

    def _from_pipe(self) -> Iterator[Batch]:
        feed, count = PIPE_FEED_PREFIX + uuid.uuid4().hex, 0
        for posts in self._paced(self._read()):
            _number(posts, feed, count)
            count += len(posts)
            yield Batch(posts)

    def _from_disk(self, position: str | None) -> Iterator[Batch]:
        own_feed, saved = FILE_FEED_PREFIX + self._content_hash(), _SAVED.fullmatch(position or "")
        passed, batches = self._resume(saved)
        in_doubt: list[Post] = []
        if saved and saved["end"] and saved["stored"] == str(passed):
            in_doubt, batches = _split(batches, int(saved["end"]) - passed.count)
        for posts, following in pairwise(chain([[], in_doubt], self._paced(batches), [[]])):
            first, position = passed.count, str(passed)
            if following:
                passed.advance(following)
                feed = saved["feed"] if saved and saved["announced"] == str(passed) else own_feed
                _number(following, feed, first)
                position += f" {passed} {feed}"
            if posts or following or self._pace:
                yield Batch(posts, position if posts or following else None)

    def _resume(self, saved: re.Match[str] | None) -> tuple[_Position, Batches]:
        if saved and (count := int(saved["count"])):
            passed, batches = _Position(self._settings), self._read()
            for posts in batches:
                wanted = count - passed.count
                passed.advance(posts[:wanted])
                if str(passed) == saved["stored"]:
                    self._report.note(f"{self._path}: going on after post {count:,}, the last one stored before.")
                    return passed, filter(None, chain([posts[wanted:]], batches))
                if passed.count == count:
                    break
            self._report.note(f"{self._path}: the file or the options have changed, so it is read from the start.")
        return _Position(self._settings), self._read()

    def _read(self) -> Batches:
        reader = FileReader(self._path, Post, self._options, self._report, is_stored=True)
        try:
            for posts in reader.batches():
                self.health.rejected, self.health.last_contact = reader.problems.bad, time.time()
                yield posts
        finally:
            self.health.rejected = max(self.health.rejected, reader.problems.bad)

    def _paced(self, batches: Batches) -> Batches:
        if not self._pace:
            yield from batches
            return
        first = next(batches, [])
        if first and not any(post.created_at for post in first):
            self._report.note(f"{self._path}: the posts have no times to pace by. Try --columns created_at=NAME.")
        for posts in paced(chain([first], batches), self._pace):
            yield from (posts, [])  # or looking ahead would hold these back until the next are due

    def _content_hash(self) -> str:
        with Path(self._path).open("rb") as file:
            return hashlib.file_digest(file, lambda: cast(Any, xxh3_128(self._settings))).hexdigest()


def _number(posts: list[Post], feed: str, first: int) -> None:
    for sequence, post in enumerate(posts, first):
        post.feed, post.sequence = feed, sequence


def _split(batches: Batches, count: int) -> tuple[list[Post], Batches]:
    """The first `count` posts, and the rest."""
    head: list[Post] = []
    while len(head) < count and (posts := next(batches, None)):
        head += posts
    return head[:count], filter(None, chain([head[count:]], batches))


def _name(path: Path | str) -> str:
    """Every Telegram export is called result.json, so the folder counts too, though it is not shown."""
    if str(path) == "-":
        return "stdin"
    whole = Path(path).absolute()
    shown = re.sub(r"[^\w.-]", "_", whole.name)[:60]
    return f"file:{shown}:{xxh32_hexdigest(bytes(whole))}"
