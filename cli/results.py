"""What goes to standard output: a table on a terminal, JSON Lines otherwise."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import orjson
from rich import box
from rich.console import Console
from rich.table import Table

from .messages import printable

Row = Mapping[str, Any]
_ROWS_AT_ONCE = 2_000


def write_rows(rows: Iterable[Row], columns: Sequence[str] | None = None) -> None:
    """Writes whole rows as JSON Lines, or their `columns` as a table."""
    rows = iter(rows)
    while chunk := list(islice(rows, _ROWS_AT_ONCE)):
        if sys.stdout.isatty():
            _write_table(chunk, columns or list(chunk[0]))
        else:
            sys.stdout.buffer.write(b"\n".join(map(orjson.dumps, chunk)) + b"\n")
    sys.stdout.flush()


def _write_table(rows: list[Row], columns: Sequence[str]) -> None:
    table = Table(*columns, box=box.SIMPLE_HEAD)
    for row in rows:
        table.add_row(*(_cell(row.get(column)) for column in columns))
    Console(markup=False, highlight=False, emoji=False).print(table)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.3f}"
    return "" if value is None else printable(str(value))
