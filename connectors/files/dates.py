"""Times, however a file spells them. One without a zone is taken as UTC."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import msgspec
from dateutil import parser

from .cells import name
from .options import DateOrder
from .problems import Doubt

_NUMBER = re.compile(r"\d{1,19}(?:[.,]\d+)?")
_YEAR_LAST = re.compile(r"(\d\d?)([./-])(\d\d?)\2(\d{4}|\d\d)\b,?\s*(.*)")
# dateutil would read UTC+2 as POSIX does, two hours behind.
_UTC_BEFORE_OFFSET = re.compile(r"(?:UTC|GMT) ?(?=[+-]\d)")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_FAR_FUTURE = datetime(2200, 1, 1, tzinfo=UTC)
# Hours from UTC. CST and BST have other meanings too, but not in exports of the platforms.
_ZONES = {
    **{"UTC": 0, "GMT": 0, "Z": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3},
    **{"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7},
}
_UKRAINIAN_MONTHS = "січня лютого березня квітня травня червня липня серпня вересня жовтня листопада грудня"


class _Words(parser.parserinfo):
    MONTHS = [  # noqa: RUF012
        (english[0], english[-1], ukrainian)
        for english, ukrainian in zip(parser.parserinfo.MONTHS, _UKRAINIAN_MONTHS.split(), strict=True)
    ]
    JUMP = [*parser.parserinfo.JUMP, "р", "року", "о"]  # noqa: RUF012


_PARSER = parser.parser(_Words())


class AmbiguousDate(Exception):
    """Day and month could be either way round."""


class Dates:
    """Reads one file's dates, which share one order of day and month."""

    def __init__(self, order: DateOrder | None) -> None:
        self.order = order

    def read(self, cell: str, neighbours: Iterable[str] = ()) -> datetime | None:
        """A date such as 31/01/2024 among the `neighbours` settles the order for the file."""
        if (text := name(cell)) is None:
            return None
        with suppress(ValueError, ArithmeticError):
            if _NUMBER.fullmatch(text):
                time = _from_number(text)
            elif parts := _YEAR_LAST.match(text):
                time = _from_words(self._year_first(parts, neighbours))
            else:
                time = _from_words(text)
            if not time.tzinfo:
                time = datetime.combine(time, time.time(), UTC)
            if _UNIX_EPOCH < time < _FAR_FUTURE:  # an impossible zone raises only here
                return time
        raise Doubt("is not a date, so the post has no time. Write it as 2024-01-31 18:30.")

    def _year_first(self, parts: re.Match[str], neighbours: Iterable[str]) -> str:
        first, _, second, year, clock = parts.groups()
        if self.order is None and int(first) != int(second):
            self.order = _evident_order([parts[0], *neighbours])
        day, month = (first, second) if self.order == "dmy" else (second, first)
        clock = f"0{clock}" if clock[1:2] == ":" else clock
        return f"{year if len(year) == 4 else '20' + year}-{month.zfill(2)}-{day.zfill(2)} {clock}".rstrip()


def are_usable(times: Sequence[datetime]) -> bool:
    """Whether `Dates.read` would have given them as they are."""
    try:
        return not times or _UNIX_EPOCH < min(times) <= max(times) < _FAR_FUTURE
    except TypeError:  # one has no zone
        return False


def standard_times(cells: Sequence[str]) -> list[datetime] | None:
    """Reads a whole column at once if it is all RFC 3339, or lacks only the zone or the seconds."""
    for ending in ("", "Z", ":00Z"):
        with suppress(msgspec.ValidationError):
            times = msgspec.convert([cell + ending for cell in cells], list[datetime])
            if are_usable(times):
                return times
    return None


def _evident_order(cells: Iterable[str]) -> DateOrder:
    for parts in filter(None, map(_YEAR_LAST.match, map(str.strip, cells))):
        if int(parts[3]) > 12 >= int(parts[1]):
            return "mdy"
        # Dots are written only where the day comes first.
        if int(parts[1]) > 12 >= int(parts[3]) or parts[2] == ".":
            return "dmy"
    raise AmbiguousDate


def _from_number(text: str) -> datetime:
    number = float(text.replace(",", "."))
    if number < 100_000:
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    if number < 100_000_000:
        return datetime.fromisoformat(text)  # 20240131
    if len(text) == 14 and text.isdigit():
        return datetime.fromisoformat(f"{text[:8]}T{text[8:]}")
    while number > 1e11:  # Unix time in milli-, micro- or nanoseconds
        number /= 1_000
    return _UNIX_EPOCH + timedelta(seconds=number)


def _from_words(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)  # a hundred times faster, and nearly always enough
    except ValueError:
        # The default's year marks a text that names none.
        return _PARSER.parse(_UTC_BEFORE_OFFSET.sub("", text[:100]), default=datetime.min, tzinfos=_zone)


def _zone(abbreviation: str | None, offset: int | None) -> int:
    if offset is None and abbreviation and abbreviation not in _ZONES:
        raise ValueError(abbreviation)
    return offset or _ZONES.get(abbreviation or "UTC", 0) * 3_600
