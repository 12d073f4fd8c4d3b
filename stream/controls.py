"""Control records. They travel in the posts log, so that a replay repeats them at the same point."""

from typing import Annotated

import msgspec

from ..connectors.post import Name
from .alerts import Alert

MAX_ALERTS_PER_DAY, MAX_RETENTION_DAYS = 10_000, 3_650


class Settings(msgspec.Struct, frozen=True):
    """Everything outside the posts that a verdict depends on."""

    model: str
    alerts_per_day: Annotated[int, msgspec.Meta(ge=1, le=MAX_ALERTS_PER_DAY)] = 50
    retention_days: Annotated[int, msgspec.Meta(ge=1, le=MAX_RETENTION_DAYS)] = 30
    campaigns: bool = False


class Configure(msgspec.Struct, tag="configure"):
    settings: Settings


class Tick(msgspec.Struct, tag="tick"):
    """Moves log time on where no posts arrive, so that old state still expires."""


class Ask(msgspec.Struct, tag="ask"):
    """Asks for an author's reports. Without a platform, for those of every platform that has the id."""

    author: Name
    platform: Name | None = None
    request: Name = ""


class Ruling(msgspec.Struct, frozen=True):
    """What analysts have decided about one author. It never expires, and outlasts a new model."""

    dismissed: Annotated[tuple[Name, ...], msgspec.Meta(max_length=200)] = ()  # groups
    allowed: bool = False  # never alert
    watched: bool = False  # keep posts at any risk

    def silences(self, group: str | None) -> bool:
        return self.allowed or group in self.dismissed

    def upheld(self, revisions: list[Alert], time: float) -> list[Alert]:
        """A retraction covers revisions up to its own, so a silenced alert's new revision needs a new one."""
        return [*revisions, *(alert.retraction(time) for alert in revisions if self.silences(alert.group))]


class Rule(msgspec.Struct, tag="rule"):
    """Replaces an author's ruling."""

    author: Name
    platform: Name | None
    ruling: Ruling


class Erase(msgspec.Struct, tag="erase"):
    """Without a platform, erases the id on every platform."""

    author: Name
    platform: Name | None = None


Control = Configure | Tick | Ask | Rule | Erase
decode_control = msgspec.json.Decoder(Control).decode
