"""HTTP requests with limits on size and time, whose failures say when to try again."""

import logging
import re
import time
from collections.abc import Mapping
from contextlib import closing, suppress
from datetime import datetime
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple, TypeVar

import httpx
import msgspec

from ..source import SourceError
from .addresses import check_referral
from .posts import MALFORMED, mended
from .source import Interrupted

T = TypeVar("T")

USER_AGENT = "trollwatch"
MAX_REPLY_BYTES = 10 * 2**20
REPLY_SECONDS = 60.0
_UNSTATED_RATE_LIMIT_SECONDS = 60.0
_MAX_REDIRECTS = 5
# httpx unpacks a whole chunk before it can be measured, which other or stacked encodings make gigabytes.
_ENCODINGS = ("gzip", "deflate")
_REFUSED_ENCODING = re.compile(r",|\b(?:br|zstd)\b", re.IGNORECASE)

# These libraries log whole addresses and headers, which hold tokens.
for _library in ("httpx", "httpcore", "websockets"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)


class TooLarge(Interrupted):
    """The reply is over the limit. Asking for less may help."""


class Reply(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes
    moved_to: httpx.URL | None = None  # set when only permanent redirects led here

    def decoded(self, shape: type[T]) -> T:
        """The body of a successful reply."""
        if self.status != 200:
            raise self.interruption()
        try:
            return msgspec.json.decode(mended(self.body), type=shape)
        except MALFORMED as error:
            raise Interrupted(f"the reply is not what this platform sends: {error}") from None

    def explanation(self, shape: type[T]) -> T:
        """The body of a failed reply. A proxy's error page reads as `shape` with its defaults."""
        try:
            return msgspec.json.decode(self.body, type=shape)
        except MALFORMED:
            return shape()

    def interruption(self, wait: float | None = None) -> Interrupted:
        return Interrupted(f"the server answered {self.status}", self._asked_wait() if wait is None else wait)

    def _asked_wait(self) -> float:
        with suppress(KeyError, *MALFORMED):
            after = self.headers["Retry-After"]
            return float(after) if after.isdecimal() else parsedate_to_datetime(after).timestamp() - time.time()
        if self.status != 429:
            return 0.0
        with suppress(KeyError, *MALFORMED):
            return datetime.fromisoformat(self.headers["X-RateLimit-Reset"]).timestamp() - time.time()
        return _UNSTATED_RATE_LIMIT_SECONDS


class Client(httpx.Client):
    def __init__(self, token: str | None = None) -> None:
        headers = request_headers(token) | {"Accept-Encoding": ", ".join(_ENCODINGS)}
        super().__init__(headers=headers, timeout=httpx.Timeout(REPLY_SECONDS, connect=10))

    def fetch(
        self, url: httpx.URL, params: Mapping[str, Any] | None = None, headers: Mapping[str, str] | None = None
    ) -> Reply:
        """GETs `url`. Any status is a reply; only getting none is `Interrupted`."""
        request = self.build_request("GET", url, params=params, headers=headers)
        permanent = True
        try:
            # httpx would follow redirects itself, but it reads their bodies without a limit.
            for redirects in range(_MAX_REDIRECTS + 1):
                with closing(self.send(request, stream=True)) as response:
                    if response.next_request is None:
                        moved_to = request.url if redirects and permanent else None
                        return Reply(response.status_code, response.headers, _limited_body(response), moved_to)
                    check_referral(request.url, response.next_request.url)
                    request, permanent = response.next_request, permanent and response.status_code in (301, 308)
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            raise Interrupted(f"{type(error).__name__}: {error}") from None
        raise Interrupted("the server redirects without end")


def request_headers(token: str | None) -> dict[str, str]:
    return {"User-Agent": USER_AGENT} | ({"Authorization": f"Bearer {token}"} if token else {})


def web_address(text: str, example: str, schemes: tuple[str, str] = ("https", "http")) -> httpx.URL:
    """Parses an address, taking the first of `schemes` when it names none."""
    with suppress(httpx.InvalidURL, UnicodeError):
        url = httpx.URL(text if "://" in text else f"{schemes[0]}://{text}")
        if url.scheme in schemes and url.host and 0 <= (url.port or 0) < 2**16:
            return url
    raise SourceError(f"The address is missing or mistyped. Write it like {example}")


def below(base: httpx.URL, path: str) -> httpx.URL:
    return base.copy_with(path=f"{base.path.rstrip('/')}/{path}")


def _limited_body(response: httpx.Response) -> bytes:
    if _REFUSED_ENCODING.search(response.headers.get("Content-Encoding", "")):
        raise Interrupted("the reply is compressed in a way that was not asked for")
    body, deadline = bytearray(), time.monotonic() + REPLY_SECONDS
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > MAX_REPLY_BYTES:
            raise TooLarge(f"the reply is larger than {MAX_REPLY_BYTES // 2**20} MB")
        if time.monotonic() > deadline:
            raise Interrupted(f"the reply took longer than {REPLY_SECONDS:.0f} s")
    return bytes(body)
