"""The ranked queue."""

import time
from typing import get_args

from ..cases import Selection
from ..entries import ConsoleError, Status
from ..site import PAGE_SIZE, Context, Tab, Visit, page

FILTERS = "status", "q", "group", "platform", "risk", "hours", "held", "order"


def selection_in(visit: Visit) -> Selection:
    status = visit["status"] or "open"
    hours = _number(visit, "hours")
    return Selection(
        statuses=tuple(each for each in get_args(Status) if each == status),
        group=visit["group"] or None,
        platform=visit["platform"] or None,
        min_risk=_number(visit, "risk"),
        since=hours and time.time() - hours * 3600,
        held=True if visit["held"] else None,
        search=visit["q"].strip(),
        order="newest" if visit["order"] == "newest" else "risk",
    )


def filters_in(visit: Visit) -> dict[str, str]:
    """They follow the analyst into a case, so that the next case is the next of this queue."""
    return {name: visit[name] for name in FILTERS if visit[name]}


@page("/cases", "queue.html", Tab(20, "Queue", "q"))
def queue(visit: Visit) -> Context:
    selection, (groups, platforms) = selection_in(visit), visit.book.groups_and_platforms()
    return {
        "cases": list(visit.book.cases(selection, PAGE_SIZE, visit.offset)),
        "total": visit.book.count(selection),
        "statuses": visit.book.statuses(),
        "groups": groups,
        "platforms": platforms,
        "filters": filters_in(visit),
    }


def _number(visit: Visit, name: str) -> float | None:
    try:
        return float(visit[name]) if visit[name] else None
    except ValueError:
        raise ConsoleError(f"The {name} filter must be a number.") from None
