"""What every stand-in for a platform offers the shared suite, and the local server that most of them are."""

import asyncio
import threading
from dataclasses import dataclass, field
from typing import ClassVar

from aiohttp import web

from trollwatch.connectors.filters import Filters
from trollwatch.connectors.live.catalogue import live_sources
from trollwatch.connectors.live.settings import LiveSettings

SECRET = "right-secret-0123456789"
WRONG_SECRET = "wrong-secret-0123456789"
ASKED_WAIT = 600


@dataclass
class Event:
    op: str  # create, edit, delete or malformed
    number: int
    author: int | None
    text: str = ""
    extra: dict = field(default_factory=dict)  # laid over the platform's own record


class StandIn:
    """A platform's history, as a list of events that subclasses put on the wire."""

    can: ClassVar[set[str]]
    spec: str

    def __init__(self):
        self.events = []
        self.failure = None  # "down" or "throttled"
        self.forgotten = 0  # how many events the platform no longer has

    def settings(self, secret=SECRET):
        return {}

    def source(self, secret=SECRET, filters=None):
        settings = LiveSettings(poll_every=0.02, **self.settings(secret))
        return live_sources([self.spec], settings, filters or Filters())[0]

    def author_id(self, author):
        return str(author)

    def publish(self, text, author=1, **extra):
        self.events.append(created := Event("create", len(self.events) + 1, author, text, extra))
        return created

    def edit(self, created, text):
        self.events.append(Event("edit", created.number, created.author, text))

    def delete(self, created):
        self.events.append(Event("delete", created.number, created.author))

    def garble(self):
        self.events.append(Event("malformed", len(self.events) + 1, 1))

    def forget(self):
        self.forgotten = len(self.events)

    def standing(self):
        """The posts as they are now, oldest first."""
        posts = {}
        for event in self.events[self.forgotten :]:
            posts[event.number] = event
        return [event for event in posts.values() if event.op != "delete"]

    def close(self):
        pass


class Server(StandIn):
    def __init__(self):
        super().__init__()
        self.requests = []
        app = web.Application(middlewares=[self._gate])
        app.add_routes(self.routes())
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01)
        self._loop = asyncio.new_event_loop()
        self._loop.run_until_complete(self._runner.setup())
        self._loop.run_until_complete(web.TCPSite(self._runner, "127.0.0.1", 0).start())
        self.host = f"127.0.0.1:{self._runner.addresses[0][1]}"
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def routes(self):
        raise NotImplementedError

    def throttled(self):
        return web.Response(status=429, headers={"Retry-After": str(ASKED_WAIT)})

    @web.middleware
    async def _gate(self, request, handler):
        self.requests.append(request)
        if self.failure:
            return self.throttled() if self.failure == "throttled" else web.Response(status=503, text="<h1>Down</h1>")
        return await handler(request)

    async def stream(self, request, start, frames_of, opening=()):
        """A WebSocket that sends the events from index `start` on, until the platform fails."""
        socket = web.WebSocketResponse(timeout=0.1)
        await socket.prepare(request)
        answering_pings = asyncio.create_task(socket.receive())
        for frame in opening:
            await socket.send_str(frame)
        while not (self.failure or answering_pings.done()):
            for event in self.events[start:]:
                await socket.send_str(frames_of(start, event))
                start += 1
            await asyncio.sleep(0.005)
        await socket.close(code=1011)
        return socket

    def close(self):
        self.failure = "down"
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
