"""Marks: the few fixed-size rows, without text or names, by which a post meets its copies."""

from collections.abc import Iterable
from datetime import UTC
from typing import Any

import numpy as np
from numba import njit
from xxhash import xxh3_64_intdigest

from ...connectors.post import FILE_FEED_PREFIX, PIPE_FEED_PREFIX, Post
from ..columns import Columns
from .words import BANDS, prints_of

KINDS = "text", "link", "repost"
TEXT, LINK, REPOST = range(len(KINDS))
AUTHOR, POST = range(2)  # the columns of `keys_of`
MARK = np.dtype(
    [
        ("key", "<u8"),  # marks meet when it is equal
        ("author", "<u8"),
        ("post", "<u8"),
        ("sketch", "<u8", 2),
        ("tags", "<u2", BANDS),  # a part of each key of this post and kind, so that two posts match only once
        ("time", "<u4"),
        ("stamp", "<u4"),  # the round in which the post arrived
        ("home", "<u2"),  # the author's partition
        ("kind", "u1"),
        ("slot", "u1"),  # which of the tags is this mark's
    ]
)
Rows = Any  # a structured array, whose fields numba reads as attributes
_LAST_TIME = 2**32 - 1
_UNTIMED_FEEDS = FILE_FEED_PREFIX, PIPE_FEED_PREFIX


def keys_of(batch: Columns, start: int = 0, stop: int | None = None) -> np.ndarray:
    return np.column_stack([batch.author[start:stop], batch.post[start:stop]])


def time_of(post: Post, arrival: float | None) -> float:
    """When it was posted, or 0 if there is no telling. A file's rows arrive together, whenever they were written."""
    if created := post.created_at:
        time = (created if created.tzinfo else created.replace(tzinfo=UTC)).timestamp()
        if 0 < time < _LAST_TIME and (arrival is None or time <= arrival or not post.is_live):
            return time
    return 0 if arrival is None or (post.feed and post.feed.startswith(_UNTIMED_FEEDS)) else arrival


def marks_of(
    posts: list[Post], keys: np.ndarray, arrivals: Iterable[float | None], alphabet: np.ndarray, home: int = 0
) -> Rows:
    times = np.fromiter(map(time_of, posts, arrivals), np.uint32, len(posts))
    texts, reposts = [post.text for post in posts], np.zeros((len(posts), BANDS), np.uint64)
    for at, post in enumerate(posts):
        if post.op != "create":
            texts[at] = ""
        elif post.is_borrowed:
            original = post.repost_of or post.text
            texts[at], reposts[at, 0] = "", xxh3_64_intdigest(original.encode()) if original else 0
        elif post.links:
            texts[at] = " ".join([post.text, *post.links[:BANDS]])
    bands, sketch, links = prints_of(texts, alphabet)
    prints = np.stack([bands, links, reposts], axis=1)
    prints[times == 0] = 0
    marks = np.zeros(np.count_nonzero(prints), MARK)
    _fill(marks, prints, sketch, keys, times)
    marks["home"] = home
    return marks


@njit(cache=True)
def _fill(marks: Rows, prints: np.ndarray, sketch: np.ndarray, keys: np.ndarray, times: np.ndarray) -> None:
    count = 0
    for post, kind, slot in np.ndindex(prints.shape):
        key = prints[post, kind, slot]
        if key:
            mark = marks[count]
            mark.key, mark.author, mark.post = key ^ key >> np.uint64(32), keys[post, AUTHOR], keys[post, POST]
            mark.time, mark.kind, mark.slot = times[post], kind, slot
            mark.sketch[0], mark.sketch[1] = sketch[post, 0], sketch[post, 1]
            for other in range(BANDS):
                mark.tags[other] = prints[post, kind, other] >> np.uint64(48)
            count += 1
