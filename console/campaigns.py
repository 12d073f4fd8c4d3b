"""The campaigns in the casebook, each at its last revision."""

from ..stream.alerts import Alert, decode_alert, encode
from .casebook import Casebook
from .entries import Subject, fingerprint


class Campaigns:
    def __init__(self, book: Casebook) -> None:
        self._book, self._sql = book, book.sql

    def file(self, alert: Alert) -> None:
        """A merged or emptied campaign stays, without members, so that an earlier revision cannot bring it back."""
        if self._sql("SELECT 1 FROM campaigns WHERE id = ? AND revision >= ?", alert.id, alert.revision):
            return
        row = alert.id, alert.revision, alert.created_at.timestamp(), len(alert.accounts()), encode(alert)
        self._sql("REPLACE INTO campaigns VALUES (?, ?, ?, ?, ?)", *row)
        self._sql("DELETE FROM members WHERE campaign = ?", alert.id)
        for platform, author, _ in alert.accounts():
            self._sql("INSERT INTO members VALUES (?, ?, ?)", alert.id, fingerprint(author), platform or "")

    def expire(self, before: float) -> None:
        for (own_id,) in self._sql("DELETE FROM campaigns WHERE created < ? RETURNING id", before):
            self._sql("DELETE FROM members WHERE campaign = ?", own_id)

    def get(self, own_id: str) -> Alert | None:
        return next(iter(self._alerts("id = ?", own_id)), None)

    def largest(self, limit: int, offset: int) -> list[Alert]:
        return self._alerts("1 ORDER BY size DESC, created DESC LIMIT ? OFFSET ?", limit, offset)

    def of(self, subject: Subject) -> list[Alert]:
        theirs = "id IN (SELECT campaign FROM members WHERE fingerprint = ? AND platform = ?)"
        return self._alerts(theirs, fingerprint(subject.author), subject.platform or "")

    def flagged(self, alerts: list[Alert]) -> set[tuple[str | None, str]]:
        """The platform and id of their members who have an open or confirmed case."""
        query = """SELECT nullif(platform, ''), author FROM members CROSS JOIN cases USING (fingerprint, platform)
            WHERE campaign = ? AND +status IN ('open', 'confirmed')"""  # the plus keeps SQLite off that index
        return {member for alert in alerts for member in self._sql(query, alert.id)}

    def _alerts(self, where: str, *values: object) -> list[Alert]:
        rows = self._sql(f"SELECT alert FROM campaigns WHERE size > 0 AND {where}", *values)
        return [self._without_erased(decode_alert(alert)) for (alert,) in rows]

    def _without_erased(self, alert: Alert) -> Alert:
        """An erasure hides an author at once, even while no worker is there to revise the alert."""
        activity = alert.activity
        assert activity
        query = """SELECT fingerprint, members.platform FROM members JOIN entries USING (fingerprint)
            WHERE campaign = ? AND action = 'erase' AND entries.platform IN ('', members.platform) AND at >= ?"""
        if erased := set(self._sql(query, alert.id, alert.created_at.timestamp())):
            for at, (platform, author, _) in enumerate(alert.accounts()):
                if (fingerprint(author), platform or "") in erased:
                    alert.members[at], activity.handles[at] = "", "(erased)"
            kept = [at for at, member in enumerate(activity.posted_by) if alert.members[member]]
            alert.evidence = [alert.evidence[at] for at in kept]
            activity.posted_by = [activity.posted_by[at] for at in kept]
        return alert
