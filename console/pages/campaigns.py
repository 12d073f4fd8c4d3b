"""Accounts that act together."""

import time
from contextlib import suppress

from aiohttp import web

from ...connectors.broker.cluster import BrokerError
from ...stream.alerts import Member
from ...stream.campaigns.graphml import graphml
from ...stream.controls import Ask
from ...stream.reports import AuthorReport
from .. import pictures
from ..campaigns import Campaigns
from ..cases import Case, Selection
from ..site import PAGE_SIZE, Context, Tab, Visit, case_section, download, page, route

_ASKING_SECONDS = 2  # the monitor is asked about one member at a time


@page("/campaigns", "campaigns.html", Tab(25, "Campaigns", "c"))
def campaigns(visit: Visit) -> Context:
    found = Campaigns(visit.book).largest(PAGE_SIZE + 1, visit.offset)
    flagged = Campaigns(visit.book).flagged(found)
    return {"campaigns": found[:PAGE_SIZE], "more": len(found) > PAGE_SIZE, "flagged": flagged}


@page("/campaigns/{campaign}", "campaign.html")
def campaign(visit: Visit) -> Context:
    alert = visit.campaign(visit["campaign"])
    activity = alert.activity
    assert activity
    accounts, ranked = alert.accounts(), pictures.strengths(activity).most_common()[visit.offset :][:PAGE_SIZE]
    reports = _reports(visit, [accounts[at] for at, _ in ranked])
    return {
        "alert": alert,
        "accounts": accounts,
        "rows": [(accounts[at], matches, _cases(visit, accounts[at])) for at, matches in ranked],
        "reports": reports,
        "flagged": Campaigns(visit.book).flagged([alert]),
        "network": pictures.network(activity),
        "bars": pictures.timeline(activity),
        "size": (pictures.WIDTH, pictures.HEIGHT),
    }


@route("/campaigns/{campaign}/graphml")
def network_file(visit: Visit) -> web.StreamResponse:
    alert = visit.campaign(visit["campaign"])
    return download(iter([graphml([alert])]), "campaign.graphml", "application/graphml+xml")


@case_section("campaign_section.html")
def in_campaigns(visit: Visit, case: Case) -> Context:
    return {"campaigns": Campaigns(visit.book).of(case.subject)}


def _cases(visit: Visit, member: Member) -> list[Case]:
    selection = Selection(platform=member.platform or "", author=member.author)
    return list(visit.book.cases(selection)) if member.author else []


def _reports(visit: Visit, members: list[Member]) -> dict[Member, AuthorReport]:
    reports, deadline = {}, time.monotonic() + _ASKING_SECONDS
    with suppress(BrokerError):  # the cases still say who was flagged
        for member in members:
            if member.author and time.monotonic() < deadline:
                for report in visit.console.desk.backend.ask(Ask(member.author, member.platform or "")):
                    reports[member] = report
    return reports
