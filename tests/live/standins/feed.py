import hashlib
from xml.sax.saxutils import escape

from aiohttp import web

from .base import SECRET, Server


class Feed(Server):
    """A private RSS feed. Setting `body` serves that instead, and `status` another answer."""

    can = frozenset({"fail", "edit", "refuse", "anonymous", "gap"})

    def __init__(self):
        super().__init__()
        self.body, self.status, self.path, self.key = None, 200, "/feed", SECRET
        self.unchanged, self.headers = 0, {}

    @property
    def spec(self):
        return f"rss:http://{self.host}{self.path}?key={self.key}"

    def source(self, secret=SECRET, filters=None):
        self.key = secret
        return super().source(secret, filters)

    def routes(self):
        return [web.get("/feed", self._feed), web.get("/{status:30[12]}", self._redirect)]

    def author_id(self, author):
        return f"name{author}@127.0.0.1"

    async def _redirect(self, request):
        location = f"/feed?{request.query_string}"
        return web.Response(status=int(request.match_info["status"]), headers={"Location": location})

    async def _feed(self, request):
        if request.query.get("key") != SECRET:
            return web.Response(status=403)
        items = "".join(map(_item, reversed(self.standing())))
        namespace = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'
        body = self.body or f'<rss version="2.0" {namespace}><channel>{items}</channel></rss>'.encode()
        etag = f'"{hashlib.sha1(body).hexdigest()}"'
        if request.headers.get("If-None-Match") == etag and self.status == 200:
            self.unchanged += 1
            return web.Response(status=304)
        headers = self.headers | {"ETag": etag}
        return web.Response(status=self.status, body=body, content_type="application/xml", headers=headers)


def _item(event):
    text = "x" * 100_001 if event.op == "malformed" else event.text
    creator = f"name{event.author}" if event.author else "Anonymous"
    return (
        f'<item><guid isPermaLink="false">{event.number}</guid><dc:creator>{creator}</dc:creator>'
        f"<description>{escape(f'<p>{escape(text)}</p>')}</description></item>"
    )
