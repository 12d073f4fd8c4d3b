"""The allowlist, the watchlist, and the accounts that mostly repost flagged ones."""

from ..cases import Selection
from ..entries import Subject
from ..reposts import MIN_REPOSTS
from ..site import PAGE_SIZE, Context, Tab, Visit, page


@page("/amplifiers", "amplifiers.html", Tab(30, "Amplifiers", "r"))
def amplifiers(visit: Visit) -> Context:
    book = visit.book
    found = visit.console.tap.traffic.reposts.amplifiers(book.flagged())
    allowed = {(entry.platform, entry.author) for entry in book.listed("allow")}
    found = [each for each in found if each[:2] not in allowed and not book.erased_at(Subject(*each[:2]))]
    return {"amplifiers": found[visit.offset :][:PAGE_SIZE], "total": len(found), "min_reposts": MIN_REPOSTS}


@page("/watchlist", "list.html", Tab(40, "Watchlist", "l"))
def watchlist(visit: Visit) -> Context:
    return _listed(visit, "watch")


@page("/allowlist", "list.html", Tab(50, "Allowlist", "o"))
def allowlist(visit: Visit) -> Context:
    return _listed(visit, "allow")


def _listed(visit: Visit, name: str) -> Context:
    entries = visit.book.listed(name, PAGE_SIZE + 1, visit.offset)
    rows = [
        (entry, list(visit.book.cases(Selection(platform=entry.platform or "", author=entry.author))))
        for entry in entries[:PAGE_SIZE]
    ]
    return {"name": name, "rows": rows, "more": len(entries) > PAGE_SIZE}
