"""Which partition owns an author: the one that Kafka's default partitioner picks for the author's id as key."""

import numba
import numpy as np
from numpy.typing import NDArray

_SEED, _MIX, _LOW_32 = 0x9747B28C, 0x5BD1E995, 0xFFFFFFFF


def partitions_of(authors: list[str], partitions: int) -> NDArray[np.int64]:
    keys = np.frombuffer("".join(authors).encode(), np.uint8)
    return (_murmur2(keys, np.fromiter(map(len, authors), np.int64, len(authors))) & 0x7FFFFFFF) % partitions


@numba.njit(cache=True)
def _murmur2(data: NDArray[np.uint8], characters: NDArray[np.int64]) -> NDArray[np.int64]:
    """kafka-python's own costs more per key than scoring a post does."""
    hashes, start = np.empty(len(characters), np.int64), 0
    is_ascii = characters.sum() == len(data)
    for key, count in enumerate(characters):
        end = start + count * is_ascii
        for _ in range(0 if is_ascii else count):
            end += 1 + (data[end] >= 0xC0) + (data[end] >= 0xE0) + (data[end] >= 0xF0)  # a character of UTF-8
        value = _SEED ^ (end - start)
        for at in range(start, end, 4):
            word = 0
            for byte in range(min(4, end - at)):
                word |= np.int64(data[at + byte]) << 8 * byte
            if at + 4 <= end:
                word = word * _MIX & _LOW_32
                value = (value * _MIX ^ (word ^ word >> 24) * _MIX) & _LOW_32
            else:
                value = (value ^ word) * _MIX & _LOW_32
        value = (value ^ value >> 13) * _MIX & _LOW_32
        hashes[key], start = value ^ value >> 15, end
    return hashes
