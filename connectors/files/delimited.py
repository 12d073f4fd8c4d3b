"""CSV and TSV."""

import csv
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from .content import CHUNK_BYTES
from .layouts import Rows
from .problems import FileError
from .reading import Reading
from .table import HEADER_SEARCH_ROWS, Header, Table, find_header
from .text import NOT_UTF8, count_lines

# A table of one column fits them all, and a tab is the least likely to be part of its texts.
_SEPARATORS = "\t,;|"
_MAX_HEADER_CHARACTERS = 100_000
# Each row that fails has the lines that it swallowed read again, which could take quadratic time.
_MAX_REREAD_CHARACTERS = 20_000_000
_UNDECODED = re.compile("[\udc80-\udcff]")


def read_delimited(blocks: Iterator[bytes], reading: Reading) -> Iterator[Rows]:
    return _Delimited(reading).read(blocks)


class _Delimited:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._dialect: dict[str, Any] = {}
        self._lines: list[str] = []  # not yet parsed
        self._place = 1  # of the first of them
        self._has_undecoded = False

    def read(self, blocks: Iterator[bytes]) -> Iterator[Rows]:
        table = Table(self._read_header(blocks), self._reading)
        for block in chain([b""], blocks):
            self._add(block)
            yield from (table.rows(*self._decoded(*parsed)) for parsed in self._parse(more_to_come=True))
        yield from (table.rows(*self._decoded(*parsed)) for parsed in self._parse(more_to_come=False))

    def _add(self, block: bytes) -> None:
        if block.isspace() and not self._lines:
            self._place += count_lines(block)
            return
        lines = block.splitlines(keepends=True)
        try:
            self._lines += list(map(bytes.decode, lines))
        except UnicodeDecodeError:
            self._has_undecoded = True
            self._lines += [line.decode(errors="surrogateescape") for line in lines]

    def _read_header(self, blocks: Iterator[bytes]) -> Header:
        """The separator is the one that makes a header out of one of the top lines."""
        while True:
            self._add(block := next(blocks, b""))
            top = [line[:_MAX_HEADER_CHARACTERS] for line in self._lines[:HEADER_SEARCH_ROWS]]
            headers = {mark: find_header((_cells(line, mark) for line in top), self._reading) for mark in _SEPARATORS}
            separator, header = max(headers.items(), key=lambda item: (item[1].likelihood, len(item[1].names)))
            if header.has_text or len(top) == HEADER_SEARCH_ROWS or not block:
                break
        if not header.has_text and "\0" in "".join(top):
            raise FileError("it is not CSV, TSV, xlsx, JSON or JSON Lines. Save it as one of those.")
        if _UNDECODED.search(top[header.row] if header.has_text else "".join(top)):
            raise FileError(NOT_UTF8)
        spaced = f"{separator} " in top[header.row]
        self._dialect = {"delimiter": separator, "skipinitialspace": spaced, "strict": True}
        self._drop(header.row + 1)
        return header

    def _parse(self, more_to_come: bool) -> Iterator[tuple[list[int], list[list[str]]]]:
        """Parses the waiting lines, but for a last row whose closing quote may be in the next block."""
        lines, done, reread = self._lines, 0, 0
        places: list[int] = []
        rows: list[list[str]] = []
        while done < len(lines):
            start, first_place = done, self._place
            reader = csv.reader(map(lines.__getitem__, range(start, len(lines))), **self._dialect)
            try:
                for row in reader:
                    places.append(first_place + done)
                    rows.append(row)
                    done = start + reader.line_num
            except csv.Error as error:
                unfinished = more_to_come and "end of data" in str(error)
                if unfinished and sum(map(len, lines[done:])) <= CHUNK_BYTES:
                    break
                reread += sum(map(len, lines[done + 1 : start + reader.line_num]))
                if reread > _MAX_REREAD_CHARACTERS:
                    cause = f"near line {first_place + done}, row after row leaves a quote open"
                    raise FileError(f"{cause}. Export it again, with quotes inside a text doubled.") from error
                # Going on from the very next line keeps a stray quote from swallowing the rows after it.
                line, place, done = lines[done], first_place + done, done + 1
                if self._dialect["delimiter"] == "\t":
                    # Plain TSV has no quoting, so the quote is part of the text.
                    places.append(place)
                    rows.append(line.rstrip("\r\n").split("\t"))
                else:
                    yield places, rows
                    places, rows = [], []
                    self._reading.problems.skip(place, f"a quote is out of place or a cell is too long ({error}).")
        self._drop(done)
        yield places, rows

    def _drop(self, lines: int) -> None:
        del self._lines[:lines]
        self._place += lines

    def _decoded(self, places: list[int], rows: list[list[str]]) -> tuple[list[int], list[list[str]]]:
        if self._has_undecoded:
            for place, row in zip(places, rows, strict=True):
                if _UNDECODED.search("".join(row)):
                    self._reading.problems.skip(place, NOT_UTF8)
                    row.clear()
        return places, rows


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
