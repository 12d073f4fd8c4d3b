"""The dictionary of grams, and a window's profiles: weighted sums over the entries found in it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numba import njit

from .errors import require
from .grams import WINDOW, WORDS, key_buffer, list_grams, list_touching, place_buffer

# A row of the table is bytes: the tag that tells its gram from others that hash there, then its weights. The first
# weight is its familiarity, which tells the model's languages from others, and the rest make the profiles.
ZERO_WEIGHT = 128
MAX_ROW_BITS = 24
_NO_HASHTAGS = np.empty((0, 2), np.int64)


class Measures(NamedTuple):
    familiarity: np.ndarray  # f32[windows]
    inputs: np.ndarray  # f32[profiles + 2, windows]: the profiles, the window's length and its post's length
    untagged: np.ndarray  # the same without the grams that touch a hashtag


@dataclass(frozen=True)
class Dictionary:
    table: np.ndarray  # u8[a power of two, a multiple of 8]
    scales: np.ndarray  # f32[1 + profiles]: what one step of a weight is worth
    kinds: int
    strangeness: float = 0.0  # what a gram outside the dictionary takes off the familiarity

    def __post_init__(self) -> None:
        table, scales = self.table, self.scales
        require(table.dtype == np.uint8 and table.ndim == 2 and table.shape[1] % 8 == 0, "bad dictionary table")
        require(2 <= len(table) <= 1 << MAX_ROW_BITS and len(table).bit_count() == 1, "bad dictionary size")
        require(scales.dtype == np.float32 and scales.ndim == 1 and 1 < len(scales) < table.shape[1], "bad profiles")
        require((np.abs(scales) < 1e6).all() and 0 < self.kinds < 2 * WORDS, "bad profile scales or gram kinds")
        require(0 <= self.strangeness <= 1, "bad strangeness")

    @property
    def row_bits(self) -> int:
        return len(self.table).bit_length() - 1

    @property
    def profiles(self) -> int:
        return len(self.scales) - 1

    def measure(
        self, characters: np.ndarray, windows: np.ndarray, raw: bool, hashtags: np.ndarray = _NO_HASHTAGS
    ) -> Measures:
        """Unless `raw`, sums are divided by the root of the length, which keeps their noise level."""
        words = self.table.view(np.uint64)
        whole, untagged = _measure(
            characters, windows, hashtags, words, self.row_bits, self.scales, self.kinds, self.strangeness, raw
        )
        return Measures(whole[0], whole[1:], untagged[1:])


@njit(cache=True, inline="always")
def _address(key: np.uint32, row_bits: int) -> tuple[np.uint32, np.uint32]:
    """The key's row, and its tag, which is never 0: that marks an empty row."""
    tag = np.uint8(key >> np.uint32(MAX_ROW_BITS - row_bits))
    return np.uint32(key >> np.uint32(32 - row_bits)), np.uint32(max(tag, np.uint8(1)))


@njit(cache=True)
def addresses(keys: np.ndarray, row_bits: int) -> tuple[np.ndarray, np.ndarray]:
    rows, tags = np.empty_like(keys), np.empty_like(keys)
    for at, key in enumerate(keys):
        rows[at], tags[at] = _address(key, row_bits)
    return rows, tags


@njit(cache=True)
def find_rows(keys: np.ndarray, words: np.ndarray, row_bits: int, rows: np.ndarray) -> int:
    """Writes the rows of the keys that the dictionary holds. It never branches, so the cache misses overlap."""
    found = np.uint64(0)
    for key in keys:
        row, tag = _address(key, row_bits)
        rows[found] = row
        found += np.uint64(np.uint8(words[row, 0]) == tag)
    return int(found)


@njit(cache=True)
def _measure(
    characters: np.ndarray,
    windows: np.ndarray,
    hashtags: np.ndarray,
    words: np.ndarray,
    row_bits: int,
    scales: np.ndarray,
    kinds: int,
    strangeness: float,
    raw: bool,
) -> np.ndarray:
    measures = np.empty((2, len(scales) + 2, len(windows)), np.float32)
    keys, touching, rows, places = key_buffer(), key_buffer(), key_buffer(), place_buffer()
    totals, tagged, first = np.empty(words.shape[1] * 8, np.int32), np.empty(words.shape[1] * 8, np.int32), 0
    for window in range(len(windows)):
        start, end = windows[window, 1], windows[window, 2]
        while first < len(hashtags) and hashtags[first, 1] <= start:
            first += 1
        last = first
        while last < len(hashtags) and hashtags[last, 0] < end:
            last += 1
        text, marked = characters[start:end], 0
        if last > first:
            grams, marked = list_touching(text, kinds, keys, places, hashtags[first:last], start, touching)
        else:
            grams = list_grams(text, kinds, keys, None)
        found = find_rows(keys[:grams], words, row_bits, rows)
        _add_rows(words, rows[:found], totals)
        if marked:
            _add_rows(words, rows[: find_rows(touching[:marked], words, row_bits, rows)], tagged)
        length = np.float32(np.sqrt((end - start) / WINDOW))
        for lane in range(len(scales)):
            step, total = scales[lane] if raw and lane else scales[lane] / length, totals[lane + 1]
            measures[0, lane, window] = np.float32(total) * step
            measures[1, lane, window] = np.float32(total - tagged[lane + 1] if marked else total) * step
        measures[0, 0, window] -= strangeness * (grams - found) / length
        measures[0, -2, window] = measures[1, -2, window] = length
        measures[0, -1, window] = measures[1, -1, window] = np.log(windows[window, 3])
    return measures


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
