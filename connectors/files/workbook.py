"""Excel workbooks."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from itertools import count, islice
from typing import Any, BinaryIO

import openpyxl
from openpyxl.utils.escape import unescape

from .content import damage_explained
from .layouts import Rows, listed
from .problems import FileError
from .reading import Reading
from .table import HEADER_SEARCH_ROWS, Header, Table, find_header

MAX_UNPACKED_BYTES = 2 << 30
_MAX_ROWS = 1_048_576  # Excel's own limit
_ROWS_AT_ONCE = 4_096

# Its warnings are about styles and extensions that would be lost on saving.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def read_workbook(file: BinaryIO, reading: Reading) -> Iterator[Rows]:
    reading.problems.unit = "row"
    with damage_explained():
        _check_size(file)
        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    with closing(book):
        sheet, header = _choose_sheet({sheet.title: sheet for sheet in book.worksheets}, reading)
        table = Table(header, reading)
        rows = islice(_rows(sheet, width=len(header.names)), header.row + 1, None)
        for place in count(header.row + 2, _ROWS_AT_ONCE):
            if not (some := list(islice(rows, _ROWS_AT_ONCE))):
                return
            if place > _MAX_ROWS:
                raise FileError(f"it has more than Excel's {_MAX_ROWS:,} rows. Save it as CSV.")
            yield table.rows(range(place, place + len(some)), some)


def _check_size(file: BinaryIO) -> None:
    with zipfile.ZipFile(file) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
    if unpacked > MAX_UNPACKED_BYTES:
        raise FileError(f"it unpacks to over {MAX_UNPACKED_BYTES >> 30} GB. Save it as CSV.")


def _choose_sheet(sheets: dict[str, Any], reading: Reading) -> tuple[Any, Header]:
    wanted = reading.options.sheet
    titles = [title for title in sheets if wanted is None or title.casefold() == wanted.casefold()]
    if not titles:
        raise FileError(f"there is no sheet {wanted!r} among {listed(list(sheets))}. Name one with --sheet.")
    headers = {title: find_header(islice(_rows(sheets[title]), HEADER_SEARCH_ROWS), reading) for title in titles}
    best = max(titles, key=lambda title: (headers[title].has_text, headers[title].known))
    if others := [title for title in titles if title != best and headers[title].has_text]:
        reading.problems.note(f"reading the sheet {best!r}, not {listed(others)}. --sheet chooses another.")
    return sheets[best], headers[best]


def _rows(sheet: Any, width: int | None = None) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut the table short
    with damage_explained():
        for row in sheet.iter_rows(max_col=width, values_only=True):
            yield list(map(_as_text, row))


def _as_text(cell: object) -> str:
    match cell:
        case None:
            return ""
        case str() if "_x" in cell:
            # Excel writes a carriage return as _x000D_, and some programs an emoji as two such halves.
            return unescape(cell).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        case datetime():
            return str(cell).removesuffix(" 00:00:00")
        case _:
            return str(cell)
