"""An authenticated HTTP endpoint, for posts from anywhere else."""

from typing import Any

import msgspec
import xxhash
from aiohttp import web

from ..post import Post
from ..source import SourceError
from .listener import MAX_POSTS, Listener, same_secret
from .posts import MALFORMED, fitted, mended, own_author
from .settings import LiveSettings

MIN_TOKEN_CHARACTERS = 16
_IDS = ("id", "author", "repost_of", "reply_to")
# A client that could number a feed could have that feed's real posts dropped as resends.
_OURS_TO_SET = ("feed", "sequence")


class Endpoint(Listener):
    platform = "http"
    default_port = 8471

    def __init__(self, address: str, settings: LiveSettings) -> None:
        super().__init__("http", address, settings)
        self._token = settings.required("http_token", "The HTTP endpoint's token")
        if len(self._token) < MIN_TOKEN_CHARACTERS:
            raise SourceError(
                f"The HTTP endpoint's token needs {MIN_TOKEN_CHARACTERS} characters or more. "
                "Make one with: openssl rand -hex 24"
            )

    def routes(self) -> list[web.RouteDef]:
        return [web.post("/posts", self._receive)]

    def unless_resent(self, post: Post) -> Post | None:
        is_new = post.op != "create" or self.recent.add(_digest(post.platform or self.platform, post.author, post.id))
        return post if is_new else None

    async def _receive(self, request: web.Request) -> web.Response:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not same_secret(token, self._token):
            self.reject("a request without the right token")
            raise web.HTTPUnauthorized(text="Send Authorization: Bearer TOKEN.", headers={"WWW-Authenticate": "Bearer"})
        records = _records(mended(await self.body_of(request)))
        if len(records) > MAX_POSTS:
            raise web.HTTPRequestEntityTooLarge(
                MAX_POSTS, len(records), text=f"Send at most {MAX_POSTS} posts at once."
            )
        posts: list[Post] = []
        rejected: list[dict[str, object]] = []
        for number, record in enumerate(records, 1):
            try:
                posts.append(_post_of(record))
            except MALFORMED as error:
                self.reject(error)
                rejected.append({"number": number, "reason": str(error)[:200]})
        await self.store(posts)
        status = 422 if rejected and not posts else 200
        return web.json_response({"accepted": len(posts), "rejected": rejected}, status=status)


def _records(body: bytes) -> list[bytes]:
    """The posts of a body that is one JSON object, an array of them or JSON Lines."""
    body = body.removeprefix(b"\xef\xbb\xbf").strip()
    try:
        if body.startswith(b"["):
            return [bytes(each) for each in msgspec.json.decode(body, type=list[msgspec.Raw])[: MAX_POSTS + 1]]
        return [bytes(msgspec.json.decode(body, type=msgspec.Raw))]
    except MALFORMED:
        return list(filter(bytes.strip, body.splitlines()))


def _post_of(record: bytes) -> Post:
    sent = msgspec.json.decode(record, type=dict[str, Any])
    fields = {name: value for name, value in sent.items() if value is not None and name not in _OURS_TO_SET}
    fields |= {name: str(fields[name]) for name in _IDS if type(fields.get(name)) is int}
    if fields.get("op", "create") == "create":
        fields.setdefault("id", _digest(fields.get("author"), fields.get("text"), fields.get("created_at")))
    elif fields["op"] == "delete":
        fields["text"] = ""
    fields["author"] = fields.get("author") or own_author(fields.get("id", ""))
    return fitted(msgspec.convert(fields, Post))


def _digest(*parts: object) -> str:
    return xxhash.xxh3_64_hexdigest(msgspec.json.encode(parts))
