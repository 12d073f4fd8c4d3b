"""Removes an author from the monitor, the cases and the audit trail."""

from uuid import uuid4

from ..stream.controls import Erase, Rule, Ruling
from .backend import Backend
from .desk import new_entry
from .entries import Subject, fingerprint


def erase(backend: Backend, analyst: str, author: str, platform: str | None) -> int:
    """Takes a backend that has read nothing yet. Safe to repeat. Returns how many entries were removed."""
    theirs = [
        entry
        for entries in backend.entries()
        for entry in entries
        if entry.author == author and platform in (None, entry.platform) and entry.action != "erase"
    ]
    # This hides the author in every console, now and on each rebuild, even while no worker runs.
    backend.record([new_entry(uuid4().hex, analyst, "erase", Subject(platform, fingerprint(author)))])
    backend.control(Erase(author, platform))
    # A ruling left behind would go on silencing or watching them, with nothing in the console to show it.
    for each in {entry.platform for entry in theirs}:
        backend.control(Rule(author, each, Ruling()))
    backend.forget(theirs)
    return len(theirs)
