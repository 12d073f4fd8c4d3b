"""What every command that takes a FILE shares: its options, and the progress and notes of reading it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from ..connectors.files import FileOptions, Report
from . import messages
from .settings import gathered, option

FILE = click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)


def _parse_columns(_context: click.Context, _parameter: click.Parameter, value: str | None) -> dict[str, str]:
    pairs = [pair.partition("=") for pair in value.split(",")] if value else []
    if not all(field.strip() and equals for field, equals, _ in pairs):
        raise click.BadParameter("write it as text=COLUMN,author=COLUMN")
    return {field.strip().lower(): column.strip() for field, _, column in pairs}


file_options = gathered(
    "file_options",
    FileOptions,
    option(
        "--columns",
        metavar="FIELD=COLUMN,…",
        callback=_parse_columns,
        help="The file's own column names, as in text=Body,author=Poster. With no name, the field is not read.",
    ),
    option("--ordinary", metavar="LABEL", default="ordinary", help="What a labelled file calls its controls."),
    option("--encoding", metavar="NAME", help="The encoding of a file that is not Unicode, such as cp1251."),
    option("--date-order", type=click.Choice(["dmy", "mdy"]), help="How to read a date such as 01/02/2024."),
    option("--sheet", metavar="NAME", help="The sheet of a workbook to read."),
)


class _TerminalReport(Report):
    def __init__(self, draw: Callable[[str, float | None], None]) -> None:
        self._draw = draw

    def progress(self, file: str, done: float | None) -> None:
        self._draw(f"Reading {file}", done)

    def note(self, message: str) -> None:
        messages.note(message)


@contextmanager
def reading() -> Iterator[Report]:
    with messages.progress() as draw:
        yield _TerminalReport(draw)
