"""Lists from Meta's Graph API, page by page."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import httpx
import msgspec

from ..source import SourceError
from .posts import MALFORMED
from .settings import how_to_set
from .source import Interrupted
from .web import Client, Reply

_THROTTLED = (4, 17, 32, 613, 80001)
_THROTTLED_SECONDS = 300.0
_DEAD_TOKEN = (102, 190)
_NO_PERMISSION = (10, *range(200, 300))
_NO_SUCH_OBJECT = (100, 803)


class Missing(Exception):
    """The Page or the post does not exist, or this token may not see it."""


class _Paging(msgspec.Struct):
    next: str | None = None


class _Page(msgspec.Struct):
    data: list[msgspec.Raw]
    paging: _Paging = msgspec.field(default_factory=_Paging)


class _Error(msgspec.Struct):
    code: int = 0


class _Failure(msgspec.Struct):
    error: _Error = msgspec.field(default_factory=_Error)


class _Usage(msgspec.Struct):
    estimated_time_to_regain_access: float = 0


def listed(client: Client, url: httpx.URL, query: Mapping[str, Any]) -> Iterator[msgspec.Raw]:
    """Fetches each page only when it is reached. An empty page can still have a next one."""
    while True:
        page = _accepted(client.fetch(url, query)).decoded(_Page)
        yield from page.data
        # Only the query is taken, so the token goes to no address that a reply names.
        following = httpx.QueryParams((page.paging.next or "").partition("?")[2])
        if not following:
            return
        if following == query:
            raise Interrupted("the list's next page is the same page")
        query = following


def _accepted(reply: Reply) -> Reply:
    code = 0 if reply.status == 200 else reply.explanation(_Failure).error.code
    if code in _THROTTLED:
        raise Interrupted(f"Facebook's rate limit is reached (code {code})", _seconds_to_regain_access(reply))
    if code in _DEAD_TOKEN:
        raise SourceError(f"Facebook refused the token. Make a new Page token and set {how_to_set('facebook_token')}.")
    if code in _NO_PERMISSION:
        raise SourceError("the token needs the pages_read_engagement and pages_read_user_content permissions.")
    if code in _NO_SUCH_OBJECT:
        raise Missing
    return reply


def _seconds_to_regain_access(reply: Reply) -> float:
    with suppress(KeyError, *MALFORMED):
        usage = msgspec.json.decode(reply.headers["X-Business-Use-Case-Usage"], type=dict[str, list[_Usage]])
        if minutes := max(each.estimated_time_to_regain_access for uses in usage.values() for each in uses):
            return 60 * minutes
    return _THROTTLED_SECONDS
