"""The templates' environment. Whatever comes from a post is text, never markup."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import humanize
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..stream.alerts import moment
from .cases import case_id
from .entries import REASONS

# Shown as a mark, since a direction override can make a name read as another.
_HIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u202a-\u202e\u2066-\u2069]")


def visible(text: str) -> str:
    return _HIDDEN.sub("\ufffd", text)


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


def polyline(values: Sequence[float], top: float, width: int, height: int) -> str:
    step = width / max(1, len(values) - 1)
    return " ".join(f"{n * step:.1f},{height * (1 - value / (top or 1)):.1f}" for n, value in enumerate(values))


def _when(time_: datetime | float) -> str:
    then = time_ if isinstance(time_, datetime) else moment(time_)
    with suppress(OverflowError):
        then = then.astimezone(UTC) if then.tzinfo else then
    return f"{then:%Y-%m-%d %H:%M:%S} UTC"


def _ago(then: datetime | float) -> str:
    seconds = time.time() - (then.timestamp() if isinstance(then, datetime) else then)
    return "just now" if seconds < 5 else humanize.naturaltime(seconds)


def _finalise(value: object) -> object:
    return "" if value is None else visible(value) if type(value) is str else value


TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_finalise,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters |= {
    "ago": _ago,
    "when": _when,
    "number": "{:,.0f}".format,
    "percent": lambda share: f"{share * 100:.3g}%",
    "risk": "{:.3f}".format,
    "host": lambda url: urlsplit(url).hostname,
    "web_link": web_link,
}
TEMPLATES.globals.update(address=address, case_id=case_id, pieces=pieces, polyline=polyline, REASONS=REASONS, zip=zip)
