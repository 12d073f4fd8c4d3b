"""A partition's latest posts, kept just long enough to name and quote the few accounts that turn out linked."""

from functools import cache
from hashlib import sha256
from itertools import compress
from typing import Annotated

import msgspec
import numpy as np

from ...connectors.post import Post
from ..alerts import Member
from ..columns import Columns
from ..tracked import TrackedDict
from .campaign import Quote
from .marks import AUTHOR, POST, keys_of, time_of

KEPT_SECONDS = 7_200
_SHELF_POSTS, _SHELF_CHARACTERS = 4_096, 1_000_000
# JSON, since MessagePack cannot hold every time that a post may claim.
encode_posts, decode_posts = msgspec.json.encode, msgspec.json.Decoder(list[Post]).decode
_split = msgspec.json.Decoder(list[msgspec.Raw]).decode
Key = Annotated[int, msgspec.Meta(ge=0)]


class Wanted(msgspec.Struct, tag="wanted"):
    """What the campaigns would like from the partition that has the posts."""

    authors: set[Key] = set()
    posts: set[Key] = set()


class Found(msgspec.Struct, tag="found"):
    members: dict[int, Member] = {}
    quotes: dict[int, Quote] = {}


class Shelf(msgspec.Struct, array_like=True, gc=False):
    """Posts that arrived together, encoded, since few are ever read again."""

    time: float
    keys: bytes
    posts: bytes

    @classmethod
    def of(cls, posts: list[Post], keys: np.ndarray, time: float) -> "Shelf":
        return cls(time, keys.tobytes(), encode_posts(posts))


class OpenShelf:
    """The posts whose marks have not been sent yet."""

    def __init__(self) -> None:
        self.posts: list[Post] = []
        self.arrivals: list[float] = []
        self.keys = np.empty((0, 2), np.uint64)
        self._characters = 0

    @property
    def is_full(self) -> bool:
        return len(self.posts) == _SHELF_POSTS or self._characters >= _SHELF_CHARACTERS

    def fill(self, batch: Columns, times: np.ndarray, start: int, end: int) -> int:
        """Takes as many of these posts as fit, and returns where it stopped."""
        texts = batch.texts[start : min(end, start + _SHELF_POSTS - len(self.posts))]
        sizes = np.fromiter(map(len, texts), np.int64, len(texts)).cumsum() + self._characters
        stop = start + min(int(sizes.searchsorted(_SHELF_CHARACTERS)) + 1, len(texts))
        self.posts += batch.posts[start:stop]
        self.arrivals += times[start:stop].tolist()
        self.keys = np.concatenate([self.keys, keys_of(batch, start, stop)])
        self._characters = int(sizes[stop - start - 1])
        return stop


class Recent(TrackedDict[int, Shelf]):
    def trim(self, now: float, max_bytes: int) -> None:
        size = sum([len(shelf.posts) for shelf in self.values()])
        while self and (size > max_bytes or self[next(iter(self))].time < now - KEPT_SECONDS):
            oldest = next(iter(self))
            size -= len(self[oldest].posts)
            self.put(oldest, None)

    def forget(self, column: int, gone: np.ndarray) -> None:
        """Removes the posts with these keys of authors or of posts."""
        numbers, (keys, starts) = list(self), self._index()
        places = np.flatnonzero(np.isin(keys[:, column], gone))
        for at in np.unique(starts.searchsorted(places, "right") - 1).tolist():
            shelf, own = self[numbers[at]], keys[starts[at] : starts[at + 1]]
            kept = ~np.isin(own[:, column], gone)
            posts = encode_posts(list(compress(_split(shelf.posts), kept.tolist())))
            self.put(numbers[at], Shelf(shelf.time, own[kept].tobytes(), posts))

    def find(self, wanted: Wanted) -> Found:
        shelves, (keys, starts), found = list(self.values()), self._index(), Found()
        opened = cache(lambda at: _split(shelves[at].posts))

        def post_at(place: int) -> tuple[Post, float]:
            at = int(starts.searchsorted(place, "right")) - 1
            return msgspec.json.decode(opened(at)[place - starts[at]], type=Post), shelves[at].time

        for author, place in _last_places(keys[:, AUTHOR], wanted.authors).items():
            found.members[author] = member_of(post_at(place)[0])
        for key, place in _last_places(keys[:, POST], wanted.posts).items():
            post, time = post_at(place)
            if post.op == "create":  # not since edited
                found.quotes[key] = _quote_of(post, int(keys[place, AUTHOR]), time)
        return found

    def _index(self) -> tuple[np.ndarray, np.ndarray]:
        """The keys of all posts, and where each shelf's start."""
        stored = [shelf.keys for shelf in self.values()]
        keys = np.frombuffer(b"".join(stored), np.uint64).reshape(-1, 2)
        return keys, np.cumsum([0, *map(len, stored)]) // (2 * keys.itemsize)


def member_of(post: Post) -> Member:
    return Member(post.platform or None, post.author, post.handle)


def _quote_of(post: Post, author: int, arrival: float) -> Quote:
    digest = sha256(post.text.encode()).hexdigest()
    return Quote(author, post.id, post.text, digest, post.url, int(time_of(post, arrival)), int(arrival))


def _last_places(keys: np.ndarray, wanted: set[int]) -> dict[int, int]:
    places = np.flatnonzero(np.isin(keys, np.array(list(wanted), np.uint64)))
    return dict(zip(keys[places].tolist(), places.tolist(), strict=True))
