"""The grams that may enter the dictionary, and where each window has them. Labels play no part here."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from ..dictionary import ZERO_WEIGHT, Dictionary, addresses, find_rows
from ..grams import key_buffer, list_grams

# More rows would fall out of the processor's cache, and slow scoring more than they help it.
MAX_ROW_BITS = 19


@dataclass(frozen=True)
class Occurrences:
    """Window `i` holds the rows `rows[bounds[i]:bounds[i + 1]]`."""

    rows: np.ndarray
    bounds: np.ndarray
    lengths: np.ndarray


@dataclass(frozen=True)
class Vocabulary:
    tags: np.ndarray  # u64[rows, 1]
    kinds: int

    @classmethod
    def of(cls, keys: np.ndarray, kinds: int) -> "Vocabulary":
        """When keys want the same row, the last of them gets it."""
        row_bits = min(max(len(keys), 256).bit_length() + 3, MAX_ROW_BITS)
        rows, tags = addresses(keys, row_bits)
        table = np.zeros((1 << row_bits, 1), np.uint64)
        table[rows, 0] = tags
        return cls(table, kinds)

    def __len__(self) -> int:
        return len(self.tags)

    @property
    def row_bits(self) -> int:
        return len(self).bit_length() - 1

    def find(self, characters: np.ndarray, windows: np.ndarray) -> Occurrences:
        rows, bounds = _find(characters, windows, self.kinds, self.tags, self.row_bits, _room(windows, self.kinds))
        return Occurrences(rows, bounds, windows[:, 2] - windows[:, 1])

    def weighted(self, weights: np.ndarray, strangeness: float = 0.0) -> Dictionary:
        """The dictionary with `weights[rows, lanes]` rounded to a byte each."""
        scales = (np.abs(weights).max(axis=0).clip(1e-9) / 127).astype(np.float32)
        steps = np.rint(weights / scales)
        table = np.full((len(self), (len(scales) + 8) // 8 * 8), ZERO_WEIGHT, np.uint8)
        table[:, 0] = self.tags[:, 0] * steps.any(axis=1)
        table[:, 1 : len(scales) + 1] = steps + ZERO_WEIGHT
        return Dictionary(table, scales, self.kinds, strangeness)


def shared_keys(characters: np.ndarray, windows: np.ndarray, author: np.ndarray, kinds: int) -> np.ndarray:
    """The grams that more than one author uses, the most widely used last."""
    parts = np.split(windows, np.flatnonzero(np.diff(author)) + 1)
    used = np.concatenate([_distinct_keys(characters, own, kinds) for own in parts])
    keys, users = np.unique(used, return_counts=True)
    return keys[users > 1][np.argsort(users[users > 1], kind="stable")]


def _distinct_keys(characters: np.ndarray, windows: np.ndarray, kinds: int) -> np.ndarray:
    keys = np.sort(_list_all(characters, windows, kinds, _room(windows, kinds)))
    return np.append(keys[:1], keys[1:][keys[1:] != keys[:-1]])


@njit(cache=True)
def _room(windows: np.ndarray, kinds: int) -> np.ndarray:
    per_character = 2 + sum([kinds >> bit & 1 for bit in range(8)])
    return np.empty((windows[:, 2] - windows[:, 1] + 2).sum() * per_character, np.uint32)


@njit(cache=True)
def _list_all(characters: np.ndarray, windows: np.ndarray, kinds: int, listed: np.ndarray) -> np.ndarray:
    keys, count = key_buffer(), 0
    for window in windows:
        for at in range(list_grams(characters[window[1] : window[2]], kinds, keys, None)):
            listed[count] = keys[at]
            count += 1
    return listed[:count]


@njit(cache=True)
def _find(
    characters: np.ndarray, windows: np.ndarray, kinds: int, tags: np.ndarray, row_bits: int, rows: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    keys, bounds = key_buffer(), np.zeros(len(windows) + 1, np.int64)
    for at, window in enumerate(windows):
        grams = list_grams(characters[window[1] : window[2]], kinds, keys, None)
        bounds[at + 1] = bounds[at] + find_rows(keys[:grams], tags, row_bits, rows[bounds[at] :])
    return rows[: bounds[-1]], bounds
