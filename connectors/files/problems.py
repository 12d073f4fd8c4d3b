"""Counts what is wrong with a file's rows, tells the user, and decides when the file as a whole has failed."""

from collections import Counter

from ..source import SourceError
from .options import Report

_BAD_ROWS_NAMED = 10
_ROWS_TO_JUDGE_BY = 1_000


class FileError(SourceError):
    """A file cannot be read. The reader puts the file's name in front of the message."""


class Doubt(ValueError):
    """A value is unusable, but its post is kept without it. The message names the kind of value."""


def quoted(value: str) -> str:
    return repr(value if len(value) <= 60 else f"{value[:60]}…")


class Problems:
    def __init__(self, file: str, report: Report) -> None:
        self.unit = "line"  # what the file's places are numbered in
        self.good = 0
        self.bad = 0
        self.wordless = 0  # posts of a platform's export that are only a picture, say
        self._file, self._report = file, report
        self._first_bad = ""
        self._doubts = Counter[str]()
        self._noted: set[str] = set()

    def note(self, message: str) -> None:
        if message not in self._noted:
            self._noted.add(message)
            self._report.note(f"{self._file}: {message}")

    def skip(self, place: int, reason: str) -> None:
        self.bad += 1
        self._first_bad = self._first_bad or f"{self.unit} {place}: {reason}"
        if self.bad <= _BAD_ROWS_NAMED:
            self.note(f"skipped {self.unit} {place}: {reason}")

    def doubt(self, place: int, field: str, value: str, kind: Doubt) -> None:
        """Names the first value of each kind, and counts the rest."""
        key = f"the {field} {kind}"
        self._doubts[key] += 1
        if self._doubts[key] == 1:
            self.note(f"{self.unit} {place}: the {field} {quoted(value)} {kind}")

    @property
    def mostly_bad(self) -> bool:
        return self.bad > self.good

    def stop_if_hopeless(self) -> None:
        if self.mostly_bad and self.bad + self.good >= _ROWS_TO_JUDGE_BY:
            raise self._failure()

    def conclude(self) -> None:
        if self.mostly_bad:
            raise self._failure()
        if not self.good:
            raise FileError("there are no posts with text in it. Check that the export finished.")
        if self.bad:
            self.note(f"skipped {self.bad:,} of {self.bad + self.good:,} rows as bad.")
        if self.wordless:
            self.note(f"left out posts without text: {self.wordless:,}.")
        for key, count in self._doubts.items():
            if count > 1:
                self.note(f"in {count:,} rows {key}")

    def _failure(self) -> FileError:
        rows = f"{self.bad:,} of the {self.bad + self.good:,} read"
        return FileError(f"most rows are bad ({rows}). The first is {self._first_bad}")
