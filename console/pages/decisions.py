"""What the forms do, and the record of it."""

import re
from typing import cast

from yarl import URL

from ...connectors.post import MAX_NAME_CHARACTERS
from ...stream.controls import Ask
from ..entries import Action, ConsoleError, Subject
from ..markup import address
from ..site import PAGE_SIZE, Context, Tab, Visit, action, page
from .queue import filters_in, selection_in

_ON_CASES, _ON_AUTHORS = ("confirm", "dismiss", "note"), ("allow", "unallow", "watch", "unwatch")


@action("/decide")
def decide(visit: Visit) -> str:
    """The button's value is the action, and after a colon the reason."""
    verb, _, reason = visit["decision"].partition(":")
    if verb not in _ON_CASES + _ON_AUTHORS:
        raise ConsoleError("Choose what to do, and a reason for it.")
    subjects = [visit.case(each).subject for each in dict.fromkeys(visit.values.getall("case", []))]
    if verb in _ON_AUTHORS:
        subjects = list(dict.fromkeys(Subject(*each[:2]) for each in subjects)) or _authors_in(visit)
    batch = visit.console.desk.decide(visit.analyst, cast(Action, verb), subjects, reason, visit["note"].strip())
    if visit["advance"] and reason:
        following = next(visit.book.cases(selection_in(visit), 1), None)
        path = f"/cases/{following.id}" if following and following.status == "open" else "/cases"
        return address(path, **filters_in(visit), done=batch)
    return str(_back(visit).update_query(done=batch))


@action("/undo")
def undo(visit: Visit) -> str:
    visit.console.desk.undo(visit.analyst, visit["batch"])
    return str(_back(visit))


@page("/audit", "audit.html", Tab(90, "Audit", "a"))
def audit(visit: Visit) -> Context:
    entries = visit.book.trail(PAGE_SIZE + 1, visit.offset)
    undoable = {batch: len(visit.book.undoable(batch)) for batch in {entry.batch for entry in entries}}
    return {"entries": entries[:PAGE_SIZE], "more": len(entries) > PAGE_SIZE, "undoable": undoable}


def _authors_in(visit: Visit) -> list[Subject]:
    """A form would alter some characters of an id, so the pages give it in the address. Only a typed one is a field."""
    if "author" in visit.request.query:
        return [Subject(visit["platform"] or None, visit["author"])]
    platform, author = visit["platform"].strip(), visit["author"].strip()
    if not author or max(len(author), len(platform)) > MAX_NAME_CHARACTERS:
        raise ConsoleError("Tick a case, or give the author's id as their posts carry it.")
    # A listing under the wrong platform would silently do nothing.
    known = [] if platform else visit.console.desk.backend.ask(Ask(author))
    return [Subject(report.platform, author) for report in known] or [Subject(platform or None, author)]


def _back(visit: Visit) -> URL:
    """Only ever a page of this console."""
    return URL(visit["back"] if re.fullmatch(r"/(?![/\\])[!-~]*", visit["back"]) else "/cases")
