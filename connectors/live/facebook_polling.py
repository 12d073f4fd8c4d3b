"""Comments on a Facebook Page's latest posts, by polling."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Annotated

import msgspec

from ..post import Post
from ..source import Batch, SourceError
from .facebook_comments import Comment
from .facebook_graph import Missing, listed
from .settings import FACEBOOK_API, LiveSettings
from .source import LiveSource, pause
from .web import Client, below, web_address

POLL_SECONDS = 120.0
WATCHED_POSTS = 25
MAX_NEW_POSTS = 500
MAX_NEW_COMMENTS = 10_000
_COMMENTS = {
    "filter": "stream",  # includes replies
    "order": "reverse_chronological",
    "fields": "id,message,created_time,from,parent,permalink_url",
    "limit": 100,
}


class _Watermark(msgspec.Struct):
    """The second of a post's newest comment, and the comments read from that second, as more may follow in it."""

    second: int = 0
    ids: list[str] = []


class Position(msgspec.Struct):
    posts: dict[str, _Watermark]


class _Node(msgspec.Struct):
    id: Annotated[str, msgspec.Meta(pattern=r"^\w{1,100}$")]


class _Comment(Comment):
    id: str
    parent: _Node | None = None


class FacebookPolling(LiveSource[Position]):
    platform = "facebook"
    position_type = Position

    def __init__(self, page: str, settings: LiveSettings) -> None:
        if not re.fullmatch(r"\w[\w.]{0,99}", page):
            raise SourceError("Name the Page by its id, as in facebook:1234567890.")
        super().__init__(f"facebook:{page}", settings)
        self._page = page
        self._api = web_address(settings.facebook_api, f"--facebook-api {FACEBOOK_API}")
        self._token = settings.required("facebook_token", "The Facebook Page's token")

    def follow(self, position: Position | None) -> Iterator[Batch]:
        marks = position.posts if position else {}
        with Client(self._token) as client:
            while True:
                # Oldest first, so that after a break in this round the unread posts are still the newest ones.
                for post_id in reversed(self._watched(client, marks)):
                    mark = marks.pop(post_id, _Watermark())
                    comments = self._new_comments(client, post_id, mark)
                    marks[post_id] = _raised(mark, comments) if comments else mark
                    # Posts that have left the list stay a while, since deleting a newer one brings them back.
                    marks = dict(list(marks.items())[-MAX_NEW_POSTS:])
                    yield self.batch(comments, Position(marks))
                yield from pause(self.settings.poll_every or POLL_SECONDS)

    def _watched(self, client: Client, known: dict[str, _Watermark]) -> list[str]:
        """The Page's latest posts, and beyond them any that has not been read yet."""
        ids: list[str] = []
        feed = listed(client, below(self._api, f"{self._page}/feed"), {"fields": "id", "limit": WATCHED_POSTS})
        try:
            for raw in islice(feed, MAX_NEW_POSTS):
                with self.skipping_malformed():
                    ids.append(msgspec.json.decode(raw, type=_Node).id)
                if len(ids) >= WATCHED_POSTS and (not known or not known.keys().isdisjoint(ids)):
                    break
        except Missing:
            raise SourceError("Facebook has no such Page, or the token is another Page's. Check the id.") from None
        self.heard()
        if len(ids) == MAX_NEW_POSTS:
            self.gap(f"more than {MAX_NEW_POSTS} posts were published since the last poll")
        return ids

    def _new_comments(self, client: Client, post_id: str, mark: _Watermark) -> list[Post]:
        found: dict[str, Post] = {}
        query = _COMMENTS | ({"since": mark.second - 1} if mark.second else {})
        with suppress(Missing):  # deleted since it was listed
            for count, raw in enumerate(listed(client, below(self._api, f"{post_id}/comments"), query)):
                if count == MAX_NEW_COMMENTS:
                    self.gap(f"a post has more than {MAX_NEW_COMMENTS} new comments")
                    break
                with self.skipping_malformed():
                    comment = msgspec.json.decode(raw, type=_Comment)
                    post = comment.post(comment.id, self._page, comment.parent.id if comment.parent else post_id)
                    if _second(post) < mark.second:
                        break
                    if post.id not in mark.ids:
                        found[post.id] = post
        self.heard()
        return list(reversed(found.values()))


def _second(comment: Post) -> int:
    if comment.created_at is None:
        raise ValueError("a comment without a time")
    return int(comment.created_at.timestamp())


def _raised(mark: _Watermark, comments: list[Post]) -> _Watermark:
    second = max(map(_second, comments))
    earlier = mark.ids if second == mark.second else []
    return _Watermark(second, earlier + [comment.id for comment in comments if _second(comment) == second])
