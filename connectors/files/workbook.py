"""Excel workbooks."""

import pickle
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, BinaryIO, NamedTuple

from .content import damage_explained
from .layouts import Rows, listed
from .problems import FileError
from .reading import Reading
from .table import HEADER_SEARCH_ROWS, Header, Table, find_header

MAX_MEMORY_BYTES = 2 << 30
_TOO_LARGE = f"it needs over {MAX_MEMORY_BYTES >> 30} GB. Delete any stray cell far from the table, or save it as CSV."


class _Sheets(NamedTuple):
    """The pipes of the `sheets` program."""

    questions: IO[bytes]
    answers: IO[bytes]

    def ask(self, question: object) -> Any:
        with suppress(BrokenPipeError):  # the missing answer says why
            pickle.dump(question, self.questions)
            self.questions.flush()
        return self.answer()

    def answer(self) -> Any:
        try:
            answer = pickle.load(self.answers)
        except (EOFError, pickle.UnpicklingError) as error:
            raise FileError(_TOO_LARGE) from error
        if isinstance(answer, ValueError):
            with damage_explained():
                raise FileError(_TOO_LARGE) if "limit exceeded" in str(answer) else answer
        return answer


def read_workbook(file: BinaryIO, reading: Reading) -> Iterator[Rows]:
    reading.problems.unit = "row"
    file.seek(0)
    with _started() as sheets:
        title, header = _choose_sheet(sheets, sheets.ask(file.read()), reading)
        table, read, rows = Table(header, reading), 0, sheets.ask(title)
        while rows:
            above = max(header.row + 1 - read, 0)
            if below := rows[above:]:
                yield table.rows(range(read + above + 1, read + len(rows) + 1), below)
            read, rows = read + len(rows), sheets.answer()


@contextmanager
def _started() -> Iterator[_Sheets]:
    program, pipe = Path(__file__).with_name("sheets.py"), subprocess.PIPE
    command = [sys.executable, "-P", program, str(MAX_MEMORY_BYTES), str(HEADER_SEARCH_ROWS)]
    # In a session of its own, so that Ctrl-C stops only the reader.
    child = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, start_new_session=True)
    assert child.stdin and child.stdout
    try:
        yield _Sheets(child.stdin, child.stdout)
    finally:
        child.kill()
        child.communicate()


def _choose_sheet(sheets: _Sheets, all_titles: list[str], reading: Reading) -> tuple[str, Header]:
    wanted = reading.options.sheet
    titles = [title for title in all_titles if wanted is None or title.casefold() == wanted.casefold()]
    if not titles:
        raise FileError(f"there is no sheet {wanted!r} among {listed(all_titles)}. Name one with --sheet.")
    headers = {title: find_header(top, reading) for title, top in sheets.ask(titles).items()}
    best = max(titles, key=lambda title: (headers[title].has_text, headers[title].known))
    if others := [title for title in titles if title != best and headers[title].has_text]:
        reading.problems.note(f"reading the sheet {best!r}, not {listed(others)}. --sheet chooses another.")
    return best, headers[best]
