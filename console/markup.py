"""The templates' environment, with the console's own filters."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import humanize

from ..models.markup import templates_in
from ..stream.alerts import moment
from .cases import case_id
from .entries import REASONS


def pieces(text: str, spans: Sequence[tuple[int, int]]) -> Iterator[tuple[str, bool]]:
    """The whole text in order, and whether each piece is marked."""
    at = 0
    for start, end in sorted(spans):
        start = max(start, at)
        if end > start:
            yield from ((text[at:start], False), (text[start:end], True))
            at = end
    yield text[at:], False


def web_link(url: str | None) -> str | None:
    if url and re.fullmatch(r"https?://[^\s\\\x00-\x1f]+", url, re.IGNORECASE):
        with suppress(ValueError):
            return url if urlsplit(url).hostname else None
    return None


def address(path: str, /, **query: object) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{path}?{urlencode(given)}" if given else path


def _when(time_: datetime | float) -> str:
    then = time_ if isinstance(time_, datetime) else moment(time_)
    with suppress(OverflowError):
        then = then.astimezone(UTC) if then.tzinfo else then
    return f"{then:%Y-%m-%d %H:%M:%S} UTC"


def _ago(then: datetime | float) -> str:
    seconds = time.time() - (then.timestamp() if isinstance(then, datetime) else then)
    return "just now" if seconds < 5 else humanize.naturaltime(seconds)


TEMPLATES = templates_in(Path(__file__).with_name("templates"))
TEMPLATES.filters |= {
    "ago": _ago,
    "when": _when,
    "percent": lambda share: f"{share * 100:.3g}%",
    "risk": "{:.3f}".format,
    "host": lambda url: urlsplit(url).hostname,
    "web_link": web_link,
}
TEMPLATES.globals.update(address=address, case_id=case_id, pieces=pieces, REASONS=REASONS, zip=zip)
