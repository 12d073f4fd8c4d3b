"""The state of one partition's authors, and its stored form."""

import msgspec
import numpy as np

from .alerts import Alert
from .authors import ROW, AuthorTable
from .budget import DAY, Budget
from .campaigns.state import ROUND_SECONDS, CampaignState, StoredCampaigns
from .controls import Ruling, Settings
from .dossier import Dossier
from .tracked import TrackedDict

STATE_FORMAT = 1
# Only a whole checkpoint records expiry and lets go of erased text. This must divide a day.
WHOLE_EVERY = 6 * 3600
TICK_EVERY = 3600


class StateError(Exception):
    """Stored state cannot be used."""


def require_format(found: int, where: str) -> None:
    if found != STATE_FORMAT:
        raise StateError(
            f"{where} has state format {found}, and this version reads {STATE_FORMAT}. Upgrade trollwatch."
        )


class Header(msgspec.Struct):
    """The small parts of the state, stored whole in every checkpoint."""

    settings: Settings
    clock: float = 0.0  # log time: the latest record's timestamp
    platforms: list[str] = []
    budget: Budget = msgspec.field(default_factory=Budget)


class _Stored(msgspec.Struct):
    header: Header
    rows: memoryview
    sums: memoryview
    width: int
    dossiers: dict[int, Dossier | None]
    rulings: dict[int, Ruling | None]
    feeds: dict[str, tuple[int, int] | None]
    campaigns: StoredCampaigns | None = None


class State:
    def __init__(self, settings: Settings) -> None:
        self.header = Header(settings)
        self.authors = AuthorTable()
        self.dossiers: TrackedDict[int, Dossier] = TrackedDict()
        self.rulings: TrackedDict[int, Ruling] = TrackedDict()
        self.feeds: TrackedDict[str, tuple[int, int]] = TrackedDict()  # highest sequence number, and its day
        self.campaigns = CampaignState()
        self.needs_whole = True

    def wants_tick(self, now: float) -> bool:
        idle = now - self.header.clock
        return self.header.clock > 0 and (
            idle > TICK_EVERY or (idle > ROUND_SECONDS / 2 and self.campaigns.is_waiting())
        )

    @property
    def day(self) -> int:
        return int(self.header.clock // DAY)

    def advance(self, time: float) -> list[Alert]:
        """Moves log time on, and returns what replaces the alerts that expire.

        Old state expires at midnight, which falls at the same record in every replay.
        """
        before, self.header.clock = self.header.clock, max(self.header.clock, time)
        if self.header.clock // WHOLE_EVERY > before // WHOLE_EVERY:
            self.needs_whole = True
        return self._expire(self.day - self.header.settings.retention_days) if self.day > before // DAY else []

    def _expire(self, first_day: int) -> list[Alert]:
        self.authors = self.authors.active_since(first_day)
        emptied = self.campaigns.expire(first_day)
        for key, dossier in sorted(self.dossiers.items()):
            if expired := [alert.emptied() for alert in dossier.expire(first_day * DAY)]:
                emptied += self.rulings.get(key, Ruling()).upheld(expired, self.day * DAY)
            if dossier.is_empty():
                del self.dossiers[key]
        for feed in [feed for feed, (_, day) in self.feeds.items() if day < first_day]:
            del self.feeds[feed]
        return emptied

    def checkpoint(self, whole: bool) -> bytes:
        """Everything, or what changed since the last checkpoint."""
        table = self.authors
        rows, sums = table.take(np.arange(table.size) if whole else np.flatnonzero(table.changed[: table.size]))
        tracked = self.dossiers.entries(whole), self.rulings.entries(whole), self.feeds.entries(whole)
        stored = _Stored(
            self.header,
            rows.view(np.uint8).data,
            sums.ravel().view(np.uint8).data,
            sums.shape[1],
            *tracked,
            self.campaigns.stored(whole),
        )
        self._forget_changes()
        return msgspec.msgpack.encode(stored)

    def restore(self, checkpoint: bytes) -> None:
        """Lays a checkpoint over this state. A whole one belongs on a new state."""
        try:
            stored = msgspec.msgpack.decode(checkpoint, type=_Stored)
            rows = np.frombuffer(stored.rows, ROW)
            sums = np.frombuffer(stored.sums, np.float32).reshape(len(rows), stored.width)
        except ValueError as error:
            raise StateError(f"A stored checkpoint is damaged ({error}). Restore the state from a backup.") from error
        self.header = stored.header
        self.authors.put(rows, sums)
        self.dossiers.lay(stored.dossiers)
        self.rulings.lay(stored.rulings)
        self.feeds.lay(stored.feeds)
        if stored.campaigns:
            self.campaigns.restore(stored.campaigns)
        self._forget_changes()

    def _forget_changes(self) -> None:
        self.authors.changed[: self.authors.size] = False
        for each in self.dossiers, self.rulings, self.feeds:
            each.changed.clear()
        self.needs_whole = False
