"""A workbook's cells as text. `workbook` runs this as a program of its own, and the two exchange pickles.

Calamine holds a whole sheet and aborts when memory runs out, and a file of 5 kB can make it ask for gigabytes.
"""

import io
import pickle
import resource
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum

_CELLS_AT_ONCE = 1 << 15
_EXACT_BELOW = 1e15  # a longer number has lost digits, and must go on looking like a float


def main(max_bytes: int, top_rows: int) -> None:
    """Takes the file and gives its titles. Takes some and gives their tops. Takes one and gives its rows."""
    with suppress(ValueError):  # the limit is lower already, or the system has none
        resource.setrlimit(resource.RLIMIT_AS, (max_bytes, max_bytes))
    book = CalamineWorkbook.from_filelike(io.BytesIO(pickle.load(sys.stdin.buffer)))
    sheet = lru_cache(1)(lambda title: book.get_sheet_by_name(title, load_merged_cells=False))
    _give([each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet])
    _give({title: list(islice(_rows(sheet(title)), top_rows)) for title in pickle.load(sys.stdin.buffer)})
    chosen = sheet(pickle.load(sys.stdin.buffer))
    rows = _rows(chosen)
    while some := list(islice(rows, _CELLS_AT_ONCE // max(chosen.width, 1) + 1)):
        _give(some)
    _give([])


def _give(answer: object) -> None:
    pickle.dump(answer, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    return ([cell if type(cell) is str else _as_text(cell) for cell in row] for row in sheet.iter_rows())


def _as_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < _EXACT_BELOW:
        return str(int(cell))
    return str(cell)


if __name__ == "__main__":
    try:
        main(*map(int, sys.argv[1:]))
    except MemoryError:
        sys.exit(1)
    except BaseException as error:  # a panic in Rust is no Exception
        _give(ValueError(str(error)))
