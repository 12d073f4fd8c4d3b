"""Finds the posts that two accounts made within minutes of each other, and weighs each match by its rarity."""

from typing import Any

import numpy as np
from numba import njit

from .marks import LINK, REPOST, TEXT, Rows
from .tape import Tape, take
from .words import BANDS

WINDOW_SECONDS = 300
CROWD_SECONDS = 1_800  # how far back a match's rarity is judged
SIMILARITY = 0.75  # of the sketches, which leave out the punctuation that two copies share
MAX_CROWD = 50
FULL_WEIGHT = 1_000  # weights are whole numbers, so that they add up the same in any order
_LOOK_BACK = 200  # marks, which keeps the cost linear
SETTLED, DUE, WAITING = range(3)
MATCH = np.dtype(
    [
        ("key", "<u8"),  # of the pair of accounts
        ("authors", "<u8", 2),  # of the earlier post and the later
        ("post", "<u8"),  # the later
        ("homes", "<u2", 2),
        ("time", "<u4"),
        ("stamp", "<u4"),  # the day on which it was found
        ("weight", "<u2"),
        ("kind", "<u2"),
    ]
)


def _weights() -> np.ndarray:
    """By kind, and by how many accounts have posted the thing so far. Reposting is what ordinary crowds do."""
    crowd = np.arange(MAX_CROWD + 1).clip(2)
    weights = np.zeros((3, len(crowd)))
    weights[[TEXT, LINK]] = np.minimum(1, 10 / crowd)
    weights[REPOST] = np.minimum(1, 3 / crowd)
    return (weights * FULL_WEIGHT).round().astype(np.uint16)


WEIGHTS = _weights()


def matches_on(tape: Tape, standing: np.ndarray) -> Rows:
    """The matches that due marks make, among themselves and with settled ones.

    Waiting marks only add to the crowd. So each pair is found once, in whatever order its posts arrived.
    """
    places = tape.sharing(standing == DUE, standing == SETTLED, at_least=2)
    marks = take(tape.rows, places)
    rank = marks["key"] << 32 | marks["time"]
    order = np.argsort(rank)
    _break_ties(order, rank, marks["post"].copy())
    return _matches(take(marks, order), standing[places[order]], WEIGHTS, np.zeros(len(marks) // 4 + MAX_CROWD, MATCH))


@njit(cache=True)
def _break_ties(order: np.ndarray, rank: np.ndarray, posts: np.ndarray) -> None:
    """By post key, so that no account is always first. A Shell sort of each tie costs far less than `np.lexsort`."""
    start = 0
    for end in range(1, len(order) + 1):
        if end == len(order) or rank[order[end]] != rank[order[start]]:
            gap = end - start
            while gap > 1:
                gap = max(gap * 5 // 11, 1)
                for at in range(start + gap, end):
                    while at - gap >= start and posts[order[at - gap]] > posts[order[at]]:
                        order[at - gap], order[at] = order[at], order[at - gap]
                        at -= gap
            start = end


@njit(cache=True)
def _matches(marks: Rows, standing: np.ndarray, weights: np.ndarray, found: Rows) -> Rows:
    count, last_due = 0, -_LOOK_BACK - 1
    crowd, seen = np.empty(MAX_CROWD, np.int64), np.zeros((4096, 2), np.uint64)
    for at, mark in enumerate(marks):
        if standing[at] == DUE:
            last_due = at
        if standing[at] == WAITING or at - last_due > _LOOK_BACK:
            continue
        size = _gather(marks, at, crowd, seen)
        if count + size > len(found):
            found = np.concatenate((found, found))
        for place in range(size):
            other = marks[crowd[place]]
            is_due = max(standing[at], standing[crowd[place]]) == DUE
            if is_due and mark.time - other.time <= WINDOW_SECONDS and not _met_before(mark, other):
                match = found[count]
                match.key, match.post = mark.author + other.author, mark.post
                match.authors[0], match.authors[1] = other.author, mark.author
                match.homes[0], match.homes[1] = other.home, mark.home
                match.time, match.kind, match.weight = mark.time, mark.kind, weights[min(mark.kind, REPOST), size + 1]
                count += 1
    return found[:count]


@njit(cache=True, inline="always")
def _gather(marks: Rows, at: int, crowd: np.ndarray, seen: np.ndarray) -> int:
    """Puts in `crowd` each other account's latest like mark, and counts them. None, if the thing has gone viral."""
    mark, size = marks[at], 0
    for before in range(at - 1, max(at - _LOOK_BACK, 0) - 1, -1):
        other = marks[before]
        if np.uint32(other.key) != np.uint32(mark.key) or mark.time - other.time > CROWD_SECONDS:
            break
        slot = other.author % np.uint64(len(seen))
        if other.key != mark.key or (seen[slot, 0] == at and seen[slot, 1] == other.author):
            continue
        if other.post == mark.post:
            size = 0  # delivered twice
            break
        if other.author != mark.author and (mark.kind != TEXT or _alike(mark, other)):
            crowd[size], seen[slot, 0], seen[slot, 1] = before, at, other.author
            size += 1
            if size == MAX_CROWD:
                size = 0
                break
    return size


@njit(cache=True)
def _met_before(mark: Rows, other: Rows) -> bool:
    """Whether the two posts also match under an earlier key, which then counts instead."""
    for slot in range(min(mark.slot, BANDS)):
        for theirs in range(BANDS):
            if mark.tags[slot] == other.tags[theirs]:
                return True
    return mark.kind == LINK and _alike(mark, other)


@njit(cache=True)
def _alike(mark: Rows, other: Rows) -> bool:
    both = _bits(mark.sketch[0] & other.sketch[0]) + _bits(mark.sketch[1] & other.sketch[1])
    either = _bits(mark.sketch[0] | other.sketch[0]) + _bits(mark.sketch[1] | other.sketch[1])
    return either > 0 and both >= SIMILARITY * either


@njit(cache=True)
def _bits(word: Any) -> int:
    """LLVM makes one instruction of this."""
    count = 0
    while word:
        word &= word - np.uint64(1)
        count += 1
    return count
