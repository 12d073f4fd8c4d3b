"""A campaign as an alert."""

import heapq
import math
from collections.abc import Iterator

from ..alerts import Activity, Alert, Evidence, Link, Member, moment
from .campaign import Campaign
from .linking import Linker
from .matching import FULL_WEIGHT

# These keep an alert within one Kafka record.
_LISTED_LINKS, _LISTED_CHARACTERS, _CHARACTERS_PER_MEMBER = 2_000, 500_000, 20


def due_alerts(linker: Linker, now: float) -> Iterator[Alert]:
    """The next revision of each campaign with news, and the retraction of each that has ended."""
    for campaign in (linker.campaigns[each] for each in linker.news):
        if campaign.revision or sum(map(bool, campaign.members.values())) > 1:
            campaign.revision, campaign.announced = campaign.revision + 1, campaign.matches
            linker.campaigns.put(campaign.id, campaign)
            yield alert_on(campaign)
    for campaign in linker.ended:
        if campaign.revision:
            yield from (alert := emptied(campaign), alert.retraction(now))
    linker.news, linker.ended = {}, []


def emptied(campaign: Campaign) -> Alert:
    """Compaction puts this in the alert's place, which takes its names and text off the topic."""
    return Alert(id=campaign.id, revision=campaign.revision + 1, kind="campaign", created_at=moment(campaign.founded))


def alert_on(campaign: Campaign, *, whole: bool = False) -> Alert:
    listed = _listed(campaign, math.inf if whole else _LISTED_CHARACTERS)
    place = {key: at for at, key in enumerate(listed)}
    links = [
        Link(place[one], place[other], matches, weight / FULL_WEIGHT)
        for (one, other), (matches, weight) in campaign.links.items()
        if one in place and other in place
    ]
    quotes = [quote for quote in campaign.quotes.values() if quote.author in place]
    platforms = [account.platform for account in listed.values()]
    return Alert(
        id=campaign.id,
        revision=campaign.revision,
        kind="campaign",
        platform=platforms[0] if len(set(platforms)) == 1 else None,
        created_at=moment(campaign.founded),
        members=[account.author for account in listed.values()],
        evidence=[
            Evidence(quote.id, quote.text, quote.sha256, quote.url, moment(quote.time), moment(quote.captured), 0, [])
            for quote in quotes
        ],
        activity=Activity(
            platforms=platforms,
            handles=[account.handle for account in listed.values()],
            unlisted=len(campaign.members) - len(listed),
            matches=campaign.kinds,
            links=heapq.nlargest(len(links) if whole else _LISTED_LINKS, links, key=lambda link: link.weight),
            step_seconds=campaign.step,
            timeline=[(moment(time), count) for time, count in sorted(campaign.timeline.items())],
            posted_by=[place[quote.author] for quote in quotes],
        ),
    )


def _listed(campaign: Campaign, room: float) -> dict[int, Member]:
    listed = {}
    for key, account in campaign.members.items():
        if account:
            room -= _CHARACTERS_PER_MEMBER + len(f"{account.platform}{account.author}{account.handle}")
            if room >= 0:
                listed[key] = account
    return listed
