"""The dictionary of grams, and a window's profiles: weighted sums over the entries found in it."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from .errors import require
from .grams import WINDOW, WORDS, key_buffer, list_grams

# A row of the table is bytes: the tag that tells its gram from others that hash there, then one weight per profile.
ZERO_WEIGHT = 128
MAX_ROW_BITS = 24


@dataclass(frozen=True)
class Dictionary:
    table: np.ndarray  # u8[a power of two, a multiple of 8]
    scales: np.ndarray  # f32[profiles]: what one step of a weight is worth
    kinds: int
    by_length: bool  # whether sums are divided by the root of the window's length; the papers use raw counts

    def __post_init__(self) -> None:
        table, scales = self.table, self.scales
        require(table.dtype == np.uint8 and table.ndim == 2 and table.shape[1] % 8 == 0, "bad dictionary table")
        require(2 <= len(table) <= 1 << MAX_ROW_BITS and len(table).bit_count() == 1, "bad dictionary size")
        require(scales.dtype == np.float32 and scales.ndim == 1 and 0 < len(scales) < table.shape[1], "bad profiles")
        require((np.abs(scales) < 1e6).all() and 0 < self.kinds < 2 * WORDS, "bad profile scales or gram kinds")

    @property
    def row_bits(self) -> int:
        return len(self.table).bit_length() - 1

    @property
    def inputs(self) -> int:
        return len(self.scales) + 2

    def profiles(self, characters: np.ndarray, windows: np.ndarray) -> np.ndarray:
        """f32[inputs, windows]: each profile, then the window's length and the share of its grams that are known."""
        words = self.table.view(np.uint64)
        return _profiles(characters, windows, words, self.row_bits, self.scales, self.kinds, self.by_length)


@njit(cache=True, inline="always")
def address(key: np.uint32, row_bits: int) -> tuple[np.uint32, np.uint32]:
    """The key's row, and its tag, which is never 0: that marks an empty row."""
    tag = np.uint8(key >> np.uint32(MAX_ROW_BITS - row_bits))
    return np.uint32(key >> np.uint32(32 - row_bits)), np.uint32(max(tag, np.uint8(1)))


@njit(cache=True)
def find_rows(keys: np.ndarray, words: np.ndarray, row_bits: int, rows: np.ndarray) -> int:
    """Writes the rows of the keys that the dictionary holds. It never branches, so the cache misses overlap."""
    found = np.uint64(0)
    for key in keys:
        row, tag = address(key, row_bits)
        rows[found] = row
        found += np.uint64(np.uint8(words[row, 0]) == tag)
    return int(found)


@njit(cache=True)
def _profiles(
    characters: np.ndarray,
    windows: np.ndarray,
    words: np.ndarray,
    row_bits: int,
    scales: np.ndarray,
    kinds: int,
    by_length: bool,
) -> np.ndarray:
    profiles = np.empty((len(scales) + 2, len(windows)), np.float32)
    keys, rows, totals = key_buffer(), key_buffer(), np.empty(words.shape[1] * 8, np.int32)
    for window in range(len(windows)):
        start, end = windows[window, 1], windows[window, 2]
        grams = list_grams(characters[start:end], kinds, keys, None)
        found = find_rows(keys[:grams], words, row_bits, rows)
        _add_rows(words, rows[:found], totals)
        length = np.float32(np.sqrt((end - start) / WINDOW))
        factor = np.float32(1) / length if by_length else np.float32(1)
        for profile in range(len(scales)):
            profiles[profile, window] = np.float32(totals[profile + 1]) * scales[profile] * factor
        profiles[-2, window], profiles[-1, window] = length, found / max(grams, 1)
    return profiles


@njit(cache=True, inline="always")
def _add_rows(words: np.ndarray, rows: np.ndarray, totals: np.ndarray) -> None:
    """Adds eight weights at a time, in the 16-bit lanes of two integers, which 256 rows cannot overflow."""
    alternate, byte = np.uint64(0x00FF00FF00FF00FF), np.uint64(8)
    totals[:] = -ZERO_WEIGHT * len(rows)
    for first in range(0, len(rows), 256):
        block = rows[first : first + 256]
        for column in range(words.shape[1]):
            even = odd = np.uint64(0)
            for row in block:
                word = words[row, column]
                even += word & alternate
                odd += word >> byte & alternate
            for lane in range(4):
                totals[8 * column + 2 * lane] += np.uint16(even >> np.uint64(16 * lane))
                totals[8 * column + 2 * lane + 1] += np.uint16(odd >> np.uint64(16 * lane))
