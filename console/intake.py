"""Files alerts and entries in the casebook. Either may come twice, or out of order."""

from collections.abc import Iterable

from ..stream.alerts import Alert, encode
from .campaigns import Campaigns
from .casebook import Casebook
from .cases import case_id
from .entries import Entry, Subject, fingerprint

DEFAULT_FLOOD_CAP = 20
FLOOD_MINUTES = 10


class Intake:
    def __init__(self, book: Casebook, flood_cap: int = DEFAULT_FLOOD_CAP) -> None:
        self._book, self._sql, self.flood_cap = book, book.sql, flood_cap
        self._expired_before = 0.0
        self._removed = False

    def add_alerts(self, alerts: Iterable[Alert]) -> None:
        with self._book.transaction():
            for alert in alerts:
                if alert.kind == "retraction":
                    self._retract(alert)
                elif alert.kind == "campaign" and alert.created_at.timestamp() > self._expired_before:
                    Campaigns(self._book).file(alert)
                elif alert.kind == "author" and alert.author and alert.group:
                    self._file(alert, Subject(alert.platform, alert.author, alert.group))

    def add_entries(self, entries: Iterable[Entry]) -> None:
        with self._book.transaction():
            for entry in entries:
                if entry.action == "erase":
                    self._keep(entry, entry.author)
                    self._erase(entry)
                elif entry.at.timestamp() > (self._book.erased_at(entry.subject) or 0):
                    self._keep(entry, fingerprint(entry.author))
                    self._restate(entry.subject)

    def expire(self, before: float) -> None:
        """Cases go with their posts. Decisions stay, and apply again if the author is flagged again."""
        self._expired_before = before
        with self._book.transaction():
            self._remove_cases("created < ?", before)
            Campaigns(self._book).expire(before)
            self._sql("DELETE FROM retractions WHERE created < ?", before)
            self._sql("DELETE FROM announced WHERE period < ?", _period(before))
            if self._removed:  # the index keeps the words of deleted text until it is merged
                self._sql("INSERT INTO words (words) VALUES ('optimize')")
                self._removed = False

    def _retract(self, retraction: Alert) -> None:
        self._sql(
            """INSERT INTO retractions VALUES (?, ?, ?)
            ON CONFLICT DO UPDATE SET revision = max(revision, excluded.revision), created = excluded.created""",
            *(retraction.retracts, retraction.revision, retraction.created_at.timestamp()),
        )

    def _file(self, alert: Alert, subject: Subject) -> None:
        own_id, created = case_id(subject), alert.created_at.timestamp()
        author_print = fingerprint(subject.author)
        has_entries = self._sql("SELECT 1 FROM entries WHERE fingerprint = ? LIMIT 1", author_print)
        if created <= self._expired_before or (has_entries and created <= (self._book.erased_at(subject) or 0)):
            return
        known = self._sql("SELECT created, revision, held FROM cases WHERE id = ?", own_id)
        if known and known[0][:2] >= (created, alert.revision):
            return
        held = known[0][2] if known and known[0][0] == created else self._over_cap(alert.group, created)
        if known:
            self._remove_cases("id = ?", own_id)
        if not alert.evidence:  # the revision that an erasure leaves
            return
        # No RETURNING while filing: it opens a savepoint, at which the word index writes out a segment.
        self._sql(
            "INSERT INTO cases VALUES (NULL, ?, ?, ?, ?, ?, ?, 'open', NULL, ?, ?, ?, ?, ?)",
            *(own_id, subject.platform or "", subject.author, author_print, alert.handle, alert.group),
            *(alert.risk, created, held, alert.id, alert.revision),
        )
        self._sql("INSERT INTO bodies VALUES (last_insert_rowid(), ?)", encode(alert))
        text = "\n".join(filter(None, [alert.author, alert.handle, *(post.text for post in alert.evidence)]))
        self._sql("INSERT INTO words (rowid, text) VALUES (last_insert_rowid(), ?)", text)
        if has_entries:
            self._restate(subject)

    def _over_cap(self, group: str | None, created: float) -> bool:
        """Goes by the alerts' own times, so that a rebuild holds back as many."""
        key = group, _period(created)
        self._sql("INSERT INTO announced VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET cases = cases + 1", *key)
        return self._sql("SELECT cases FROM announced WHERE grp = ? AND period = ?", *key)[0][0] > self.flood_cap

    def _keep(self, entry: Entry, author_print: str) -> None:
        self._sql(
            "INSERT OR IGNORE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(entry.id, entry.batch, entry.at.timestamp(), entry.action, entry.platform or "", author_print),
            *(entry.undoes, encode(entry)),
        )

    def _restate(self, subject: Subject) -> None:
        standing = self._book.standing(subject)
        if not standing.entries:
            return
        owner = fingerprint(subject.author), subject.platform or ""
        for number, group in self._sql("SELECT number, grp FROM cases WHERE fingerprint = ? AND platform = ?", *owner):
            decision = standing.decisions.get(group)
            update = "UPDATE cases SET status = ?, decision = ? WHERE number = ?"
            self._sql(update, standing.status(group), decision and decision.id, number)
        own_entries = "SELECT id FROM entries WHERE fingerprint = ? AND platform = ?"
        self._sql(f"DELETE FROM listed WHERE entry IN ({own_entries})", *owner)
        for listing in filter(None, [standing.allowed, standing.watched]):
            self._sql("INSERT INTO listed VALUES (?, ?)", listing.action, listing.id)

    def _erase(self, erasure: Entry) -> None:
        theirs, values = "fingerprint = ? AND ? IN ('', platform)", (erasure.author, erasure.platform or "")
        self._remove_cases(f"{theirs} AND created <= ?", *values, erasure.at.timestamp())
        self._sql(
            f"DELETE FROM entries WHERE {theirs} AND action != 'erase' AND at <= ?", *values, erasure.at.timestamp()
        )
        self._sql("DELETE FROM listed WHERE entry NOT IN (SELECT id FROM entries)")

    def _remove_cases(self, where: str, *values: object) -> None:
        for (number,) in self._sql(f"DELETE FROM cases WHERE {where} RETURNING number", *values):
            self._sql("DELETE FROM bodies WHERE number = ?", number)
            self._sql("DELETE FROM words WHERE rowid = ?", number)
            self._removed = True


def _period(time: float) -> int:
    return int(time // (FLOOD_MINUTES * 60))
