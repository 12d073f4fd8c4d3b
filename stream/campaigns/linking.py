"""Links two accounts once their matches weigh enough. A campaign is the accounts that links connect."""

from collections import defaultdict
from functools import cached_property

import numpy as np

from ..alerts import stable_id
from ..budget import DAY
from ..tracked import TrackedDict
from .campaign import QUOTES, Campaign
from .marks import Rows
from .matching import FULL_WEIGHT, MATCH
from .recent import Found, Wanted
from .tape import Tape, take

LINK_MATCHES = 3  # of full weight
MAX_MATCHES, MAX_LINKS = 1_000_000, 200_000
_NEWS = 1.25  # growth in matches that is worth a revision


class Linker:
    def __init__(self) -> None:
        self.matches = Tape(MATCH)
        self.campaigns: TrackedDict[str, Campaign] = TrackedDict()
        self.news: dict[str, None] = {}  # the campaigns that are due an alert, in order
        self.ended: list[Campaign] = []  # merged or emptied, and due a retraction
        self.refused = 0

    @cached_property
    def campaign_of(self) -> dict[int, Campaign]:
        return {key: campaign for campaign in self.campaigns.values() for key in campaign.members}

    def reindex(self) -> None:
        self.__dict__.pop("campaign_of", None)

    def add(self, matches: Rows, now: float, max_links: float = MAX_LINKS) -> dict[int, Wanted]:
        """Returns what to ask of each partition."""
        tape, first_new = self.matches, len(self.matches)
        tape.append(matches, stamp=int(now // DAY))
        old = np.arange(len(tape)) < first_new
        places = tape.sharing(~old, old, at_least=LINK_MATCHES)
        rows, wanted = take(tape.rows, places), defaultdict[int, Wanted](Wanted)
        room = max_links - sum(len(campaign.links) for campaign in self.campaigns.values())
        for time, own in _heavy_pairs(rows):
            pair = tuple(sorted(rows["authors"][own[0]].tolist()))
            campaign, new = self.campaign_of.get(pair[0]), own[places[own] >= first_new]
            if campaign and pair in campaign.links:
                own = new
            elif room > 0:
                # Old matches alone may weigh enough, and would bring back the id of a campaign that has ended.
                linked_at = max([time, *rows["time"][new[:1]].tolist()])
                campaign, room = self._join(pair, linked_at, now), room - 1
            else:
                self.refused += 1
                continue
            self._count(campaign, pair, take(rows, own), wanted)
        tape.drop(len(tape) - MAX_MATCHES)
        return wanted

    def learn(self, found: Found) -> None:
        for author, member in found.members.items():
            if (campaign := self.campaign_of.get(author)) and not campaign.members[author]:
                campaign.members[author] = member
                self._changed(campaign)
        for post, quote in found.quotes.items():
            if (campaign := self.campaign_of.get(quote.author)) and campaign.quote(post, quote):
                self._changed(campaign)

    def unquote(self, author: int, post: int) -> None:
        if (campaign := self.campaign_of.get(author)) and (quote := campaign.quotes.get(post)) and quote.text:
            quote.text = None
            self._changed(campaign)

    def erase(self, author: int) -> None:
        self.matches.keep((self.matches.rows["authors"] != author).all(axis=1))
        if campaign := self.campaign_of.get(author):
            campaign.remove(author)
            (self._changed if campaign.members else self._end)(campaign)
            self.reindex()

    def expire(self, first_day: int) -> list[Campaign]:
        """A campaign goes whole, so that no name or text outlasts retention. If it goes on, it is founded anew."""
        self.matches.expire(first_day)
        expired = [each for _, each in sorted(self.campaigns.items()) if each.founded < first_day * DAY]
        for campaign in expired:
            self.campaigns.put(campaign.id, None)
            self.news.pop(campaign.id, None)
        self.reindex()
        return expired

    def _join(self, pair: tuple[int, ...], time: int, now: float) -> Campaign:
        """When two campaigns meet, the older keeps its id."""
        met = {campaign.id: campaign for key in pair if (campaign := self.campaign_of.get(key))}
        campaign, *others = sorted(met.values(), key=_age) or [Campaign(stable_id("campaign", str((*pair, time))), now)]
        for other in others:
            campaign.absorb(other)
            self.campaign_of |= dict.fromkeys(other.members, campaign)
            self._end(other)
        for key in pair:
            campaign.members.setdefault(key, None)
            self.campaign_of[key] = campaign
        if others:
            self._changed(campaign)
        return campaign

    def _count(self, campaign: Campaign, pair: tuple, matches: Rows, wanted: dict[int, Wanted]) -> None:
        count, weight = campaign.links.get(pair, (0, 0))
        campaign.links[pair] = count + len(matches), weight + int(matches["weight"].sum())
        campaign.count(matches)
        self.campaigns.put(campaign.id, campaign)
        if campaign.matches >= _NEWS * campaign.announced:
            self._changed(campaign)
        for match in matches[-QUOTES:]:
            authors, homes = match["authors"].tolist(), match["homes"].tolist()
            for author, home in zip(authors, homes, strict=True):
                if not campaign.members.get(author):
                    wanted[home].authors.add(author)
            if len(campaign.quotes) < QUOTES:
                wanted[homes[1]].posts.add(int(match["post"]))

    def _changed(self, campaign: Campaign) -> None:
        self.campaigns.put(campaign.id, campaign)
        self.news[campaign.id] = None

    def _end(self, campaign: Campaign) -> None:
        self.campaigns.put(campaign.id, None)
        self.news.pop(campaign.id, None)
        self.ended.append(campaign)


def _age(campaign: Campaign) -> tuple[float, int, str]:
    return campaign.founded, min(campaign.timeline), campaign.id


def _heavy_pairs(rows: Rows) -> list[tuple[int, np.ndarray]]:
    """For each pair whose matches weigh enough, earliest first: when they first did, and where they are."""
    order = np.argsort(rows["key"])
    _, starts, counts = np.unique(rows["key"][order], return_index=True, return_counts=True)
    heavy = np.add.reduceat(rows["weight"][order].astype(np.int64), starts) >= LINK_MATCHES * FULL_WEIGHT
    pairs = []
    for start, count in zip(starts[heavy].tolist(), counts[heavy].tolist(), strict=True):
        own = order[start : start + count]
        own = own[np.lexsort((own, rows["time"][own]))]
        enough = np.searchsorted(rows["weight"][own].cumsum(dtype=np.int64), LINK_MATCHES * FULL_WEIGHT)
        pairs.append((int(rows["time"][own[enough]]), own))
    return sorted(pairs, key=lambda pair: pair[0])
