"""The cases and the audit trail, indexed for reading. It is only a view: every start builds it afresh."""

import re
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..stream.alerts import decode_alert
from .cases import Case, Flood, Selection
from .entries import Entry, Standing, Status, Subject, decode_entry, fingerprint

# A missing platform is stored as '', so that keys compare equal.
_SCHEMA = """
    PRAGMA secure_delete = ON;
    PRAGMA journal_mode = MEMORY;
    PRAGMA cache_size = -65536;
    CREATE TABLE cases (
        number INTEGER PRIMARY KEY, id TEXT UNIQUE, platform TEXT, author TEXT, fingerprint TEXT, handle TEXT,
        grp TEXT, status TEXT, decision TEXT, risk REAL, created REAL, held INTEGER, alert TEXT, revision INTEGER);
    CREATE INDEX ranked ON cases (status, risk DESC, created DESC);
    CREATE INDEX recent ON cases (held, created);
    CREATE INDEX kinds ON cases (status, held, grp, platform, created);
    CREATE INDEX owners ON cases (fingerprint);
    CREATE INDEX handles ON cases (handle COLLATE NOCASE);
    CREATE TABLE bodies (number INTEGER PRIMARY KEY, alert BLOB);
    CREATE VIRTUAL TABLE words USING fts5 (text, detail = none, columnsize = 0);
    CREATE TABLE retractions (alert TEXT PRIMARY KEY, revision INTEGER, created REAL);
    CREATE TABLE announced (grp TEXT, period INTEGER, cases INTEGER, PRIMARY KEY (grp, period));
    CREATE TABLE entries (
        id TEXT PRIMARY KEY, batch TEXT, at REAL, action TEXT, platform TEXT, fingerprint TEXT, undoes TEXT,
        entry BLOB);
    CREATE INDEX trail ON entries (at);
    CREATE INDEX batches ON entries (batch);
    CREATE INDEX subjects ON entries (fingerprint);
    CREATE INDEX undoings ON entries (undoes) WHERE undoes NOT NULL;
    CREATE INDEX erasures ON entries (at) WHERE action = 'erase';
    CREATE TABLE campaigns (id TEXT PRIMARY KEY, revision INTEGER, created REAL, size INTEGER, alert BLOB);
    CREATE TABLE members (campaign TEXT, fingerprint TEXT, platform TEXT);
    CREATE INDEX rosters ON members (campaign);
    CREATE INDEX memberships ON members (fingerprint);
    CREATE TABLE listed (list TEXT, entry TEXT PRIMARY KEY);
"""
_CASES = """
    SELECT cases.id, status, bodies.alert, retractions.revision >= cases.revision, entry
    FROM cases JOIN bodies USING (number)
    LEFT JOIN retractions ON retractions.alert = cases.alert LEFT JOIN entries ON entries.id = decision
"""
_ORDERS = {"risk": "risk DESC, created DESC", "newest": "created DESC, number DESC"}
_SEARCH_WORDS = 12


class Casebook:
    """For any thread."""

    def __init__(self) -> None:
        # SQLite unlinks a nameless database at once, so not even a crash leaves posts behind.
        self._db, self._lock = sqlite3.connect("", check_same_thread=False), threading.RLock()
        self._db.executescript(_SCHEMA)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock, self._db:
            yield

    def sql(self, statement: str, *values: object) -> list[Any]:
        with self._lock:
            return self._db.execute(statement, values).fetchall()

    def case(self, case_id: str) -> Case | None:
        return next(map(_case, self.sql(f"{_CASES} WHERE cases.id = ?", case_id)), None)

    def cases(self, selection: Selection, limit: int = -1, offset: int = 0) -> Iterator[Case]:
        """Loads each case only when it is reached, so any number may be selected."""
        where, values = _conditions(selection)
        query = f"SELECT id FROM cases WHERE {where} ORDER BY {_ORDERS[selection.order]} LIMIT ? OFFSET ?"
        return (case for (case_id,) in self.sql(query, *values, limit, offset) if (case := self.case(case_id)))

    def count(self, selection: Selection) -> int:
        where, values = _conditions(selection)
        return self.sql(f"SELECT count(*) FROM cases WHERE {where}", *values)[0][0]

    def statuses(self) -> dict[Status, int]:
        return dict(self.sql("SELECT status, count(*) FROM cases GROUP BY status"))

    def groups_and_platforms(self) -> tuple[list[str], list[str]]:
        kinds = self.sql("SELECT DISTINCT status, held, grp, platform FROM cases")
        return sorted({kind[2] for kind in kinds}), sorted({kind[3] for kind in kinds} - {""})

    def floods(self) -> list[Flood]:
        query = "SELECT grp, count(*), min(created), max(created) FROM cases WHERE status = 'open' AND held = 1"
        return [Flood(*row) for row in self.sql(f"{query} GROUP BY grp ORDER BY 2 DESC")]

    def flagged(self) -> list[tuple[str, str, str | None]]:
        """The platform, id and handle of every author with an open or confirmed case."""
        return self.sql("SELECT platform, author, handle FROM cases WHERE status IN ('open', 'confirmed')")

    def author_named(self, name: str) -> str | None:
        """The id of the author with a case who has this id, or else this handle."""
        rows = self.sql(
            "SELECT author FROM cases WHERE fingerprint = ?1 OR handle = ?2 COLLATE NOCASE ORDER BY fingerprint != ?1",
            *(fingerprint(name), name.strip().removeprefix("@")),
        )
        return rows[0][0] if rows else None

    def standing(self, subject: Subject) -> Standing:
        """The author's decisions, notes and listings, in all of their cases."""
        where = "WHERE fingerprint = ? AND platform = ? AND action != 'erase' ORDER BY at, id"
        return Standing(self._entries(where, fingerprint(subject.author), subject.platform or ""))

    def erased_at(self, subject: Subject) -> float | None:
        query = "SELECT max(at) FROM entries WHERE fingerprint = ? AND action = 'erase' AND platform IN ('', ?)"
        return self.sql(query, fingerprint(subject.author), subject.platform or "")[0][0]

    def erasures(self) -> list[tuple[str, str]]:
        """Each one's platform and fingerprint."""
        return self.sql("SELECT platform, fingerprint FROM entries WHERE action = 'erase'")

    def trail(self, limit: int = -1, offset: int = 0) -> list[Entry]:
        """Newest first."""
        return self._entries("ORDER BY at DESC LIMIT ? OFFSET ?", limit, offset)

    def batch(self, batch: str) -> list[Entry]:
        return self._entries("WHERE batch = ?", batch)

    def undoable(self, batch: str) -> list[Entry]:
        """The entries of a batch that are still in force. An entry's own id names just that one."""
        standing = "NOT EXISTS (SELECT 1 FROM entries AS later WHERE later.undoes = entries.id)"
        return self._entries(f"WHERE (batch = ?1 OR id = ?1) AND action NOT IN ('undo', 'erase') AND {standing}", batch)

    def listed(self, name: str, limit: int = -1, offset: int = 0) -> list[Entry]:
        """The entries that put authors on the `allow` or the `watch` list, newest first."""
        where = "WHERE id IN (SELECT entry FROM listed WHERE list = ?) ORDER BY at DESC LIMIT ? OFFSET ?"
        return self._entries(where, name, limit, offset)

    def unsettled(self) -> set[Subject]:
        """The authors with a decision that the alerts do not yet reflect."""
        rows = self.sql(
            """SELECT platform, author FROM cases LEFT JOIN retractions USING (alert)
            WHERE fingerprint IN (SELECT fingerprint FROM entries)
            AND (status IN ('dismissed', 'allowed')) != ifnull(retractions.revision >= cases.revision, 0)"""
        )
        return {Subject(platform or None, author) for platform, author in rows}

    def _entries(self, clauses: str, *values: object) -> list[Entry]:
        return [decode_entry(entry) for (entry,) in self.sql(f"SELECT entry FROM entries {clauses}", *values)]


def _case(row: tuple[str, Status, bytes, int | None, bytes | None]) -> Case:
    case_id, status, body, retracted, decision = row
    alert = decode_alert(body)
    subject = alert.platform, alert.author or "", alert.group or ""
    return Case(case_id, *subject, status, alert, bool(retracted), decode_entry(decision) if decision else None)


def _conditions(selection: Selection) -> tuple[str, list[object]]:
    # Only letters and digits reach the index, so nothing typed is read as its query language.
    words = " ".join(f'"{word}"*' for word in re.findall(r"[^\W_]+", selection.search)[:_SEARCH_WORDS])
    tests = {
        "grp = ?": selection.group,
        "platform = ?": selection.platform,
        "fingerprint = ?": selection.author and fingerprint(selection.author),
        "risk >= ?": selection.min_risk,
        "created >= ?": selection.since,
        "held = ?": selection.held,
        "number IN (SELECT rowid FROM words WHERE words MATCH ?)": words or ('""' if selection.search else None),
    }
    given = {test: value for test, value in tests.items() if value is not None}
    status = f"status IN ({', '.join('?' * len(selection.statuses))})" if selection.statuses else "1"
    return " AND ".join([status, *given]), [*selection.statuses, *given.values()]
