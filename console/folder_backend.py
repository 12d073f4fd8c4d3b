"""The console on a state folder. Its entries are kept beside the state, in a file of their own."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from ..stream.alerts import Alert, encode
from ..stream.controls import Ask, Erase, Rule
from ..stream.database import Database
from ..stream.embedded import Runner
from ..stream.folder import stored_reports, submit
from ..stream.reports import AuthorReport
from .backend import CHUNK
from .entries import ConsoleError, Entry, decode_entry

FILE_NAME = "decisions.sqlite"
_SCHEMA = """
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS entries (number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE, entry BLOB);
"""


class FolderBackend:
    """Without its `runner`, the folder may belong to another process or to none."""

    def __init__(self, folder: Path, runner: Runner | None = None) -> None:
        self._folder, self._runner, self._database = folder, runner, Database(folder)
        self._last_alert = self._last_entry = 0

    def close(self) -> None:
        self._database.close()

    def alerts(self) -> Iterator[list[Alert]]:
        # A short read at a time, or the runner could not flush its journal.
        while chunk := dict(islice(self._database.alerts(after=self._last_alert), CHUNK)):
            yield list(chunk.values())
            self._last_alert = max(chunk)

    def entries(self) -> Iterator[list[Entry]]:
        while chunk := self._next_entries():
            yield [decode_entry(entry) for entry in chunk.values()]
            self._last_entry = max(chunk)

    def record(self, entries: list[Entry]) -> None:
        with self._journal() as journal:
            journal.executemany("INSERT INTO entries VALUES (NULL, ?, ?)", [(e.id, encode(e)) for e in entries])

    def forget(self, entries: list[Entry]) -> None:
        with self._journal() as journal:
            journal.executemany("DELETE FROM entries WHERE id = ?", [(entry.id,) for entry in entries])

    def control(self, record: Rule | Erase) -> None:
        if self._runner:
            self._runner.control(record)
        else:
            submit(self._folder, record)

    def ask(self, ask: Ask) -> list[AuthorReport]:
        return self._runner.control(ask).replies[0].reports if self._runner else stored_reports(self._folder, ask)

    def tidy(self, now: float) -> None:
        """The runner expires the folder's own contents."""

    def _next_entries(self) -> dict[int, bytes]:
        query = "SELECT number, entry FROM entries WHERE number > ? ORDER BY number LIMIT ?"
        with self._journal() as journal:
            return dict(journal.execute(query, (self._last_entry, CHUNK)))

    @contextmanager
    def _journal(self) -> Iterator[sqlite3.Connection]:
        path = self._folder / FILE_NAME
        try:
            with closing(sqlite3.connect(path, timeout=60)) as journal, journal:
                journal.executescript(_SCHEMA)
                yield journal
        except sqlite3.Error as error:
            raise ConsoleError(f"Cannot use {path} ({error}). Check the disk, or restore the file.") from error
