"""Local servers for the far end. Slack's and Telegram's stand in for the real ones, and refuse what those refuse."""

import base64
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.etree import ElementTree

import orjson
from standardwebhooks import Webhook

SECRET = "whsec_" + base64.b64encode(b"the key that signs our test hooks").decode()
TOKEN = "12345:bot-token-that-is-secret"
PATH = "/services/path-that-is-secret"


class Server(ThreadingHTTPServer):
    """`refusals` are (status, headers, body) for the next requests. Clear `answering` and requests hang."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.accepted, self.refusals = [], [], []
        self.answering = threading.Event()
        self.answering.set()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.answering.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        server.requests.append((dict(self.headers), body))
        server.answering.wait()
        assert self.headers["Content-Type"] == "application/json"
        if server.refusals:
            status, headers, reply = server.refusals.pop(0)
        else:
            server.accepted.append(server.accept(self.path, dict(self.headers), body))
            status, headers, reply = 200, {}, server.OK
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_):
        pass


class Subscriber(Server):
    OK = b""

    def fields(self):
        return {"kind": "webhook", "url": self.address + PATH, "secret": SECRET}

    def accept(self, path, headers, body):
        return Webhook(SECRET).verify(body, headers)

    def records(self):
        return [(event["data"]["id"], event["data"]["revision"]) for event in self.accepted]


class Slack(Server):
    OK = b"ok"

    def fields(self):
        return {"kind": "slack", "url": self.address + PATH}

    def accept(self, path, headers, body):
        message = orjson.loads(body)
        assert path == PATH and message["text"]
        texts = [text for block in message["blocks"] for text in block.get("elements") or [block["text"]]]
        assert all(1 <= len(text["text"]) <= 3000 for text in texts)
        return "\n".join(text["text"] for text in texts)


class Telegram(Server):
    OK = b'{"ok": true, "result": {"message_id": 1}}'

    def fields(self):
        return {"kind": "telegram", "url": self.address, "token": TOKEN, "chat": -100123}

    def accept(self, path, headers, body):
        message = orjson.loads(body)
        assert path == f"/bot{TOKEN}/sendMessage" and message["chat_id"] == -100123
        assert message["parse_mode"] == "HTML"
        assert set(re.findall(r"</?(\w+)", message["text"])) <= {"b", "i", "a", "code", "pre"}
        text = "".join(ElementTree.fromstring(f"<m>{message['text']}</m>").itertext())
        assert 1 <= len(text) <= 4096
        return text
