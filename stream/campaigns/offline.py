"""Finds a file's campaigns with the stream's own matching and linking, without its bounds."""

import math
import time
from collections.abc import Iterable
from itertools import repeat

import numpy as np

from ...connectors.post import Post
from ...models import Model
from ..alerts import Alert
from ..columns import Columns
from .alerting import alert_on
from .linking import Linker
from .marks import MARK, keys_of, marks_of
from .matching import DUE, matches_on
from .recent import Recent, Shelf
from .tape import Tape


class UntimedPosts(Exception):
    pass


def campaigns_in(batches: Iterable[list[Post]], model: Model) -> list[Alert]:
    """The largest first. The order of the posts does not matter."""
    marks, shelves, linker, now, is_timed = Tape(MARK), Recent(), Linker(), time.time(), False
    for number, posts in enumerate(batches):
        keys, is_timed = keys_of(Columns.of(posts)), is_timed or any(post.created_at for post in posts)
        marks.append(marks_of(posts, keys, repeat(None), model.post_level.alphabet), stamp=0)
        shelves[number] = Shelf.of(posts, keys, now)
    if not is_timed:
        raise UntimedPosts("No post has a time, and campaigns are found by it. Name it with --columns created_at=NAME.")
    for wanted in linker.add(matches_on(marks, np.full(len(marks), DUE, np.uint8)), now, math.inf).values():
        linker.learn(shelves.find(wanted))
    alerts = [alert_on(campaign, whole=True) for campaign in linker.campaigns.values()]
    return sorted(alerts, key=lambda alert: (-len(alert.members), alert.id))
