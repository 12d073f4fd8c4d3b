"""The platforms that send to us. Each sends its events in order, and each event until it is answered."""

import hmac
import json
import threading
from contextlib import suppress

import httpx

from support.kafka_broker import free_port

from .base import SECRET, StandIn


class Sender(StandIn):
    def __init__(self):
        super().__init__()
        self.port, self.answered = free_port(), 0
        self.http = httpx.Client(base_url=f"http://127.0.0.1:{self.port}", timeout=60, verify=False)
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._deliver, daemon=True)
        self._thread.start()

    def _deliver(self):
        while not self._closed.wait(0.005):
            with suppress(httpx.TransportError):
                if self.answered < len(self.events) and self.send([self.events[self.answered]]).status_code < 500:
                    self.answered += 1

    def send(self, events, secret=SECRET):
        raise NotImplementedError

    def close(self):
        self._closed.set()
        self._thread.join()
        self.http.close()


class Meta(Sender):
    can = frozenset({"edit", "delete", "anonymous", "send"})

    @property
    def spec(self):
        return f"facebook-webhook:{self.port}"

    def settings(self, secret=SECRET):
        return {"facebook_app_secret": secret, "facebook_verify_token": f"verify-{secret}"}

    def send(self, events, secret=SECRET):
        entry = {"id": "77", "time": 1782907200, "changes": list(map(_change, events))}
        body = json.dumps({"object": "page", "entry": [entry]}).encode()
        signature = "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest()
        return self.http.post("/hook", content=body, headers={"X-Hub-Signature-256": signature})


def _change(event):
    value = {
        "item": "comment",
        "verb": {"edit": "edited", "delete": "remove"}.get(event.op, "add"),
        "comment_id": None if event.op == "malformed" else f"1_{event.number}",
        "post_id": "77_1",
        "parent_id": "77_1",
        "created_time": 1782907200,
    }
    if event.op != "delete":
        value |= {"message": event.text} | ({"from": {"id": str(event.author)}} if event.author else {})
    return {"field": "feed", "value": value | event.extra}


class Script(Sender):
    can = frozenset({"edit", "delete", "anonymous", "send"})

    @property
    def spec(self):
        return f"http:{self.port}"

    def settings(self, secret=SECRET):
        return {"http_token": secret}

    def send(self, events, secret=SECRET):
        posts = [{"id": each.number, "author": each.author, "text": each.text, "op": each.op} for each in events]
        return self.post(json.dumps([post | each.extra for post, each in zip(posts, events, strict=True)]), secret)

    def post(self, body, secret=SECRET):
        return self.http.post("/posts", content=body, headers={"Authorization": f"Bearer {secret}"})
