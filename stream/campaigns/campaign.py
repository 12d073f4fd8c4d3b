"""What is kept of one campaign."""

from collections import Counter
from typing import Annotated

import msgspec
import numpy as np

from ..alerts import Member
from .marks import KINDS, Rows

Time = Annotated[int, msgspec.Meta(ge=0, lt=2**32)]
QUOTES = 5
_FIRST_STEP_SECONDS, _MAX_STEPS = 300, 200


class Quote(msgspec.Struct, array_like=True, gc=False):
    """A post that made a match."""

    author: int
    id: str
    text: str | None
    sha256: str
    url: str | None
    time: Time
    captured: Time


class Campaign(msgspec.Struct):
    id: str
    founded: float  # log time
    revision: int = 0  # of its last alert
    announced: int = 0  # the matches that its last alert counted
    members: dict[int, Member | None] = {}  # by author key, and None until their partition has named them
    links: dict[tuple[int, int], tuple[int, int]] = {}  # matches and weight
    kinds: dict[str, int] = {}
    step: int = _FIRST_STEP_SECONDS
    timeline: dict[int, int] = {}  # matches, by the start of their step
    quotes: dict[int, Quote] = {}  # by post key

    @property
    def matches(self) -> int:
        return sum(self.kinds.values())

    def count(self, matches: Rows) -> None:
        kinds = {
            kind: count for kind, count in zip(KINDS, np.bincount(matches["kind"]).tolist(), strict=False) if count
        }
        self._add(kinds, Counter((matches["time"] // self.step * self.step).tolist()))

    def quote(self, post: int, quote: Quote) -> bool:
        is_new = len(self.quotes) < QUOTES and all(quote.sha256 != other.sha256 for other in self.quotes.values())
        if is_new:
            self.quotes[post] = quote
        return is_new

    def absorb(self, other: "Campaign") -> None:
        self.members |= other.members
        self.links |= other.links
        self.step = max(self.step, other.step)
        self._add(other.kinds, other.timeline)
        for post, quote in other.quotes.items():
            self.quote(post, quote)

    def remove(self, author: int) -> None:
        """Those who were linked to nobody else go too."""
        self.links = {pair: link for pair, link in self.links.items() if author not in pair}
        linked = {key for pair in self.links for key in pair}
        self.members = {key: account for key, account in self.members.items() if key in linked}
        self.quotes = {post: quote for post, quote in self.quotes.items() if quote.author in linked}

    def _add(self, kinds: dict[str, int], timeline: dict[int, int]) -> None:
        self.kinds = dict(Counter(self.kinds) + Counter(kinds))
        counts = [*self.timeline.items(), *timeline.items()]
        while len({time // self.step for time, _ in counts}) > _MAX_STEPS:
            self.step *= 2
        self.timeline = {}
        for time, count in counts:
            start = time - time % self.step
            self.timeline[start] = self.timeline.get(start, 0) + count
