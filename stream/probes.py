"""/metrics, /healthz and /readyz."""

from collections.abc import Callable

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client.aiohttp import make_aiohttp_handler

Check = Callable[[], str | None]  # says what is wrong, if anything


def probes(health: Check = lambda: None, readiness: Check = lambda: None) -> web.Application:
    app = web.Application()
    app.router.add_get("/metrics", make_aiohttp_handler())
    app.router.add_get("/healthz", _answering(health))
    app.router.add_get("/readyz", _answering(lambda: health() or readiness()))
    return app


def _answering(check: Check) -> Handler:
    async def answer(_: web.Request) -> web.Response:
        problem = check()
        return web.Response(status=503 if problem else 200, text=f"{problem or 'ok'}\n")

    return answer
