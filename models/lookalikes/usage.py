"""Which grams each author uses."""

from typing import Any

import numpy as np
from numba import njit
from scipy import sparse

from ..grams import MAX_GRAMS, WORDS, key_buffer, list_grams
from .writing import Writing

_KEY_BITS = 21
_WINDOWS_AT_ONCE = 20_000


def usage(writing: Writing) -> Any:
    """A sparse row for each author. Each family of grams has its own length in it, however many grams it has."""
    triples, fives = (_counts(writing, 1 << length - 1) for length in (3, 5))
    words, pairs, shapes = (_counts(writing, WORDS, slice(first, None, 3)) for first in range(3))
    # Rare grams tell what an author writes about, and common ones how, so two families come in both weightings.
    families = [*map(_by_rarity, (triples, fives, words, pairs)), fives, words]
    return sparse.hstack([*map(_unit, families), _unit(_by_rarity(shapes)) * np.float32(0.84)], format="csr")


def _counts(writing: Writing, kinds: int, chosen: slice = slice(None)) -> Any:
    """Damped counts of the grams that more than one author uses. `chosen` picks from a window's list of them."""
    counts: Any = sparse.csr_array((writing.size, 1 << _KEY_BITS), dtype=np.float32)
    for start in range(0, len(writing.windows), _WINDOWS_AT_ONCE):
        part = slice(start, start + _WINDOWS_AT_ONCE)
        keys, sizes = _keys(writing.characters, writing.windows[part], kinds)
        authors = np.repeat(writing.authors[part], sizes)[chosen]
        # One sort of plain numbers is several times faster than letting SciPy merge the repeats.
        cells, repeats = np.unique(authors << _KEY_BITS | keys[chosen] >> 32 - _KEY_BITS, return_counts=True)
        places = (cells >> _KEY_BITS).astype(np.int32), (cells % (1 << _KEY_BITS)).astype(np.int32)
        counts += sparse.csr_array((repeats.astype(np.float32), places), shape=counts.shape)
    counts.data = 1 + np.log(counts.data)
    return counts[:, np.bincount(counts.indices, minlength=counts.shape[1]) > 1]


@njit(cache=True)
def _keys(characters: np.ndarray, windows: np.ndarray, kinds: int) -> tuple[np.ndarray, np.ndarray]:
    keys, listed, sizes = key_buffer(), np.empty(len(windows) * MAX_GRAMS, np.uint32), np.empty(len(windows), np.int64)
    count = 0
    for at, window in enumerate(windows):
        sizes[at] = list_grams(characters[window[1] : window[2]], kinds, keys, None)
        listed[count : count + sizes[at]] = keys[: sizes[at]]
        count += sizes[at]
    return listed[:count], sizes


def _by_rarity(counts: Any) -> Any:
    users = np.bincount(counts.indices, minlength=counts.shape[1])
    return counts.multiply(np.log(counts.shape[0] / users, dtype=np.float32) + np.float32(0.5)).tocsr()


def _unit(rows: Any) -> Any:
    return rows.multiply(1 / np.sqrt(rows.power(2).sum(axis=1)).clip(1e-9)[:, None]).tocsr()
