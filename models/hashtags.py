"""Hashtags, which count once: twenty posts under one tag show a single choice of topic, not twenty.

A post's latest tags are kept as a *trail*, three one-byte hashes in a number that a float32 holds exactly. An author's
evidence carries a trail too. Two tags with one hash only cost a post the evidence of its tags.
"""

import numpy as np
from numba import njit

from .alphabet import KIND_SHIFT, LETTER_MASK, SIGN
from .normalise import is_word

_HASH_SIGN = SIGN << KIND_SHIFT | ord("#")
_TRAIL = 0xFFFFFF


def find_hashtags(characters: np.ndarray, bounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows of (start, end) in order, and each post's trail."""
    return _read_on(characters, bounds, np.flatnonzero(characters[: bounds[-1]] == _HASH_SIGN))


@njit(cache=True)
def _read_on(characters: np.ndarray, bounds: np.ndarray, signs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    hashtags, trails = np.empty((len(signs), 2), np.int64), np.zeros(len(bounds) - 1, np.int64)
    found = post = 0
    for start in signs:
        while bounds[post + 1] <= start:
            post += 1
        end, digest = int(start) + 1, 0
        while end < bounds[post + 1] and is_word(characters[end]):
            end, digest = end + 1, (digest * 131 + (characters[end] & LETTER_MASK)) & _TRAIL
        if end > start + 1:
            hashtags[found, 0], hashtags[found, 1], found = start, end, found + 1
            trails[post] = (trails[post] << 8 | digest % 251 + 1) & _TRAIL
    return hashtags[:found], trails


@njit(cache=True)
def follow(trail: int, new: int) -> tuple[int, bool]:
    """An author's trail after a post whose own is `new`, and whether the post repeats a tag."""
    earlier, repeats = trail, False
    for shift in (16, 8, 0):
        tag = new >> shift & 0xFF
        if tag:
            repeats |= (tag == earlier & 0xFF) | (tag == earlier >> 8 & 0xFF) | (tag == earlier >> 16)
            if tag == trail >> 8 & 0xFF:
                trail = trail & 0xFF0000 | (trail & 0xFF) << 8 | tag
            elif tag != trail & 0xFF:
                trail = (trail << 8 | tag) & _TRAIL
    return trail, repeats
