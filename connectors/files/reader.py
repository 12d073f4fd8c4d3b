"""Reads a file's posts, a batch at a time."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import cast

from ..post import LabelledPost, Post
from ..source import SourceError
from .assembler import Assembler
from .content import Content
from .formats import read_rows
from .layouts import Rows
from .options import DEFAULT_OPTIONS, FileOptions, Report
from .problems import FileError, Problems
from .reading import Reading


def read_posts(
    path: Path | str, options: FileOptions = DEFAULT_OPTIONS, report: Report | None = None
) -> Iterator[list[Post]]:
    """Yields batches, none empty, in constant memory. `-` is standard input.

    Bad rows are reported and skipped. A file that has no posts or mostly bad rows raises `SourceError`.
    """
    return FileReader(path, Post, options, report).batches()


def read_labelled(
    path: Path | str, options: FileOptions = DEFAULT_OPTIONS, report: Report | None = None
) -> Iterator[list[LabelledPost]]:
    """The same for posts that must have a label. The controls' label becomes `ordinary`."""
    return cast(Iterator[list[LabelledPost]], FileReader(path, LabelledPost, options, report).batches())


class FileReader:
    def __init__(
        self, path: Path | str, kind: type[Post], options: FileOptions, report: Report | None, is_stored: bool = False
    ) -> None:
        self._path, self._report = path, report or Report()
        self._name = "standard input" if str(path) == "-" else str(path)
        self.problems = Problems(self._name, self._report)
        self._reading = Reading(kind, options, self.problems, is_stored)

    def batches(self) -> Generator[list[Post]]:
        try:
            with ExitStack() as closing:
                yield from self._batches(Content(self._path, closing))
        except FileError as error:
            raise SourceError(f"{self._name}: {error}") from error

    def _batches(self, content: Content) -> Iterator[list[Post]]:
        assembler = Assembler(self._reading)
        waiting: list[Post] = []
        for rows in read_rows(content, self._reading, assembler.adopt):
            posts = assembler.posts(rows) if isinstance(rows, Rows) else rows
            self.problems.good += len(posts)
            self.problems.stop_if_hopeless()
            self._report.progress(Path(self._name).name, content.done)
            waiting += posts
            # Nothing is handed on while the file looks set to fail.
            if waiting and not self.problems.mostly_bad:
                yield waiting
                waiting = []
        self.problems.conclude()
