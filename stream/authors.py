"""Every author's row: counts, faded score sums and recent hashes. No text and no name."""

from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from ..models import ABSTENTIONS, Model, PostScores
from .columns import Columns

RECENT_POSTS = 16
ROW = np.dtype(
    [
        ("key", "<u8"),
        ("weights", "<u4"),  # whose scores the sums hold
        ("posts", "<u4"),
        ("counted", "<u4"),  # the posts that gave evidence under these weights
        ("day", "<u4"),  # of the last post, in log time
        ("followed", "<u4"),  # whether the last look went to a dossier
        ("recent_texts", "<u4", RECENT_POSTS),
        ("recent_ids", "<u2", RECENT_POSTS),
    ]
)

Rows = Any  # an array of ROW, whose fields numba reads as attributes

# What can become of a post. The model's reasons to abstain keep their numbers.
OUTCOMES = ("counted", *ABSTENTIONS[1:], "repeated_text", "duplicate", "edit", "delete")
COUNTED, REPOST, REPEATED_TEXT, DUPLICATE = map(OUTCOMES.index, ("counted", "repost", "repeated_text", "duplicate"))


def score_posts(batch: Columns, model: Model) -> tuple[PostScores, NDArray[np.uint8]]:
    """The scores, and each post's outcome as far as the post alone decides it."""
    scored = model.score(batch.texts)
    return scored, np.where(batch.is_repost, np.uint8(REPOST), scored.abstention)


class Looks(NamedTuple):
    """The author as seen after each post that gave evidence."""

    post: NDArray[np.int64]  # index into the batch
    slot: NDArray[np.int64]
    posts: NDArray[np.int64]
    counted: NDArray[np.int64]
    risk: NDArray[np.float32]
    group: NDArray[np.integer]
    scores: NDArray[np.float32]  # of the post itself, per group


class Tally(NamedTuple):
    slots: NDArray[np.int64]
    outcomes: NDArray[np.uint8]
    looks: Looks


class AuthorTable:
    """Rows in order of arrival, found through an open-addressed index of their slots."""

    def __init__(self) -> None:
        self.size = 0
        self.rows = np.zeros(0, ROW)
        self.sums = np.zeros((0, 0), np.float32)
        self.changed = np.zeros(0, np.bool_)
        self._index = np.full(1, -1, np.int32)

    def count(self, batch: Columns, model: Model, day: int) -> Tally:
        """Scores new posts and adds them to their authors' rows, one after another."""
        scored, outcomes = score_posts(batch, model)
        slots, ids = self.claim(batch.author, model.width), batch.post.astype(np.uint16)
        # Posts without words share one fingerprint, and 16 bits of id alone would make some look like duplicates.
        texts = scored.fingerprint ^ (batch.post >> np.uint64(32)).astype(np.uint32) * (scored.abstention > 0)
        seen, counted = _admit(self.rows, slots, texts, ids, outcomes, weights_tag(model), day)
        at = np.flatnonzero(outcomes == COUNTED)
        running = model.accumulate(self.sums, slots[at], counted[at], scored.features[at])
        risk, group = model.judge(running, counted[at])
        return Tally(slots, outcomes, Looks(at, slots[at], seen[at], counted[at], risk, group, scored.scores[at]))

    def follow(self, slots: NDArray[np.int64], wanted: NDArray[np.bool_]) -> NDArray[np.int64]:
        """Which of these looks are wanted, or are their author's first since one that was."""
        return np.flatnonzero(_follow(self.rows, slots, wanted))

    def standing(self, slots: NDArray[np.int64], model: Model) -> tuple[NDArray, NDArray, NDArray]:
        """Counted posts, risk and closest group. Sums made by other weights count for nothing: group -1."""
        counted = np.where(self.rows["weights"][slots] == weights_tag(model), self.rows["counted"][slots], 0)
        risk, group, known = np.zeros(len(slots), np.float32), np.full(len(slots), -1), counted > 0
        if known.any():
            sums = np.ascontiguousarray(self.sums[slots[known], : model.width])
            risk[known], group[known] = model.judge(sums, counted[known].astype(np.int64))
        return counted, risk, group

    def find(self, key: int) -> int | None:
        slot = int(self._index[_place(self._index, self.rows, np.uint64(key))])
        return slot if slot >= 0 and self.rows["posts"][slot] else None

    def claim(self, keys: NDArray[np.uint64], width: int) -> NDArray[np.int64]:
        """The slot of each key, new ones included, marked as changed."""
        self._reserve(self.size + len(keys), width)
        slots, self.size = _claim(self._index, self.rows, keys, self.size)
        self.changed[slots] = True
        return slots

    def put(self, rows: NDArray[np.void], sums: NDArray[np.float32]) -> None:
        slots = self.claim(np.ascontiguousarray(rows["key"]), sums.shape[1])
        _opaque(self.rows)[slots] = _opaque(rows)
        self.sums[slots, : sums.shape[1]] = sums

    def take(self, slots: NDArray[np.int64]) -> tuple[NDArray[np.void], NDArray[np.float32]]:
        return _opaque(self.rows).take(slots).view(ROW), self.sums.take(slots, axis=0)

    def blank(self, slot: int) -> None:
        """Empties a row. Its key leaves with the next expiry."""
        key = self.rows["key"][slot]
        self.rows[slot], self.sums[slot], self.changed[slot] = np.zeros((), ROW), 0, True
        self.rows["key"][slot] = key

    def active_since(self, day: int) -> "AuthorTable":
        kept = np.flatnonzero(self.rows["day"][: self.size] >= day)
        if len(kept) == self.size:
            return self
        table = AuthorTable()
        table.put(*self.take(kept))
        return table

    def _reserve(self, needed: int, width: int) -> None:
        if needed <= len(self.rows) and width <= self.sums.shape[1]:
            return
        # Untouched pages of a zeroed array take no memory, so doubling costs only the index.
        capacity = 1 << max(needed - 1, 1023).bit_length()
        rows, sums, changed, size = self.rows, self.sums, self.changed, self.size
        self.rows = np.zeros(capacity, ROW)
        self.sums = np.zeros((capacity, max(width, sums.shape[1])), np.float32)
        self.changed = np.zeros(capacity, np.bool_)
        _opaque(self.rows)[:size] = _opaque(rows)[:size]
        self.sums[:size, : sums.shape[1]], self.changed[:size] = sums[:size], changed[:size]
        self._index = np.full(2 * capacity, -1, np.int32)
        _claim(self._index, self.rows, np.ascontiguousarray(rows["key"][:size]), 0)


def weights_tag(model: Model) -> int:
    return int(model.weights_id[:8], 16)


def _opaque(rows: NDArray[np.void]) -> NDArray[np.void]:
    """numpy copies structured rows field by field, and plain bytes many times faster."""
    return rows.view(f"V{ROW.itemsize}")


@numba.njit(cache=True)
def _place(index: NDArray[np.int32], rows: Rows, key: np.uint64) -> int:
    mask = len(index) - 1
    place = np.int64(key >> np.uint64(1)) & mask
    while index[place] >= 0 and rows[index[place]].key != key:
        place = (place + 1) & mask
    return int(place)


@numba.njit(cache=True)
def _claim(index: NDArray[np.int32], rows: Rows, keys: NDArray[np.uint64], size: int) -> tuple[NDArray[np.int64], int]:
    slots = np.empty(len(keys), np.int64)
    for i, key in enumerate(keys):
        place = _place(index, rows, key)
        if index[place] < 0:
            index[place] = size
            rows[size].key = key
            size += 1
        slots[i] = index[place]
    return slots, size


@numba.njit(cache=True)
def _follow(rows: Rows, slots: NDArray[np.int64], wanted: NDArray[np.bool_]) -> NDArray[np.bool_]:
    chosen = wanted.copy()
    for i, slot in enumerate(slots):
        chosen[i] |= rows[slot].followed != 0
        rows[slot].followed = wanted[i]
    return chosen


@numba.njit(cache=True)
def _admit(
    rows: Rows,
    slots: NDArray[np.int64],
    texts: NDArray[np.uint32],
    ids: NDArray[np.uint16],
    outcomes: NDArray[np.uint8],
    weights: int,
    day: int,
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Marks duplicates and repeats in `outcomes`, and returns the author's two counts after each post."""
    posts, counted = np.zeros(len(slots), np.int64), np.zeros(len(slots), np.int64)
    for i, slot in enumerate(slots):
        row = rows[slot]
        for recent in range(min(row.posts, RECENT_POSTS)):
            if row.recent_texts[recent] == texts[i]:
                if row.recent_ids[recent] == ids[i]:
                    outcomes[i] = DUPLICATE
                elif outcomes[i] == COUNTED:
                    outcomes[i] = REPEATED_TEXT
        if outcomes[i] == DUPLICATE:
            continue
        row.recent_texts[row.posts % RECENT_POSTS] = texts[i]
        row.recent_ids[row.posts % RECENT_POSTS] = ids[i]
        row.posts += 1
        row.day = day
        if outcomes[i] == COUNTED:
            row.counted = row.counted + 1 if row.weights == weights else 1
            row.weights = weights
        posts[i], counted[i] = row.posts, row.counted
    return posts, counted
