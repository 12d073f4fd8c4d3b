"""A short memory of posts, to know a resend and to find the author of a deletion."""

import zlib
from collections import OrderedDict
from itertools import islice

import msgspec

from ..post import Post
from .posts import deletion

REMEMBERED = 100_000
_MAX_PACKED_BYTES = 200_000

_Entry = tuple[str, tuple[str, str] | None]


class Recent:
    """Holds the latest posts by the platform's key for them. The newest `saved` travel in the position."""

    def __init__(self, saved: int) -> None:
        self._saved = saved
        self._posts: OrderedDict[str, tuple[str, str] | None] = OrderedDict()

    def add(self, key: str, post: Post | None = None) -> bool:
        """Says whether `key` is new. Giving the `post` makes its deletion possible later."""
        if key in self._posts:
            return False
        self._posts[key] = (post.id, post.author) if post else None
        if len(self._posts) > REMEMBERED:
            self._posts.popitem(last=False)
        return True

    def deletion(self, key: str) -> Post | None:
        known = self._posts.get(key)
        return deletion(*known) if known else None

    def packed(self) -> bytes:
        newest: list[_Entry] = list(islice(reversed(self._posts.items()), self._saved))
        while len(packed := zlib.compress(msgspec.json.encode(newest), level=1)) > _MAX_PACKED_BYTES:
            newest = newest[: len(newest) // 2]
        return packed

    def restore(self, packed: bytes) -> None:
        for key, known in reversed(msgspec.json.decode(zlib.decompress(packed), type=list[_Entry])):
            self._posts.setdefault(key, known)
