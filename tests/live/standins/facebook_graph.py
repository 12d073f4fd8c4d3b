import json
from datetime import UTC, datetime

from aiohttp import web

from .base import ASKED_WAIT, SECRET, Server


class Graph(Server):
    """Page 77. A comment is on the post that its `on` names, by default the first."""

    can = frozenset({"fail", "refuse", "anonymous"})

    def __init__(self):
        super().__init__()
        self.spec = "facebook:77"
        self.posts = ["77_1"]

    def settings(self, secret=SECRET):
        return {"facebook_token": secret, "facebook_api": f"http://{self.host}/v27.0"}

    def routes(self):
        return [web.get("/v27.0/{page}/feed", self._feed), web.get("/v27.0/{post}/comments", self._comments)]

    def throttled(self):
        usage = {"77": [{"type": "pages", "estimated_time_to_regain_access": ASKED_WAIT // 60}]}
        return _error(80001, {"X-Business-Use-Case-Usage": json.dumps(usage)})

    async def _feed(self, request):
        if request.match_info["page"] != "77":
            return _error(100)
        return _page(request, [{"id": id} for id in reversed(self.posts)])

    async def _comments(self, request):
        assert (request.query["filter"], request.query["order"]) == ("stream", "reverse_chronological")
        comments = [each for each in self.standing() if each.extra.get("on", "77_1") == request.match_info["post"]]
        later = [each for each in comments if _second(each) > int(request.query.get("since", 0))]
        return _page(request, list(map(_comment, reversed(later))))


def _second(event):
    return 1782907200 + event.number // 3  # several comments share each second


def _comment(event):
    time = datetime.fromtimestamp(_second(event), UTC).strftime("%Y-%m-%dT%H:%M:%S%z")
    comment = {
        "id": f"1_{event.number}",
        "message": event.text,
        "created_time": "?" if event.op == "malformed" else time,
    }
    return comment | ({"from": {"id": str(event.author), "name": "A Name"}} if event.author else {})


def _page(request, items):
    """Pages by the id of the last item given, as a cursor does."""
    if request.headers.get("Authorization") != f"Bearer {SECRET}":
        return _error(190)
    after = request.query.get("after")
    rest = items[[each["id"] for each in items].index(after) + 1 :] if after else items
    data = rest[: int(request.query["limit"])]
    paging = {"next": str(request.url.update_query(after=data[-1]["id"]))} if len(rest) > len(data) else {}
    return web.json_response({"data": data, "paging": paging})


def _error(code, headers=None):
    return web.json_response({"error": {"code": code, "type": "OAuthException"}}, status=400, headers=headers)
