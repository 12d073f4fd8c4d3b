"""The embedded runner's SQLite file: checkpoints, source positions, alerts and model bundles."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .alerts import Alert, decode_alert, encode
from .checkpoints import Checkpoint
from .controls import Control, decode_control
from .state import STATE_FORMAT, StateError, require_format

FILE_NAME = "state.sqlite"
_SCHEMA = f"""
    BEGIN;
    CREATE TABLE pieces (number INTEGER PRIMARY KEY, piece BLOB NOT NULL);
    CREATE TABLE positions (source TEXT PRIMARY KEY, position TEXT NOT NULL);
    CREATE TABLE models (id TEXT PRIMARY KEY, bundle BLOB NOT NULL);
    -- As on the compacted topic, a new revision replaces the old and goes to the end.
    CREATE TABLE alerts (number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE, created REAL, alert BLOB);
    -- Control records that other processes leave for the runner.
    CREATE TABLE inbox (number INTEGER PRIMARY KEY AUTOINCREMENT, record BLOB NOT NULL);
    PRAGMA user_version = {STATE_FORMAT};
    COMMIT;
"""


class Database:
    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self.path = folder / FILE_NAME
        if not create and not self.path.exists():
            raise StateError(f"There is no state in {folder}. Give the --state folder of `run`, or a --broker.")
        with self._explained():
            self._db = sqlite3.connect(self.path, timeout=60, check_same_thread=False)
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
            if create and not self._value("PRAGMA user_version"):
                self._db.executescript(_SCHEMA)
            require_format(self._value("PRAGMA user_version"), str(self.path))

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def transaction(self, *, writing: bool = True) -> Iterator[None]:
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield

    def pieces(self) -> Iterator[bytes]:
        return (piece for (piece,) in self._db.execute("SELECT piece FROM pieces ORDER BY number"))

    def add_checkpoint(self, checkpoint: Checkpoint) -> None:
        if checkpoint.whole:
            self._db.execute("DELETE FROM pieces")
        self._db.executemany("INSERT INTO pieces (piece) VALUES (?)", [(piece,) for piece in checkpoint.pieces])

    def position(self, source: str) -> str | None:
        return self._value("SELECT position FROM positions WHERE source = ?", source)

    def set_position(self, source: str, position: str) -> None:
        self._db.execute("REPLACE INTO positions VALUES (?, ?)", (source, position))

    def bundle(self, model_id: str) -> bytes | None:
        return self._value("SELECT bundle FROM models WHERE id = ?", model_id)

    def add_bundle(self, model_id: str, bundle: bytes) -> None:
        self._db.execute("INSERT OR IGNORE INTO models VALUES (?, ?)", (model_id, bundle))

    def alerts(self, after: int = 0) -> Iterator[tuple[int, Alert]]:
        rows = self._db.execute("SELECT number, alert FROM alerts WHERE number > ? ORDER BY number", (after,))
        return ((number, decode_alert(alert)) for number, alert in rows)

    def add_alerts(self, alerts: list[Alert]) -> None:
        rows = [(alert.id, alert.created_at.timestamp(), encode(alert)) for alert in alerts]
        self._db.executemany("REPLACE INTO alerts (id, created, alert) VALUES (?, ?, ?)", rows)

    def expire_alerts(self, before: float) -> None:
        self._db.execute("DELETE FROM alerts WHERE created < ?", (before,))

    def inbox(self) -> dict[int, Control]:
        return {number: decode_control(record) for number, record in self._db.execute("SELECT * FROM inbox")}

    def add_to_inbox(self, record: Control) -> int:
        return self._value("INSERT INTO inbox (record) VALUES (?) RETURNING number", encode(record))

    def remove_from_inbox(self, number: int) -> None:
        self._db.execute("DELETE FROM inbox WHERE number = ?", (number,))

    def flush_journal(self) -> None:
        """Deleted text lingers in the write-ahead log until this."""
        self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _value(self, query: str, *values: str | bytes) -> Any:
        row = self._db.execute(query, values).fetchone()
        return row[0] if row else None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StateError(f"Cannot use {self.path} ({error}). Check the disk, or give another --state.") from error
