"""Replays posts at the pace of their timestamps."""

import time
from collections.abc import Callable, Iterable, Iterator

from ..post import Post

_LONGEST_SLEEP = 1.0
_SHORTEST_SLEEP = 0.02  # posts that are closer together go in one batch


def paced(
    batches: Iterable[list[Post]],
    speed: float,
    clock: Callable[[], float] = time.monotonic,
    sleep: Callable[[float], None] = time.sleep,
) -> Iterator[list[Post]]:
    """Keeps the order, so a post that is late or has no time goes with the one before it.

    A long wait yields an empty batch every second, which lets the caller stop.
    """
    offset = None  # from the file's time, sped up, to the clock's
    for posts in batches:
        sent = 0
        for at, post in enumerate(posts):
            if post.created_at is None:
                continue
            moment = post.created_at.timestamp() / speed
            offset = clock() - moment if offset is None else offset
            while moment + offset - clock() > _SHORTEST_SLEEP:
                yield posts[sent:at]
                sent = at
                sleep(min(max(moment + offset - clock(), 0), _LONGEST_SLEEP))
        yield posts[sent:]
