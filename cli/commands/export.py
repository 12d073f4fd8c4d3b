import os
import sys
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import get_args

import click

from ...console.casebook import Casebook
from ...console.cases import Selection
from ...console.desk import read_cases
from ...console.entries import Status
from ...console.handoff.extract import Extract
from ...console.handoff.report import html_report
from ...console.handoff.spreadsheet import csv_rows
from ...console.handoff.stix import stix_bundle
from .. import settings
from ..backend_options import opened_backend, retention_option, usual_retention_days
from ..messages import note, printable_lines
from ..outputs import OUTPUT
from ..place_options import Place, place_options

_WRITERS: dict[str, Callable[[Extract], Iterator[bytes]]] = {"html": html_report, "csv": csv_rows, "stix": stix_bundle}
_ENDINGS = {".html": "html", ".htm": "html", ".csv": "csv", ".json": "stix", ".stix": "stix"}


def _selection(
    status: tuple[Status, ...],
    group: str | None,
    platform: str | None,
    author: str | None,
    min_risk: float | None,
    since: datetime | None,
) -> Selection:
    return Selection(status, group, platform, author, min_risk, since and since.replace(tzinfo=UTC).timestamp())


_selection_options = settings.gathered(
    "selection",
    _selection,
    settings.option(
        "--status",
        type=click.Choice(get_args(Status)),
        multiple=True,
        default=("open", "confirmed"),
        help="May repeat.",
    ),
    settings.option("--group", help="Only cases that resemble this group."),
    settings.option("--platform", help="Only this platform's."),
    settings.option("--author", metavar="ID", help="Only this author's."),
    settings.option("--min-risk", type=click.FloatRange(0, 1), help="Only from this risk up."),
    settings.option("--since", type=click.DateTime(), metavar="DATE", help="Only alerts from then on, in UTC."),
)


@settings.command
@settings.option("--out", type=OUTPUT, help="[default: standard output]")
@settings.option("--format", "form", type=click.Choice(list(_WRITERS)), help="[default: by --out's ending, or html]")
@_selection_options
@settings.option("--limit", type=click.IntRange(min=1), help="Only this many of the riskiest.")
@settings.option("--title", default="Accounts that resemble known groups", help="Of the report.")
@settings.option("--notes", is_flag=True, help="Include the analysts' notes and names.")
@retention_option
@place_options
def command(
    out: Path | None,
    form: str | None,
    selection: Selection,
    limit: int | None,
    title: str,
    notes: bool,
    retention_days: int | None,
    place: Place,
) -> None:
    """Write cases, with their evidence and decisions, as an HTML report, CSV or STIX 2.1."""
    if not (out or form) and sys.stdout.isatty():
        raise click.UsageError("Name the file, as in --out report.html, cases.csv or stix.json.")
    if not (form := form or (_ENDINGS.get(out.suffix.lower()) if out else "html")):
        raise click.UsageError("End --out in .html, .csv or .json (for STIX), or give --format.")
    if not title.strip():
        raise click.UsageError("A report needs a --title.")
    with opened_backend(place) as backend, read_cases(backend, retention_days or usual_retention_days(place)) as book:
        extract = Extract(book, selection, title, limit, notes)
        _write(_WRITERS[form](extract), out)
        note(f"Cases exported: {extract.size:,} of the {book.count(Selection()):,} that are kept.")
        if not extract.size and book.statuses():
            note(_contents(book))


def _contents(book: Casebook) -> str:
    """What the filters could have matched."""
    groups, platforms = book.groups_and_platforms()
    kinds = {"Statuses": book.statuses(), "Groups": groups, "Platforms": platforms}
    return " ".join(f"{kind}: {', '.join(names)}." for kind, names in kinds.items() if names)


def _write(parts: Iterator[bytes], out: Path | None) -> None:
    if out:
        # Readable by its owner alone, as the state folder is.
        with open(out, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.writelines(parts)
    elif sys.stdout.isatty():
        sys.stdout.writelines(printable_lines(part.decode()) for part in parts)
    else:
        sys.stdout.buffer.writelines(parts)
