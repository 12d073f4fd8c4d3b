"""One partition's share of the campaign stage, and its stored form."""

import msgspec
import numpy as np

from ..alerts import Alert
from ..columns import Columns
from ..tracked import TrackedDict
from .alerting import emptied
from .campaign import Campaign
from .linking import Linker
from .marks import MARK
from .matching import DUE, SETTLED, WAITING
from .recent import OpenShelf, Recent, Shelf, decode_posts, encode_posts
from .tape import Stretch, Tape

ROUND_SECONDS = 2


class Progress(msgspec.Struct):
    """In rounds of log time. No time that a post claims has any part in it."""

    shelves: int = 0
    closed: int = 0  # when the last shelf was closed
    sent: int = 0  # the last message's number
    heard: dict[int, int] = {}  # the same, from each partition
    reached: dict[int, int] = {}  # how far each partition has sent its marks
    settled: int = 0  # marks of earlier rounds have been matched
    unhurried: int = 0  # and so have all but this many of the latest, whatever their round
    erased: dict[int, int] = {}  # when each author was, since their marks may still match on other partitions


class StoredCampaigns(msgspec.Struct):
    progress: Progress
    posts: bytes
    arrivals: list[float]
    recent: dict[int, Shelf | None]
    members: dict[int, tuple[int, bool] | None]
    marks: Stretch
    matches: Stretch
    campaigns: dict[str, Campaign | None]
    news: list[str]


class CampaignState:
    def __init__(self) -> None:
        self.progress = Progress()
        # For this partition's authors:
        self.shelf = OpenShelf()
        self.recent = Recent()
        # The day when each was last asked for, and if they are still unnamed.
        self.members: TrackedDict[int, tuple[int, bool]] = TrackedDict()
        # For its share of the keys:
        self.marks = Tape(MARK)
        # On the first partition only:
        self.linker = Linker()

    def standing(self, due_before: int) -> np.ndarray:
        """Of each mark."""
        stamps = self.marks.stamps
        standing = np.where(stamps < due_before, np.uint8(DUE), np.uint8(WAITING))
        standing[stamps < self.progress.settled] = SETTLED
        standing[: max(len(stamps) - self.progress.unhurried, 0)] = SETTLED
        return standing

    def is_waiting(self) -> bool:
        """Whether there is work that only the passing of log time will bring on."""
        return bool(self.shelf.posts or self.linker.news or self.standing(0).any())

    def expire(self, first_day: int) -> list[Alert]:
        """Returns what replaces the alerts that expire."""
        for key in [key for key, (day, _) in self.members.items() if day < first_day - 1]:
            self.members.put(key, None)
        return [emptied(campaign) for campaign in self.linker.expire(first_day) if campaign.revision]

    def stored(self, whole: bool) -> StoredCampaigns:
        linker = self.linker
        stored = StoredCampaigns(
            *(self.progress, encode_posts(self.shelf.posts), self.shelf.arrivals),
            *(self.recent.entries(whole), self.members.entries(whole)),
            *(self.marks.stretch(whole), linker.matches.stretch(whole)),
            *(linker.campaigns.entries(whole), list(linker.news)),
        )
        self._forget_changes()
        return stored

    def restore(self, stored: StoredCampaigns) -> None:
        self.progress, self.shelf = stored.progress, OpenShelf()
        if posts := decode_posts(stored.posts):
            self.shelf.fill(Columns.of(posts), np.array(stored.arrivals), 0, len(posts))
        self.recent.lay(dict(sorted(stored.recent.items())))
        self.members.lay(stored.members)
        self.marks.restore(stored.marks)
        self.linker.matches.restore(stored.matches)
        self.linker.campaigns.lay(stored.campaigns)
        self.linker.news = dict.fromkeys(stored.news)
        self.linker.reindex()
        self._forget_changes()

    def _forget_changes(self) -> None:
        for each in self.recent, self.members, self.linker.campaigns:
            each.changed.clear()
