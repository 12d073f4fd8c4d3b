"""Control records. They travel in the posts log, so that a replay repeats them at the same point."""

import msgspec


class Settings(msgspec.Struct, frozen=True):
    """Everything outside the posts that a verdict depends on."""

    model: str
    alerts_per_day: int = 50
    retention_days: int = 30
    campaigns: bool = True


class Configure(msgspec.Struct, tag="configure"):
    settings: Settings


class Tick(msgspec.Struct, tag="tick"):
    """Moves log time on where no posts arrive, so that old state still expires."""


class Ask(msgspec.Struct, tag="ask"):
    """Asks for an author's reports. Without a platform, for those of every platform that has the id."""

    author: str
    platform: str | None = None
    request: str = ""


class Ruling(msgspec.Struct, frozen=True):
    """What analysts have decided about one author. It never expires, and outlasts a new model."""

    dismissed: tuple[str, ...] = ()  # groups
    allowed: bool = False  # never alert
    watched: bool = False  # keep posts at any risk

    def silences(self, group: str | None) -> bool:
        return self.allowed or group in self.dismissed


class Rule(msgspec.Struct, tag="rule"):
    """Replaces an author's ruling."""

    author: str
    platform: str | None
    ruling: Ruling


class Erase(msgspec.Struct, tag="erase"):
    """Without a platform, erases the id on every platform."""

    author: str
    platform: str | None = None


Control = Configure | Tick | Ask | Rule | Erase
decode_control = msgspec.json.Decoder(Control).decode
