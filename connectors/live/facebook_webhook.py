"""Comments on Facebook Pages, as Meta pushes them."""

import hmac

import msgspec
from aiohttp import web

from ..post import Post
from .facebook_comments import Comment
from .listener import Listener, same_secret
from .posts import deletion, mended
from .settings import LiveSettings, how_to_set


class _Value(Comment):
    verb: str
    comment_id: str
    parent_id: str | None = None


class _Item(msgspec.Struct):
    item: str = ""


class _Change(msgspec.Struct):
    field: str
    value: msgspec.Raw


class _Entry(msgspec.Struct):
    id: str | int
    changes: list[msgspec.Raw] = []


class _Notification(msgspec.Struct):
    entry: list[msgspec.Raw]


class FacebookWebhook(Listener):
    platform = "facebook"
    default_port = 8472
    sender_retries_hours = 36

    def __init__(self, address: str, settings: LiveSettings) -> None:
        super().__init__("facebook-webhook", address, settings)
        self._app_secret = settings.required("facebook_app_secret", "The Facebook app's secret").encode()
        self._verify_token = settings.required("facebook_verify_token", "The Facebook webhook's verify token")

    def routes(self) -> list[web.RouteDef]:
        # Any path, as a proxy in front may or may not strip its own.
        return [web.get("/{path:.*}", self._verify), web.post("/{path:.*}", self._receive)]

    def unless_resent(self, post: Post) -> Post | None:
        if post.op == "edit":
            return post
        # A removal is remembered too, since a retry can bring the comment itself after it.
        is_new = self.recent.add(post.id, post)
        if post.op == "delete":
            return self.recent.deletion(post.id)
        return post if is_new else None

    async def _verify(self, request: web.Request) -> web.Response:
        query = request.query
        if query.get("hub.mode") != "subscribe" or not same_secret(
            query.get("hub.verify_token", ""), self._verify_token
        ):
            self.reject(f"a handshake whose verify token is not {how_to_set('facebook_verify_token')}")
            raise web.HTTPForbidden(text="The verify token is wrong.")
        return web.Response(text=query.get("hub.challenge", ""))

    async def _receive(self, request: web.Request) -> web.Response:
        body = await self.body_of(request)
        signature = "sha256=" + hmac.new(self._app_secret, body, "sha256").hexdigest()
        if not same_secret(request.headers.get("X-Hub-Signature-256", ""), signature):
            self.reject(f"a request that is not signed with {how_to_set('facebook_app_secret')}")
            raise web.HTTPForbidden(text="The signature is wrong.")
        posts: list[Post] = []
        # What is malformed is still answered with 200, or Meta would send it again for 36 hours.
        with self.skipping_malformed():
            for entry in msgspec.json.decode(mended(body), type=_Notification).entry:
                with self.skipping_malformed():
                    posts += self._posts_of(msgspec.json.decode(entry, type=_Entry))
        await self.store(posts)
        return web.Response()

    def _posts_of(self, entry: _Entry) -> list[Post]:
        posts: list[Post] = []
        for change in entry.changes:
            with self.skipping_malformed():
                if post := _post_of(msgspec.json.decode(change, type=_Change), str(entry.id)):
                    posts.append(post)
        return posts


def _post_of(change: _Change, page: str) -> Post | None:
    if change.field != "feed" or msgspec.json.decode(change.value, type=_Item).item != "comment":
        return None
    value = msgspec.json.decode(change.value, type=_Value)
    post = value.post(value.comment_id, page, value.parent_id)
    match value.verb:
        case "add":
            return post
        case "edit" | "edited":
            return msgspec.structs.replace(post, op="edit")
        case "remove":
            return deletion(post.id, post.author)
    return None
