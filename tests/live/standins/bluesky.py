import json
import time
from datetime import UTC, datetime

from aiohttp import web

from .base import Server

POSTS = "app.bsky.feed.post"
REPOSTS = "app.bsky.feed.repost"
TYPE = "network.bsky.jetstream.subscribeEvents"


class Jetstream(Server):
    can = frozenset({"fail", "edit", "delete", "gap"})

    def __init__(self):
        super().__init__()
        self.spec = f"bluesky:ws://{self.host}"
        self.first_seq, self.first_time = 1000, int(time.time()) * 10**6

    def routes(self):
        return [web.get(f"/xrpc/{TYPE}", self._subscribe)]

    def author_id(self, author):
        return f"did:plc:author{author}"

    def repost(self, uri, author):
        self.publish("", author, subject={"uri": uri, "cid": "c"})

    def commit(self, event):
        operation = {"edit": "update", "delete": "delete"}.get(event.op, "create")
        record = {"$type": POSTS, "text": event.text, "createdAt": "2001-01-01T00:00:00Z"} | event.extra
        collection = REPOSTS if "subject" in record else POSTS
        commit = {"operation": operation, "collection": collection, "rkey": f"k{event.number}", "rev": "r"}
        return commit if operation == "delete" else commit | {"record": 7 if event.op == "malformed" else record}

    def frame(self, index, event):
        at = datetime.fromtimestamp(self.first_time // 10**6 + index, UTC).isoformat()
        envelope = {"$type": f"{TYPE}#commit", "seq": self.first_seq + index, "time": at}
        payload = envelope | {"did": self.author_id(event.author)} | self.commit(event)
        return json.dumps({"$type": "message", "payload": payload})

    def index_at(self, microseconds):
        return max(0, -((self.first_time - microseconds) // 10**6))

    async def _subscribe(self, request):
        if "wantedCollections" in request.query:
            return web.json_response({"error": "InvalidRequest"}, status=400)
        cursor = int(request.query.get("cursor", self.first_seq + len(self.events)))
        start = self.index_at(cursor) if cursor >= 10**15 else min(cursor - self.first_seq, len(self.events))
        if start >= self.forgotten:
            return await self.stream(request, start, self.frame)
        if cursor < 10**15:
            return web.json_response({"error": "CursorTooOld", "message": "below the floor"}, status=400)
        notice = {"$type": "message", "payload": {"$type": f"{TYPE}#info", "name": "OutdatedCursor"}}
        return await self.stream(request, self.forgotten, self.frame, [json.dumps(notice)])


class LegacyJetstream(Jetstream):
    can = frozenset({"fail", "edit", "delete"})

    def __init__(self):
        super().__init__()
        self.spec += "/subscribe"

    def routes(self):
        return [web.get("/subscribe", self._subscribe)]

    def frame(self, index, event):
        envelope = {"did": self.author_id(event.author), "time_us": self.first_time + index * 10**6, "kind": "commit"}
        return json.dumps(envelope | {"commit": self.commit(event)})

    async def _subscribe(self, request):
        assert request.query["wantedCollections"] == POSTS
        cursor = request.query.get("cursor")
        return await self.stream(request, self.index_at(int(cursor)) if cursor else len(self.events), self.frame)
