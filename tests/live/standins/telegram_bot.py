import asyncio

from aiohttp import web

from .base import ASKED_WAIT, SECRET, Server

GROUP = {"id": -1000000000050, "type": "supergroup", "username": "talk"}


class BotApi(Server):
    can = frozenset({"fail", "edit", "refuse"})

    def __init__(self):
        super().__init__()
        self.spec = "telegram"
        self.first_id, self.has_webhook = 500, False

    def settings(self, secret=SECRET):
        return {"telegram_token": f"42:{secret}", "telegram_api": f"http://{self.host}"}

    def routes(self):
        return [web.get("/bot{token}/getUpdates", self._get_updates)]

    def throttled(self):
        return _failure(429, parameters={"retry_after": ASKED_WAIT})

    def update(self, index, event):
        message = {
            "message_id": event.number,
            "chat": "gone" if event.op == "malformed" else GROUP,
            "date": 1782907200,
            "from": {"id": event.author, "is_bot": False, "username": f"name{event.author}"},
            "text": event.text,
        }
        kind = "edited_message" if event.op == "edit" else "message"
        return {"update_id": self.first_id + index, kind: message | event.extra}

    async def _get_updates(self, request):
        if request.match_info["token"] != f"42:{SECRET}":
            return _failure(401)
        if self.has_webhook:
            return _failure(409)
        # An offset confirms all earlier updates for good.
        confirmed = min(int(request.query.get("offset", 0)) - self.first_id, len(self.events))
        self.forgotten = max(self.forgotten, confirmed)
        if self.forgotten == len(self.events):
            await asyncio.sleep(min(int(request.query["timeout"]), 0.02))
        waiting = list(enumerate(self.events))[self.forgotten :][:100]
        return web.json_response({"ok": True, "result": [self.update(*each) for each in waiting]})


def _failure(code, **more):
    return web.json_response({"ok": False, "error_code": code, "description": "Refused", **more}, status=code)
