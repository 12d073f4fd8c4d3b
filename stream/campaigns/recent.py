"""A partition's latest posts, kept just long enough to name and quote the few accounts that turn out linked."""

from hashlib import sha256
from typing import Annotated

import msgspec
import numpy as np

from ...connectors.post import Post
from ..alerts import Member
from ..ledger import Ledger
from .campaign import Quote
from .marks import identify, time_of

KEPT_SECONDS = 7_200
# JSON, since MessagePack cannot hold every time that a post may claim.
encode_posts, decode_posts = msgspec.json.encode, msgspec.json.Decoder(list[Post]).decode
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


class Recent(Ledger[int, Shelf]):
    def trim(self, now: float, max_bytes: int) -> None:
        size = sum([len(shelf.posts) for shelf in self.values()])
        while self and (size > max_bytes or self[next(iter(self))].time < now - KEPT_SECONDS):
            oldest = next(iter(self))
            size -= len(self[oldest].posts)
            self.put(oldest, None)

    def erase(self, author: int) -> None:
        for number, shelf in list(self.items()):
            if author in _keys(shelf.keys)[:, 0]:
                posts = decode_posts(shelf.posts)
                posts = [post for post, key in zip(posts, identify(posts)[:, 0].tolist(), strict=True) if key != author]
                self.put(number, Shelf.of(posts, identify(posts), shelf.time))

    def find(self, wanted: Wanted) -> Found:
        shelves, found = list(self.values()), Found()
        keys = _keys(b"".join([shelf.keys for shelf in shelves]))
        starts = np.cumsum([0, *(len(_keys(shelf.keys)) for shelf in shelves)])
        opened: dict[int, list[msgspec.Raw]] = {}

        def post_at(place: int) -> tuple[Post, float]:
            number = int(starts.searchsorted(place, "right")) - 1
            if number not in opened:
                opened[number] = msgspec.json.decode(shelves[number].posts, type=list[msgspec.Raw])
            return msgspec.json.decode(opened[number][place - starts[number]], type=Post), shelves[number].time

        for author, place in _last_places(keys[:, 0], wanted.authors).items():
            found.members[author] = member_of(post_at(place)[0])
        for key, place in _last_places(keys[:, 1], wanted.posts).items():
            post, time = post_at(place)
            if post.op == "create":  # not since edited or deleted
                found.quotes[key] = _quote_of(post, int(keys[place, 0]), time)
        return found


def member_of(post: Post) -> Member:
    return Member(post.platform or None, post.author, post.handle)


def _quote_of(post: Post, author: int, arrival: float) -> Quote:
    digest = sha256(post.text.encode()).hexdigest()
    return Quote(author, post.id, post.text, digest, post.url, int(time_of(post, arrival)), int(arrival))


def _keys(stored: bytes) -> np.ndarray:
    return np.frombuffer(stored, np.uint64).reshape(-1, 2)


def _last_places(keys: np.ndarray, wanted: set[int]) -> dict[int, int]:
    places = np.flatnonzero(np.isin(keys, np.array(list(wanted), np.uint64)))
    return dict(zip(keys[places].tolist(), places.tolist(), strict=True))
