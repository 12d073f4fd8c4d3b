"""Where decisions are made: each goes to the audit trail first, and then to the monitor as a ruling."""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from uuid import uuid4

from ..stream.budget import DAY
from ..stream.controls import Rule, Settings
from .backend import Backend
from .casebook import Casebook
from .entries import REASONS, Action, ConsoleError, Entry, Subject
from .intake import DEFAULT_FLOOD_CAP, Intake

MAX_NOTE_CHARACTERS = 4_000
DEFAULT_RETENTION_DAYS = Settings(model="").retention_days


class Desk:
    def __init__(
        self, backend: Backend, retention_days: int = DEFAULT_RETENTION_DAYS, flood_cap: int = DEFAULT_FLOOD_CAP
    ) -> None:
        self.backend, self.book, self.retention_days = backend, Casebook(), retention_days
        self.intake = Intake(self.book, flood_cap)
        self.intake.expire(self._horizon())
        self._deciding = threading.RLock()
        self._owed: set[Subject] = set()  # rulings that the monitor has not been given

    @property
    def owes_rulings(self) -> bool:
        with self._deciding:
            return bool(self._owed)

    def close(self) -> None:
        self.book.close()

    def catching_up(self) -> Iterator[None]:
        """Yields after each chunk, so that the caller may stop. Entries come first, for they hold the erasures."""
        for entries in self.backend.entries():
            yield self.intake.add_entries(entries)
        for alerts in self.backend.alerts():
            yield self.intake.add_alerts(alerts)

    def catch_up(self) -> None:
        for _ in self.catching_up():
            pass

    def tidy(self) -> None:
        """Expires cases, and repeats the rulings that a crash or an outage may have lost."""
        self.intake.expire(self._horizon())
        with self._deciding:
            latest = [entry for last in self.book.trail(1) for entry in self.book.batch(last.batch)]
            self._owed |= self.book.unsettled() | _authors(entry for entry in latest if entry.action != "erase")
            self._send_rulings()
        self.backend.tidy(time.time())

    def decide(self, analyst: str, action: Action, subjects: list[Subject], reason: str = "", note: str = "") -> str:
        """Returns the batch that `undo` takes."""
        if not subjects:
            raise ConsoleError("No case is selected. Tick at least one.")
        if reason not in REASONS.get(action, ("",)):
            raise ConsoleError("A decision needs its reason. Choose one from the list.")
        if len(note) > MAX_NOTE_CHARACTERS or (action == "note" and not note):
            raise ConsoleError(f"Write a note of 1 to {MAX_NOTE_CHARACTERS:,} characters.")
        with self._deciding:
            batch = uuid4().hex
            self._commit([new_entry(batch, analyst, action, each, reason=reason, note=note) for each in subjects])
        return batch

    def undo(self, analyst: str, batch: str) -> None:
        with self._deciding:
            if not (entries := self.book.undoable(batch)):
                raise ConsoleError("That is already undone. Reload the page to see how things stand.")
            own = uuid4().hex
            self._commit([new_entry(own, analyst, "undo", e.subject, reason=e.action, undoes=e.id) for e in entries])

    def _commit(self, entries: list[Entry]) -> None:
        self.backend.record(entries)
        self.intake.add_entries(entries)
        self._owed |= _authors(entry for entry in entries if entry.action != "note")
        self._send_rulings()

    def _send_rulings(self) -> None:
        for subject in list(self._owed):
            self.backend.control(Rule(subject.author, subject.platform, self.book.standing(subject).ruling))
            self._owed.remove(subject)

    def _horizon(self) -> float:
        return time.time() - self.retention_days * DAY


def new_entry(
    batch: str,
    analyst: str,
    action: Action,
    subject: Subject,
    *,
    reason: str = "",
    note: str = "",
    undoes: str | None = None,
) -> Entry:
    who = {"analyst": analyst, **subject._asdict()}
    now = datetime.now(UTC)
    return Entry(id=uuid4().hex, batch=batch, at=now, action=action, reason=reason, note=note, undoes=undoes, **who)


@contextmanager
def read_cases(backend: Backend, retention_days: int = DEFAULT_RETENTION_DAYS) -> Iterator[Casebook]:
    """The cases as they stand now, for a command that only reads."""
    with closing(Desk(backend, retention_days)) as desk:
        desk.catch_up()
        yield desk.book


def _authors(entries: Iterable[Entry]) -> set[Subject]:
    return {Subject(entry.platform, entry.author) for entry in entries}
