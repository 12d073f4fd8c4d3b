"""Forms the dictionary and fits the profiles' weights."""

import numpy as np
from numba import njit

from ..dictionary import ZERO_WEIGHT, Dictionary, address, find_rows
from ..grams import MAX_GRAMS, WINDOW, key_buffer, list_grams


@njit(cache=True)
def window_keys(characters: np.ndarray, windows: np.ndarray, kinds: int) -> np.ndarray:
    keys, listed, count = key_buffer(), np.empty(len(windows) * MAX_GRAMS, np.uint32), 0
    for _, start, end in windows:
        grams = list_grams(characters[start:end], kinds, keys, None)
        listed[count : count + grams] = keys[:grams]
        count += grams
    return listed[:count].copy()


@njit(cache=True)
def lay_out(keys: np.ndarray, row_bits: int) -> np.ndarray:
    tags = np.zeros((1 << row_bits, 1), np.uint64)
    for key in keys:
        row, tag = address(key, row_bits)
        tags[row, 0] = tag
    return tags


def vocabulary(characters: np.ndarray, windows: np.ndarray, authors: np.ndarray, kinds: int, bits: int) -> np.ndarray:
    def distinct(keys: np.ndarray) -> np.ndarray:
        keys.sort()
        return keys[np.r_[True, keys[1:] != keys[:-1]]]

    parts = np.split(windows, np.flatnonzero(np.diff(authors)) + 1)
    keys, users = np.unique(
        np.concatenate([distinct(window_keys(characters, x, kinds)) for x in parts]), return_counts=True
    )
    keys, users = keys[users > 1], users[users > 1]
    return lay_out(keys[np.argsort(users, kind="stable")], bits)


@njit(cache=True)
def window_rows(
    characters: np.ndarray, windows: np.ndarray, kinds: int, tags: np.ndarray, bits: int
) -> tuple[np.ndarray, np.ndarray]:
    keys, rows, bounds = (
        key_buffer(),
        np.empty(len(windows) * MAX_GRAMS, np.uint32),
        np.zeros(len(windows) + 1, np.int64),
    )
    for at, (_, start, end) in enumerate(windows):
        grams = list_grams(characters[start:end], kinds, keys, None)
        bounds[at + 1] = bounds[at] + find_rows(keys[:grams], tags, bits, rows[bounds[at] :])
    return rows[: bounds[-1]], bounds


@njit(cache=True, fastmath=True)
def descend(
    rows: np.ndarray,
    bounds: np.ndarray,
    lengths: np.ndarray,
    labels: np.ndarray,
    order: np.ndarray,
    size: int,
    classes: int,
    rate: float,
) -> np.ndarray:
    weights = np.zeros((size, classes + 1), np.float32)
    odds, bias = np.zeros(classes, np.float32), np.zeros(classes, np.float32)
    for window in order:
        found, factor = rows[bounds[window] : bounds[window + 1]], np.float32(np.sqrt(WINDOW / lengths[window]))
        odds[:] = 0
        for row in found:
            for each in range(classes):
                odds[each] += weights[row, each]
        odds[:] = odds * factor + bias
        odds[:] = np.exp(odds - odds.max())
        odds /= odds.sum()
        odds[labels[window]] -= 1
        bias -= 0.01 * odds
        odds *= factor
        energy = (odds * odds).sum()
        for row in found:
            weights[row, classes] += energy
            step = np.float32(rate) / np.sqrt(weights[row, classes] + np.float32(1))
            for each in range(classes):
                weights[row, each] -= step * odds[each]
    return weights[:, :classes]


def quantise(tags: np.ndarray, weights: np.ndarray, kinds: int) -> Dictionary:
    scales = (np.maximum(np.abs(weights).max(axis=0), 1e-9) / 127).astype(np.float32)
    table = np.full((len(tags), (weights.shape[1] + 8) // 8 * 8), ZERO_WEIGHT, np.uint8)
    table[:, 0] = tags[:, 0]
    table[:, 1 : weights.shape[1] + 1] = np.rint(weights / scales) + ZERO_WEIGHT
    return Dictionary(table, scales, kinds, True)
