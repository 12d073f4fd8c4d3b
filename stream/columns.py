"""A batch of posts with the columns that several steps need, since each walk over the posts themselves is costly."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from ..connectors.post import Post


class Columns(NamedTuple):
    posts: list[Post]
    texts: list[str]
    platforms: list[str | None]  # each once
    platform: NDArray[np.int64]  # an index into those
    author: NDArray[np.uint64]  # the key of the platform and the author's id together
    post: NDArray[np.uint64]  # the same, with the post's id
    is_repost: NDArray[np.bool_]
    is_change: NDArray[np.bool_]  # an edit or a deletion

    @classmethod
    def of(cls, posts: list[Post]) -> "Columns":
        names = [post.platform for post in posts]
        platforms = {name: at for at, name in enumerate(dict.fromkeys(names))}
        platform = np.zeros(len(posts), np.int64)
        if len(platforms) > 1:
            platform[:] = [platforms[name] for name in names]
        author = _hashes([post.author for post in posts]) ^ np.array([*map(_seed, platforms)], np.uint64)[platform]
        special = [at for at, post in enumerate(posts) if post.is_repost or post.repost_of or post.op != "create"]
        is_repost, is_change = np.zeros((2, len(posts)), np.bool_)
        is_change[special] = [posts[at].op != "create" for at in special]
        is_repost[special] = [bool(posts[at].is_repost or posts[at].repost_of) for at in special]
        # Tripled, or rows that are their own authors would all get one key.
        texts, keys = [post.text for post in posts], _hashes([post.id for post in posts]) * np.uint64(3) + author
        return cls(posts, texts, list(platforms), platform, author, keys, is_repost, is_change)

    def where(self, kept: NDArray[np.bool_]) -> "Columns":
        if kept.all():
            return self
        places = np.flatnonzero(kept).tolist()
        posts, texts = [self.posts[at] for at in places], [self.texts[at] for at in places]
        arrays = self.platform[kept], self.author[kept], self.post[kept], self.is_repost[kept], self.is_change[kept]
        return Columns(posts, texts, self.platforms, *arrays)


def author_key(platform: str | None, author: str) -> int:
    return xxh3_64_intdigest(author.encode()) ^ _seed(platform)


@lru_cache(maxsize=1024)
def _seed(platform: str | None) -> int:
    return xxh3_64_intdigest((platform or "").encode(), 2)


def _hashes(names: list[str]) -> NDArray[np.uint64]:
    return np.fromiter(map(xxh3_64_intdigest, map(str.encode, names)), np.uint64, len(names))
