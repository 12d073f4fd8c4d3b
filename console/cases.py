"""A case is one author's resemblance to one group, however many alerts have said so."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..stream.alerts import Alert, Evidence, stable_id
from .entries import Entry, Status, Subject


def case_id(subject: Subject) -> str:
    return stable_id("case", *subject)


class Case(NamedTuple):
    id: str
    platform: str | None
    author: str
    group: str
    status: Status
    alert: Alert  # the newest, in its last revision
    retracted: bool  # subscribers have been told so
    decision: Entry | None

    @property
    def subject(self) -> Subject:
        return Subject(self.platform, self.author, self.group)

    @property
    def name(self) -> str:
        return self.alert.handle or self.author

    @property
    def evidence(self) -> list[Evidence]:
        return self.alert.evidence


@dataclass(frozen=True)
class Selection:
    """Which cases, in which order. What is left out does not filter."""

    statuses: tuple[Status, ...] = ()
    group: str | None = None
    platform: str | None = None
    author: str | None = None
    min_risk: float | None = None
    since: float | None = None  # Unix time
    held: bool | None = None  # by the flood cap
    search: str = ""  # the starts of words in the posts, the id or the handle
    order: Literal["risk", "newest"] = "risk"


class Flood(NamedTuple):
    """The open cases of one group that the cap kept off the live feed."""

    group: str
    held: int
    first: float
    last: float
