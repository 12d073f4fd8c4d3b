"""Rows of cells under a header, as CSV files and workbooks both have them."""

from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

from .layouts import Match, Rows, match
from .names import name_key
from .problems import FileError, quoted
from .reading import Reading

HEADER_SEARCH_ROWS = 30


class Header(NamedTuple):
    row: int  # how many rows are above it
    names: list[str]
    match: Match

    @property
    def has_text(self) -> bool:
        return "text" in self.match.found

    @property
    def known(self) -> int:
        return len({at for columns in self.match.found.values() for at in columns})

    @property
    def filled(self) -> int:
        return sum(map(bool, self.names))

    @property
    def likelihood(self) -> tuple[int, bool, int]:
        """A title such as "Comment" is a known name too, but the real header has more of them."""
        return self.known, self.has_text, self.filled


def find_header(top_rows: Iterable[list[str]], reading: Reading) -> Header:
    """The likeliest header, which may lie under a title. Without `has_text` it serves only to word the error."""
    best, fullest = Header(0, [], match([], {})), 0
    for at, cells in enumerate(top_rows):
        row = Header(at, cells, match(cells, reading.options.columns))
        # One word such as "comment", under a row that is just as full, is a value rather than a name.
        is_data = row.known <= 1 and 1 < row.filled <= fullest
        if row.likelihood > best.likelihood and not is_data:
            best = row
        fullest = max(fullest, row.filled)
    return best


class Table:
    def __init__(self, header: Header, reading: Reading) -> None:
        reading.check_header(header.names, header.match)
        self._names, self._layout, self._problems = header.names, header.match.layout, reading.problems
        self._columns = {field: columns[0] for field, columns in header.match.found.items()}
        self._named_width = max(at for at, name in enumerate(header.names) if name.strip()) + 1
        keys = [name_key(name) for name in header.names]
        for at in self._columns.values():
            if keys.count(keys[at]) > 1:
                raise FileError(f"two columns are called {quoted(header.names[at])}. Rename or remove one.")

    def rows(self, places: Sequence[int], rows: list[list[str]]) -> Rows:
        regular = set(map(len, rows)) == {len(self._names)} and all(map(any, rows)) and self._names not in rows
        if not regular:
            kept = [(place, row) for place, row in zip(places, rows, strict=True) if self._holds_post(place, row)]
            places, rows = [place for place, _ in kept], [row for _, row in kept]
        columns = {field: list(map(itemgetter(at), rows)) for field, at in self._columns.items()}
        return Rows(places, dict(columns), self._layout)

    def _holds_post(self, place: int, row: list[str]) -> bool:
        # The header comes again wherever two exports were joined.
        if not "".join(row).strip() or row == self._names:
            return False
        if len(row) < self._named_width or "".join(row[len(self._names) :]).strip():
            self._problems.skip(
                place,
                f"its cells number {len(row)} and the header's {self._named_width}."
                " A text that holds the separator or a line break needs double quotes around it.",
            )
            return False
        return True
