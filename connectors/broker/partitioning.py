"""Which partition owns an author: the one that Kafka's default partitioner picks for the author's id as key."""

import numba
import numpy as np
from numpy.typing import NDArray

_SEED, _MIX, _LOW_32 = 0x9747B28C, 0x5BD1E995, 0xFFFFFFFF


def partitions_of(authors: list[str], partitions: int) -> NDArray[np.int64]:
    keys = list(map(str.encode, authors))
    lengths = np.fromiter(map(len, keys), np.int64, len(keys))
    return (_murmur2(np.frombuffer(b"".join(keys), np.uint8), lengths) & 0x7FFFFFFF) % partitions


@numba.njit(cache=True)
def _murmur2(data: NDArray[np.uint8], lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    """kafka-python's own costs more per key than scoring a post does."""
    hashes, start = np.empty(len(lengths), np.int64), 0
    for key, length in enumerate(lengths):
        value, end = _SEED ^ length, start + length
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
