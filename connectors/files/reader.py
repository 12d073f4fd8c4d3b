"""Reads posts from a file."""

import gzip
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec
import xxhash

from ..post import LabelledPost, Post
from ..source import Batch, SourceError, SourceHealth
from .options import FileOptions, Report

P = TypeVar("P", bound=Post)
DEFAULTS = FileOptions()


def read_posts(path: Path | str, options: FileOptions = DEFAULTS, report: Report | None = None) -> Iterator[list[Post]]:
    return _read(path, Post)


def read_labelled(
    path: Path | str, options: FileOptions = DEFAULTS, report: Report | None = None
) -> Iterator[list[LabelledPost]]:
    for posts in _read(path, LabelledPost):
        for post in posts:
            if post.label == options.ordinary:
                post.label = "ordinary"
        yield posts


def _read(path: Path | str, kind: type[P]) -> Iterator[list[P]]:
    decoder = msgspec.json.Decoder(kind)
    with (
        sys.stdin.buffer if str(path) == "-" else (gzip.open if str(path).endswith(".gz") else open)(path, "rb") as file
    ):
        number = 0
        while lines := file.readlines(1 << 20):
            try:
                yield decoder.decode_lines(b"".join(lines))  # type: ignore
            except msgspec.DecodeError:
                try:
                    rows = [msgspec.json.decode(line) for line in lines if line.strip()]
                    ids = [f"row-{number + i}" for i in range(len(rows))]
                    yield [msgspec.convert({"id": i, "author": i} | r, kind) for i, r in zip(ids, rows, strict=True)]
                except msgspec.DecodeError as error:
                    raise SourceError(f"{path}: {error}") from error
            number += len(lines)


class FileSource:
    def __init__(
        self,
        path: Path | str,
        options: FileOptions = DEFAULTS,
        *,
        pace: float | None = None,
        variant: str = "",
        report: Report | None = None,
    ) -> None:
        self.path, self.options, self.variant = path, options, variant
        self.name = f"file:{Path(path).name}"
        self.health = SourceHealth()

    def batches(self, position: str | None) -> Iterator[Batch]:
        feed, sequence = None, 0
        for posts in read_posts(self.path, self.options):
            feed = feed or "file:" + xxhash.xxh3_64_hexdigest(msgspec.json.encode([posts[0], self.variant]))
            for post in posts:
                post.feed, post.sequence = feed, sequence
                sequence += 1
            self.health.posts += len(posts)
            yield Batch(posts)
