import html
import json
from datetime import UTC, datetime, timedelta

from aiohttp import web

from .base import ASKED_WAIT, SECRET, Server


class Mastodon(Server):
    can = frozenset({"fail", "edit", "delete", "refuse"})

    def __init__(self):
        super().__init__()
        self.spec = f"mastodon:http://{self.host}"
        self.access = "authenticated"

    def settings(self, secret=SECRET):
        return {"mastodon_token": secret}

    def routes(self):
        return [
            web.get("/api/v2/instance", self._instance),
            web.get("/stream/api/v1/streaming", self._stream),
            web.get("/api/v1/timelines/{name:public|tag/.+}", self._timeline),
        ]

    def author_id(self, author):
        return f"https://far.example/users/{author}"

    def throttled(self):
        reset = datetime.now(UTC) + timedelta(seconds=ASKED_WAIT)
        return web.json_response({}, status=429, headers={"X-RateLimit-Reset": reset.isoformat()})

    def status(self, event):
        account = {"id": "9", "acct": f"name{event.author}@far.example", "uri": self.author_id(event.author)}
        return {
            "id": str(event.number + 7),  # so that ids soon grow a digit longer
            "uri": f"{account['uri']}/statuses/{event.number}",
            "url": None,
            "created_at": "2026-07-01T12:00:00.000Z",
            "content": f"<p>{html.escape(event.text)}</p>",
            "spoiler_text": "",
            "language": None,
            "reblog": None,
            "account": None if event.op == "malformed" else account,
        } | event.extra

    def frame(self, _, event):
        name = {"edit": "status.update", "delete": "delete"}.get(event.op, "update")
        status = self.status(event)
        payload = status["id"] if name == "delete" else json.dumps(status)
        return json.dumps({"stream": ["public"], "event": name, "payload": payload})

    async def _instance(self, _):
        access = {"live_feeds": {"local": self.access, "remote": self.access}}
        urls = {"streaming": f"ws://{self.host}/stream"}
        return web.json_response({"configuration": {"urls": urls, "timelines_access": access}})

    async def _stream(self, request):
        _authenticate(request)
        return await self.stream(request, len(self.events), self.frame)

    async def _timeline(self, request):
        _authenticate(request)
        statuses, limit = list(map(self.status, self.standing())), min(int(request.query["limit"]), 40)
        if "min_id" in request.query:
            statuses = [each for each in statuses if int(each["id"]) > int(request.query["min_id"])][:limit]
        return web.json_response(statuses[::-1][:limit])


def _authenticate(request):
    if request.headers.get("Authorization") != f"Bearer {SECRET}":
        raise web.HTTPUnauthorized(text='{"error": "The access token is invalid"}')
