"""Decisions as labelled posts, for `trollwatch train`."""

from collections.abc import Iterator

import orjson

from ..models.model import ORDINARY
from .casebook import Casebook
from .cases import Case, Selection
from .entries import ORDINARY_REASONS


def labelled_lines(book: Casebook) -> Iterator[bytes]:
    """JSON Lines. An author has one label, so a confirmed case outranks their others."""
    labelled: set[tuple[str | None, str]] = set()
    for selection in Selection(("confirmed",)), Selection(("dismissed", "allowed")):
        for case in book.cases(selection):
            if (label := _label(case)) and (case.platform, case.author) not in labelled:
                labelled.add((case.platform, case.author))
                row = {"platform": case.platform, "author": case.author, "label": label, "source": "console"}
                for post in case.evidence:
                    if post.text:
                        yield orjson.dumps({"id": post.id, "text": post.text} | row) + b"\n"


def _label(case: Case) -> str | None:
    if case.status == "confirmed":
        return case.group
    return ORDINARY if case.decision and case.decision.reason in ORDINARY_REASONS else None
