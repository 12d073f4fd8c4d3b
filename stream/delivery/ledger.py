"""What one receiver has been told. It holds alert ids and numbers, never a post or an author."""

import sqlite3
from pathlib import Path

import msgspec

from ..state import StateError

LEDGER_FORMAT = 1
_FOLDER_NAME = "delivery"
_SCHEMA = f"""
    PRAGMA journal_mode = WAL;
    CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, entry BLOB NOT NULL) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS memo (only INTEGER PRIMARY KEY, memo BLOB NOT NULL);
    PRAGMA user_version = {LEDGER_FORMAT};
"""


class Entry(msgspec.Struct, omit_defaults=True):
    """One alert, as one receiver knows it."""

    followed: bool = False  # it took this receiver's route, so its revisions and retraction do too
    version: int = 0  # the last that is dealt with
    waiting_since: float = 0.0
    accounts: int = 0  # that it had when last announced or held; none once it is retracted
    announced_at: float = 0.0  # none while held or retracted


class Memo(msgspec.Struct):
    """The receiver as a whole."""

    begun: bool = False  # it has read the log to its end once
    announced: list[float] = []  # when, within the last hour
    held: dict[str, int] = {}  # by group, since the last summary
    summarised_at: float = 0.0


class Ledger:
    """A file for each receiver, so that none waits for another's lock."""

    def __init__(self, folder: Path, receiver: str) -> None:
        (folder / _FOLDER_NAME).mkdir(exist_ok=True)
        self._db = sqlite3.connect(path := folder / _FOLDER_NAME / f"{receiver}.sqlite")
        if (found := self._db.execute("PRAGMA user_version").fetchone()[0]) > LEDGER_FORMAT:
            raise StateError(f"{path} has format {found}, and this version reads {LEDGER_FORMAT}. Upgrade trollwatch.")
        self._db.executescript(_SCHEMA)
        (self._saved,) = self._db.execute("SELECT memo FROM memo").fetchone() or (b"{}",)
        self.memo = msgspec.json.decode(self._saved, type=Memo)

    def close(self) -> None:
        self._db.close()

    def get(self, key: str) -> Entry:
        row = self._db.execute("SELECT entry FROM entries WHERE key = ?", (key,)).fetchone()
        return msgspec.json.decode(row[0], type=Entry) if row else Entry()

    def put(self, key: str, entry: Entry) -> None:
        self._db.execute("REPLACE INTO entries VALUES (?, ?)", (key, msgspec.json.encode(entry)))

    def commit(self) -> None:
        if (memo := msgspec.json.encode(self.memo)) != self._saved:
            self._db.execute("REPLACE INTO memo VALUES (1, ?)", (memo,))
        self._db.commit()
        self._saved = memo
