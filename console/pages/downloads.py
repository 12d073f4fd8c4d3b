"""The queue, one case or the decisions as a file."""

from aiohttp import web

from ..casebook import Casebook
from ..cases import Selection
from ..entries import ConsoleError
from ..handoff.extract import Extract
from ..handoff.report import html_report
from ..handoff.spreadsheet import csv_rows
from ..handoff.stix import stix_bundle
from ..labelled import labelled_lines
from ..site import Visit, download, route
from .queue import selection_in

_TITLE = "Accounts that resemble known groups"
_REPORT_CASES = 500  # the riskiest; a longer page is of no use to a reader
_FORMATS = {
    "html": (html_report, "text/html", _REPORT_CASES),
    "csv": (csv_rows, "text/csv", None),
    "json": (stix_bundle, "application/json", None),
}


@route("/export.{ending:html|csv|json}")
def export(visit: Visit) -> web.Response:
    write, content_type, limit = _FORMATS[visit["ending"]]
    book = _whole_book(visit)
    if visit["case"]:
        case = visit.case(visit["case"])
        selection = Selection(group=case.group, platform=case.platform or "", author=case.author)
    else:
        selection = selection_in(visit)
    return download(write(Extract(book, selection, _TITLE, limit)), f"cases.{visit['ending']}", content_type)


@route("/labelled.jsonl")
def labelled(visit: Visit) -> web.Response:
    return download(labelled_lines(_whole_book(visit)), "labelled.jsonl", "application/jsonl")


def _whole_book(visit: Visit) -> Casebook:
    """A file would not say that it lacks cases, and might quote a post whose deletion is yet to be read."""
    if visit.console.readiness():
        raise ConsoleError("The cases are still loading. Download the file once they have.")
    return visit.book
