"""Only loopback stand-ins are called. Other addresses are only judged, and no name is looked up."""

import socket

import httpx
import pytest
from aiohttp import web
from live.standins.base import SECRET, Server
from live.standins.feed import Feed
from live.standins.mastodon import Mastodon
from live.watching import watching

from trollwatch.connectors.live import addresses
from trollwatch.connectors.live.source import Interrupted
from trollwatch.connectors.live.web import Client
from trollwatch.connectors.live.websocket import open_socket

PUBLIC, PRIVATE = "1.2.3.4", "10.0.0.1"
NAMES = {"blog": [PUBLIC], "cdn": [PUBLIC], "intranet": [PRIVATE], "both": [PUBLIC, PRIVATE], "unknown": []}


def is_followed(origin, target, monkeypatch):
    def look_up(host, _):
        if not (found := NAMES.get(host.decode(), [host.decode()])):
            raise socket.gaierror
        return [(0, 0, 0, "", (address, 0)) for address in found]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    try:
        addresses.check_referral(httpx.URL(f"http://{origin}/"), httpx.URL(f"http://{target}/"))
    except Interrupted:
        return False
    return True


@pytest.mark.parametrize("origin", ["blog", "unknown"])
@pytest.mark.parametrize(
    "target", ["127.0.0.1", "0.0.0.0", "[::1]", "[::ffff:100.64.0.1]", "[fd00::1]", "169.254.0.1", "intranet", "both"]
)
def test_a_public_server_cannot_point_to_a_private_address(origin, target, monkeypatch):
    assert not is_followed(origin, target, monkeypatch)


def test_a_private_address_beside_a_public_one_earns_no_trust(monkeypatch):
    assert not is_followed("both", "intranet", monkeypatch)


@pytest.mark.parametrize(
    ("origin", "target"), [("blog", "cdn"), ("intranet", "blog"), ("intranet", "127.0.0.1"), ("both", "both:8080")]
)
def test_other_redirects_are_followed(origin, target, monkeypatch):
    assert is_followed(origin, target, monkeypatch)


class Redirecting(Server):
    def routes(self):
        return [web.get("/", self._redirect)]

    async def _redirect(self, request):
        return web.Response(status=302, headers={"Location": request.query["to"]})


@pytest.fixture
def only_localhost_is_private(monkeypatch):
    monkeypatch.setattr(addresses, "_are_public", lambda url: [url.host != "localhost"])


def test_neither_a_request_nor_a_socket_follows_such_a_redirect(start, only_localhost_is_private):
    public, private = start(Redirecting), start(Feed)
    inside = f"{private.host.replace('127.0.0.1', 'localhost')}/feed?key={SECRET}"
    with Client() as client, pytest.raises(Interrupted, match="localhost, which is not a public address"):
        client.fetch(httpx.URL(f"http://{public.host}/", params={"to": f"http://{inside}"}))
    with (
        pytest.raises(Interrupted, match="not a public address"),
        open_socket(httpx.URL(f"ws://{public.host}/", params={"to": f"ws://{inside}"})),
    ):
        pass
    assert len(public.requests) == 2 and not private.requests


def test_mastodon_cannot_name_a_private_stream(start, sink, logs, only_localhost_is_private):
    server = start(Mastodon)
    source = server.source()
    server.host = server.host.replace("127.0.0.1", "localhost")
    with watching(source, sink) as watch:
        watch.until(lambda: watch.health.reconnects)
    assert "not a public address" in logs[0]["reason"]
