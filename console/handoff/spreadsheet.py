"""CSV with one row for each post in evidence, in which no cell can become a formula."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from ...models.markup import visible
from ..cases import Case
from ..markup import web_link
from .extract import Extract, timestamp

COLUMNS = (
    *("case", "platform", "author", "handle", "resembles", "risk", "posts", "model", "calibrated", "alert"),
    *("alerted_at", "status", "reason", "decided_at", "analyst", "notes"),
    *("post", "posted_at", "captured_at", "score", "url", "sha256", "text"),
)
_CELL_UNITS = 32_767  # Excel's limit, in UTF-16 code units
# A spreadsheet that expects another separator starts new cells inside our quotes, so those places count too.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[^\S\t\r\n]*+"*+[=+\-@＝＋－＠])|^(?=[\t\r\n])""")
_MANGLED_NUMBER = re.compile(r"0\d+|\d{16,}")  # a spreadsheet drops leading zeros, and digits after the 15th


def csv_rows(extract: Extract) -> Iterator[bytes]:
    yield csv_header(COLUMNS)
    for case in extract.cases():
        about = _about(case, extract)
        for post in case.evidence:
            times = timestamp(post.created_at), timestamp(post.captured_at)
            yield csv_line((*about, post.id, *times, post.score, web_link(post.url), post.sha256, post.text))


def inert(text: str) -> str:
    text = f"'{text}" if _MANGLED_NUMBER.fullmatch(text) else _FORMULA_START.sub("'", visible(text))
    units = text.encode("utf-16-le", errors="replace")
    return text if len(units) <= 2 * _CELL_UNITS else units[: 2 * _CELL_UNITS - 2].decode("utf-16-le", "ignore") + "…"


def _about(case: Case, extract: Extract) -> tuple[object, ...]:
    alert, decision = case.alert, case.decision
    return (
        *(case.id, case.platform, case.author, alert.handle, case.group, round(alert.risk or 0, 4), alert.posts),
        *(alert.model, str(alert.calibrated).lower(), alert.id, timestamp(alert.created_at), case.status),
        *((decision.reason, timestamp(decision.at)) if decision else (None, None)),
        decision.analyst if decision and extract.with_notes else None,
        "\n".join(f"{entry.analyst}: {entry.note}" for entry in extract.notes(case)),
    )


def csv_header(names: Sequence[str]) -> bytes:
    return "\ufeff".encode() + csv_line(names)  # without the mark, Excel does not take it for UTF-8


def csv_line(cells: Sequence[object]) -> bytes:
    line = io.StringIO()
    csv.writer(line, quoting=csv.QUOTE_NONNUMERIC).writerow(inert(c) if isinstance(c, str) else c for c in cells)
    return line.getvalue().encode(errors="replace")
