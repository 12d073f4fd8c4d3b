"""/metrics, /healthz and /readyz, from a thread of their own so that they answer while the work is stuck."""

import asyncio
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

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


@contextmanager
def serving(app: web.Application, listener: socket.socket) -> Iterator[None]:
    loop, runner = asyncio.new_event_loop(), web.AppRunner(app, access_log=None, shutdown_timeout=1)

    async def start() -> None:
        await runner.setup()
        await web.SockSite(runner, listener).start()

    threading.Thread(target=loop.run_forever, name="server", daemon=True).start()
    asyncio.run_coroutine_threadsafe(start(), loop).result()
    try:
        yield
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
