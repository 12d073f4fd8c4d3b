"""The portrait, as it is written to JSON."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol

from ..terms.phrases import Kind
from ..tone.model import ToneSummary

SCHEMA = 1
Period = Literal["hour", "day", "week", "month"]


class Message(Protocol):
    """What a portrait needs of a post."""

    id: str
    author: str
    text: str
    platform: str | None
    handle: str | None
    created_at: datetime | None

    @property
    def is_borrowed(self) -> bool: ...


@dataclass
class Quote:
    id: str
    author: str
    created_at: datetime | None
    language: str
    text: str


@dataclass
class KeyTerm:
    """A synonym set. `texts` counts distinct texts, so a thousand copies of one count once."""

    term: str
    kind: Kind
    entity: str | None
    synonyms: dict[str, list[str]]  # by language
    texts: int
    lift: float  # times commoner than in ordinary text
    keyness: float
    associated: list[str]
    broader: str | None
    narrower: list[str]


@dataclass
class Target:
    term: str
    mentions: int
    tone: ToneSummary  # of the clauses that mention it
    example: Quote


@dataclass
class Topic:
    terms: list[str]
    texts: int
    tone: ToneSummary
    example: Quote


@dataclass
class Trend:
    """A term that rose from the period before. `q` is the p-value adjusted for false discoveries."""

    term: str
    period: datetime
    texts: int
    texts_before: int
    ratio: float
    q: float
    shares: list[float]  # of the texts of each period in the timeline


@dataclass
class Timeline:
    period: Period
    starts: list[datetime]
    texts: list[int]
    balance: list[float]
    rising: list[list[str]]


@dataclass
class Spread:
    """Who first used a phrase or a whole passage, and who took it up."""

    phrase: str
    kind: Literal["phrase", "passage"]
    new: bool  # or else it was probably in use before the first post
    first: Quote
    adopters: int
    first_adopters: list[str]
    translations: list[Quote]  # the first use in each other language


@dataclass
class Source:
    author: str
    adopters: int  # other authors who took up something new of theirs
    phrases: int
    examples: list[str]


@dataclass
class Portrait:
    schema: int
    subject: str
    posts: int
    texts: int
    authors: int
    languages: dict[str, int]
    signatures: list[str]  # stock endings, left out of everything else
    against: str
    tone: ToneSummary
    terms: list[KeyTerm]
    targets: list[Target]
    topics: list[Topic]
    timeline: Timeline | None
    trends: list[Trend]
    spreads: list[Spread]
    sources: list[Source]
