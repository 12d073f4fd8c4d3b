"""A command's rows: a table on a terminal, JSON Lines otherwise, or a CSV file."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import orjson
from rich import box
from rich.console import Console
from rich.table import Column, Table

from .messages import note, printable
from .outputs import OUTPUT, refuse_to_overwrite_inputs
from .settings import gathered, option

Row = Mapping[str, Any]
TERMINAL_ROWS = 100
_ROWS_AT_ONCE, _CELL_CHARACTERS = 2_000, 200


def write_rows(rows: Iterable[Row], columns: Sequence[str] | None = None) -> None:
    """Writes whole rows as JSON Lines, or the first rows' `columns` as a table."""
    rows = iter(rows)
    if sys.stdout.isatty():
        _write_table(rows, columns)
        return
    while chunk := list(islice(rows, _ROWS_AT_ONCE)):
        sys.stdout.buffer.write(b"\n".join(map(orjson.dumps, chunk)) + b"\n")
    sys.stdout.flush()


@dataclass
class Results:
    csv: Path | None

    def __post_init__(self) -> None:
        refuse_to_overwrite_inputs("csv")

    @property
    def for_people(self) -> bool:
        return bool(self.csv) or sys.stdout.isatty()

    def write(self, rows: Iterable[Row], columns: Sequence[str] | None = None) -> None:
        if self.csv:
            _write_csv(self.csv, iter(rows), columns)
        else:
            write_rows(rows, columns)


results_option = gathered(
    "results", Results, option("--csv", type=OUTPUT, help="Save the whole table in this file, for a spreadsheet.")
)


def _write_csv(path: Path, rows: Iterator[Row], columns: Sequence[str] | None) -> None:
    from ..console.handoff.spreadsheet import csv_header, csv_line

    first, count = list(islice(rows, 1)), 0  # an unreadable input fails here, before an earlier result is lost
    columns = columns or [name for row in first for name in row]
    with path.open("wb") as file:
        file.write(csv_header(columns))
        for row in chain(first, rows):
            file.write(csv_line([_plain(row.get(column)) for column in columns]))
            count += 1
    note(f"Rows saved in {path}: {count:,}.")


def _write_table(rows: Iterator[Row], columns: Sequence[str] | None) -> None:
    """Any more rows would only push the first, which matter most, off the screen."""
    if not (shown := list(islice(rows, TERMINAL_ROWS))):
        return
    total, columns = len(shown) + sum(1 for _ in rows), columns or list(shown[0])
    filled = [column for column in columns if any(row.get(column) is not None for row in shown)]
    # Folded, as an id that is cut short cannot be copied.
    table = Table(*(Column(column, overflow="fold") for column in filled), box=box.SIMPLE_HEAD)
    for row in shown:
        table.add_row(*(_cell(row.get(column)) for column in filled))
    Console(markup=False, highlight=False, emoji=False).print(table)
    if total > len(shown):
        note(f"These are the first {len(shown)} of {total:,} rows. For all, add --csv FILE, or > FILE for JSON Lines.")


def _plain(value: object) -> object:
    match value:
        case float():
            return round(value, 3)
        case list():
            return ", ".join(value)
        case _:
            return value


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    text = "" if value is None else printable(str(_plain(value)))
    return text if len(text) <= _CELL_CHARACTERS else text[:_CELL_CHARACTERS] + "…"
