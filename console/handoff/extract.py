"""The cases that are handed off."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime

from ..casebook import Casebook
from ..cases import Case, Selection
from ..entries import Entry

CAVEAT = (
    "trollwatch reports that an account's writing resembles a known group's. That is a lead for a person to judge. "
    "It does not show who runs the account or why, and ordinary people who write on the same subjects can resemble "
    "a group too."
)


@dataclass(frozen=True)
class Extract:
    book: Casebook
    selection: Selection
    title: str
    limit: int | None = None
    with_notes: bool = False  # and the analysts' names, which otherwise stay inside the team
    made: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def matching(self) -> int:
        return self.book.count(self.selection)

    @property
    def size(self) -> int:
        return min(self.matching, self.limit or self.matching)

    def cases(self) -> Iterator[Case]:
        """Read afresh each time, so that no format holds them all."""
        return self.book.cases(self.selection, self.limit or -1)

    def notes(self, case: Case) -> list[Entry]:
        entries = self.book.standing(case.subject).in_force if self.with_notes else []
        return [entry for entry in entries if entry.note and entry.group in (None, case.group)]


def timestamp(time: datetime | None) -> str | None:
    """RFC 3339 in UTC, which a time without a zone is taken to be in. None if it falls off the calendar there."""
    if time:
        with suppress(OverflowError):
            in_utc = time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time
            return in_utc.isoformat(timespec="milliseconds") + "Z"
    return None
