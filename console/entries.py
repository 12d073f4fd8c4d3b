"""The audit trail's entries. Every decision, note and list is worked out from them."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal, NamedTuple

import msgspec

from ..stream.alerts import stable_id
from ..stream.controls import Ruling

ENTRY_FORMAT = 1
Action = Literal["confirm", "dismiss", "note", "allow", "unallow", "watch", "unwatch", "undo", "erase"]
Status = Literal["open", "confirmed", "dismissed", "allowed"]

# Only these dismissals say that the posts are ordinary, so only they become training examples.
ORDINARY_REASONS = ("Ordinary person", "News or official account", "Satire or quotation")
REASONS: dict[Action, tuple[str, ...]] = {
    "confirm": ("Style and content match", "Acts with others", "Outside evidence"),
    "dismiss": (*ORDINARY_REASONS, "Wrong group", "Not enough evidence"),
}


class ConsoleError(Exception):
    """The console cannot do what was asked. The message names the cause and the fix."""


class Subject(NamedTuple):
    """An author, and with a group, one of their cases."""

    platform: str | None
    author: str
    group: str | None = None


class Entry(msgspec.Struct, kw_only=True, frozen=True):
    format: int = ENTRY_FORMAT
    id: str
    batch: str  # shared by the entries of one bulk action, which are undone together
    at: datetime
    analyst: str
    action: Action
    platform: str | None  # in an erasure, none means every platform
    author: str  # in an erasure, the fingerprint
    group: str | None = None
    reason: str = ""
    note: str = ""
    undoes: str | None = None

    @property
    def subject(self) -> Subject:
        return Subject(self.platform, self.author, self.group)


class _Versioned(msgspec.Struct):
    format: int


def decode_entry(stored: bytes) -> Entry:
    if (found := msgspec.json.decode(stored, type=_Versioned).format) != ENTRY_FORMAT:
        raise ConsoleError(f"A decision has format {found}, and this version reads {ENTRY_FORMAT}. Upgrade trollwatch.")
    return msgspec.json.decode(stored, type=Entry)


def fingerprint(author: str) -> str:
    """Recognises an erased author without naming them."""
    return stable_id("erased", author)


class Standing:
    """What one author's entries, oldest first, add up to."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = list(entries)
        self.undone = {entry.undoes for entry in self.entries if entry.undoes}
        self.in_force = [entry for entry in self.entries if entry.id not in self.undone]
        self.decisions = {entry.group: entry for entry in self.in_force if entry.action in REASONS}
        self.allowed, self.watched = self._listing("allow", "unallow"), self._listing("watch", "unwatch")

    @property
    def ruling(self) -> Ruling:
        dismissed = sorted(group for group, entry in self.decisions.items() if group and entry.action == "dismiss")
        return Ruling(tuple(dismissed), bool(self.allowed), bool(self.watched))

    def status(self, group: str) -> Status:
        if self.allowed:
            return "allowed"
        if decision := self.decisions.get(group):
            return "confirmed" if decision.action == "confirm" else "dismissed"
        return "open"

    def _listing(self, adding: Action, removing: Action) -> Entry | None:
        last = next((entry for entry in reversed(self.in_force) if entry.action in (adding, removing)), None)
        return last if last and last.action == adding else None
