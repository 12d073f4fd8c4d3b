"""Who may see the pages, and what a browser may do with them."""

import getpass
import secrets
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import urlsplit

from aiohttp import BasicAuth, web
from aiohttp.typedefs import Handler, Middleware

from .attempts import Attempts

ANALYST, TOKEN = web.RequestKey("analyst", str), web.RequestKey("token", str)
_COOKIE = "trollwatch_csrf"
_OPEN_PATHS = frozenset({"/metrics", "/healthz", "/readyz"})
_MAX_NAME_CHARACTERS = 80
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


@dataclass(frozen=True)
class Access:
    password: str | None = field(default=None, repr=False)  # shared: each analyst states their own name
    analysts: Mapping[str, str] = field(default_factory=dict, repr=False)  # a password for each name
    hosts: frozenset[str] = frozenset()

    @property
    def has_password(self) -> bool:
        return bool(self.password or self.analysts)

    def is_safe_on(self, address: str) -> bool:
        """An allowed host means a proxy, and so visitors from elsewhere, even on loopback."""
        return self.has_password or (_is_loopback(address) and not self.hosts)

    def admits_host(self, header: str) -> bool:
        """Another site can point its own name at this server, but never a bare address."""
        with suppress(ValueError):
            name = urlsplit(f"//{header}").hostname or ""
            return name == "localhost" or name in self.hosts or bool(ip_address(name))
        return False

    def analyst(self, authorization: str) -> str | None:
        if not self.has_password:
            return local_user()
        with suppress(ValueError):
            given = BasicAuth.decode(authorization, encoding="utf-8")
            # The shared password must not pass as "Lead " where "lead" has one of their own.
            namesakes = (name for name in self.analysts if name.casefold().split() == given.login.casefold().split())
            name = given.login if given.login in self.analysts else next(namesakes, given.login.strip())
            expected = self.analysts.get(name, self.password)
            if expected and _same(given.password, expected) and 0 < len(name) <= _MAX_NAME_CHARACTERS:
                return name
        return None


def local_user() -> str:
    with suppress(KeyError, OSError):  # a container's user may have no name
        return getpass.getuser()
    return "operator"


def guard(access: Access) -> Middleware:
    attempts = Attempts()

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path in _OPEN_PATHS:
            return await handler(request)
        if not access.admits_host(request.host):
            raise web.HTTPMisdirectedRequest(text="This host name is not known. Give it as --allowed-host.\n")
        request[ANALYST] = _signed_in(request, access, attempts)
        request[TOKEN] = _cookie(request) or secrets.token_hex(16)
        if request.method not in ("GET", "HEAD") and not await _is_from_our_form(request):
            raise web.HTTPForbidden(
                text="That did not come from this console's form. Reload the page, and repeat it.\n"
            )
        response = await handler(request)
        if not _cookie(request):
            response.set_cookie(_COOKIE, request[TOKEN], httponly=True, samesite="Lax")
        return response

    return check


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(_HEADERS)
    # An erased author must not live on in a browser's cache.
    response.headers["Cache-Control"] = "no-cache" if request.path.startswith("/static/") else "no-store"


def _signed_in(request: web.Request, access: Access, attempts: Attempts) -> str:
    cookie, given, now = _cookie(request), request.headers.get("Authorization", ""), time.monotonic()
    client = attempts.client(request.remote or "", cookie)
    if wait := attempts.wait(client, now):
        advice = f"Too many wrong passwords. Try again in {wait} seconds.\n"
        raise web.HTTPTooManyRequests(headers={"Retry-After": str(wait)}, text=advice)
    if analyst := access.analyst(given):
        if cookie:
            attempts.signed_in(cookie)
        return analyst
    if given:
        attempts.failed(client, given, now)
    challenge = {"WWW-Authenticate": 'Basic realm="trollwatch", charset="UTF-8"'}
    raise web.HTTPUnauthorized(headers=challenge, text="Sign in with your name and the console's password.\n")


async def _is_from_our_form(request: web.Request) -> bool:
    # Every port of a host shares its cookies, so the token alone would trust a neighbour.
    if site := request.headers.get("Sec-Fetch-Site"):
        same_origin = site == "same-origin"
    else:
        same_origin = request.headers.get("Origin", request.host).split("://")[-1] == request.host
    with suppress(ValueError, LookupError):  # a body that is no form
        return same_origin and _same(str((await request.post()).get("token")), request[TOKEN])
    return False


def _cookie(request: web.Request) -> str | None:
    token = request.cookies.get(_COOKIE, "")
    return token if token.isascii() and token.isalnum() else None


def _same(given: str, expected: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), expected.encode(errors="replace"))


def _is_loopback(address: str) -> bool:
    with suppress(ValueError):
        return address == "localhost" or ip_address(address).is_loopback
    return False
