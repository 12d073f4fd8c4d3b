"""Catches what a restarted connector sends again, by its feed's sequence numbers."""

from itertools import groupby
from operator import attrgetter

from ..connectors.post import Post
from .state import State


def first_sightings(posts: list[Post], state: State) -> list[bool]:
    """Says which posts are new, and raises their feeds' marks."""
    new: list[bool] = []
    for feed, run in groupby(posts, attrgetter("feed")):
        if feed is None:
            new += [True] * len(list(run))
            continue
        highest = mark = state.feeds.get(feed, (-1, 0))[0]
        for post in run:
            if post.sequence is None:
                new.append(True)
            elif post.sequence > highest:
                highest = post.sequence
                new.append(True)
            else:
                new.append(False)
        if highest > mark:
            state.feeds.put(feed, (highest, state.day))
    return new
