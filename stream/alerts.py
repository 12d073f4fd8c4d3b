"""The records of the alerts topic."""

from datetime import UTC, datetime
from hashlib import sha256
from typing import Literal, NamedTuple

import msgspec
import orjson
from msgspec.structs import replace

ALERT_SCHEMA = 1


class Evidence(msgspec.Struct):
    """A post, whole. Once its platform deletes it, `text` is null and the rest stays."""

    id: str
    text: str | None
    sha256: str
    url: str | None
    created_at: datetime | None
    captured_at: datetime
    score: float  # from -100 (unlike the group) to +100
    spans: list[tuple[int, int]]  # start and end, in code points of `text`


class Link(msgspec.Struct):
    """Two accounts of a campaign, by their places in `members`."""

    one: int
    other: int
    matches: int
    weight: float  # a rare match counts 1, and a common one less


class Activity(msgspec.Struct):
    """What a campaign's members did together."""

    platforms: list[str | None]  # of each member
    handles: list[str | None]
    unlisted: int  # further accounts, which are not named yet or do not fit in the record
    matches: dict[str, int]  # by kind: text, link or repost
    links: list[Link]  # the heaviest first
    step_seconds: int
    timeline: list[tuple[datetime, int]]  # the start of a step, and its matches
    posted_by: list[int]  # for each post of `evidence`, a place in `members`


class Member(NamedTuple):
    platform: str | None
    author: str
    handle: str | None

    @property
    def name(self) -> str:
        return self.handle or self.author


class Alert(msgspec.Struct, kw_only=True):
    """May arrive more than once. A higher `revision` replaces what came under the same `id`."""

    id: str
    revision: int = 1
    schema: int = ALERT_SCHEMA
    kind: Literal["author", "campaign", "retraction"] = "author"
    platform: str | None = None
    author: str | None = None
    handle: str | None = None
    group: str | None = None
    risk: float | None = None
    posts: int | None = None
    model: str | None = None
    calibrated: bool = False
    created_at: datetime
    members: list[str] = []
    retracts: str | None = None
    evidence: list[Evidence] = []
    activity: Activity | None = None

    def accounts(self) -> list[Member]:
        """Of a campaign."""
        return list(map(Member, self.activity.platforms, self.members, self.activity.handles)) if self.activity else []

    def revised(self, **changes: object) -> "Alert":
        return replace(self, revision=self.revision + 1, **changes)

    def emptied(self) -> "Alert":
        """Compaction puts this in the alert's place, which takes its text off the topic."""
        return self.revised(handle=None, evidence=[])

    def retraction(self, time: float) -> "Alert":
        own_id = stable_id("retraction", self.id)
        return replace(self, id=own_id, kind="retraction", retracts=self.id, created_at=moment(time), evidence=[])


def stable_id(*parts: str | None) -> str:
    return sha256(orjson.dumps(parts)).hexdigest()[:24]


def moment(time: float) -> datetime:
    return datetime.fromtimestamp(time, UTC)


def encode(record: msgspec.Struct) -> bytes:
    return orjson.dumps(msgspec.to_builtins(record))


decode_alert = msgspec.json.Decoder(Alert).decode
