"""Which words of a post drove its score, read from the dictionary's weights and the network's slopes."""

import numpy as np
from numba import njit

from .dictionary import ZERO_WEIGHT, addresses
from .grams import cut_windows, key_buffer, list_grams, place_buffer
from .normalise import BLANK, normalise, origins
from .post_level import PostLevel

MAX_WORDS = 8
# A word is marked when it pushes at least this share as hard as the strongest one.
MIN_SHARE = 0.3
_STEPS, _NUDGE = 4, 0.05

Spans = list[tuple[int, int]]


def find_spans(level: PostLevel, texts: list[str], groups: list[int]) -> list[Spans]:
    characters, bounds, abstention, _ = normalise(texts, level.alphabet)
    windows, dictionary = cut_windows(bounds, abstention, level.as_in_papers), level.dictionary
    profiles = dictionary.measure(characters, windows, level.as_in_papers).inputs
    slopes = _slopes(level, profiles, np.array(groups, np.int64)[windows[:, 0]]) * dictionary.scales[1:]
    push = _push(characters, windows, slopes, dictionary.table, dictionary.row_bits, dictionary.kinds)
    found: list[Spans] = [[] for _ in texts]
    words = _strongest_words(characters, bounds, push, origins(texts, level.alphabet))
    for post, start, end in words.tolist():
        if found[post] and texts[post][found[post][-1][1] : start].isspace():
            start = found[post].pop()[0]
        found[post].append((start, end))
    return found


def _slopes(level: PostLevel, profiles: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """[windows, profiles]: the mean slope on the way from an empty window to this one (integrated gradients)."""
    count, windows = level.dictionary.profiles, np.arange(len(groups))
    slopes = np.zeros((count, len(windows)))
    for share in (np.arange(_STEPS) + 0.5) / _STEPS:
        point = profiles.copy()
        point[:count] *= share
        here = level.networks(point)[groups + 1, windows]
        for profile in range(count):
            nudged = point.copy()
            nudged[profile] += _NUDGE
            slopes[profile] += level.networks(nudged)[groups + 1, windows] - here
    return np.ascontiguousarray(slopes.T) / (_STEPS * _NUDGE)


@njit(cache=True)
def _push(
    characters: np.ndarray, windows: np.ndarray, slopes: np.ndarray, table: np.ndarray, row_bits: int, kinds: int
) -> np.ndarray:
    """Each gram's effect on the score, shared among its characters."""
    push, keys, places = np.zeros(len(characters)), key_buffer(), place_buffer()
    for window in range(len(windows)):
        start, end = windows[window, 1], windows[window, 2]
        rows, tags = addresses(keys[: list_grams(characters[start:end], kinds, keys, places)], row_bits)
        for gram, row in enumerate(rows):
            if table[row, 0] == tags[gram]:
                effect, first, last = 0.0, start + places[0, gram], start + places[1, gram]
                for profile in range(slopes.shape[1]):
                    effect += (np.int64(table[row, profile + 2]) - ZERO_WEIGHT) * slopes[window, profile]
                for at in range(first, last):
                    push[at] += effect / (last - first)
    return push


@njit(cache=True)
def _strongest_words(characters: np.ndarray, bounds: np.ndarray, push: np.ndarray, origin: np.ndarray) -> np.ndarray:
    """Rows of (post, start, end) in the original text, in order."""
    words, count = np.empty((MAX_WORDS * (len(bounds) - 1), 3), np.int64), 0
    for post in range(len(bounds) - 1):
        first, last = bounds[post], bounds[post + 1]
        starts, pushes, size = np.empty(last - first + 2, np.int64), np.zeros(last - first + 1), 1
        starts[0] = first
        for at in range(first, last):
            pushes[size - 1] += push[at]
            if characters[at] == BLANK:
                starts[size], size = at + 1, size + 1
        starts[size], marked = last + 1, np.zeros(size, np.bool_)
        least = max(0.0, MIN_SHARE * pushes[:size].max())
        for _ in range(MAX_WORDS):
            word = pushes[:size].argmax()
            marked[word] |= pushes[word] > least
            pushes[word] = 0
        for word in range(size):
            if marked[word] and starts[word] < starts[word + 1] - 1:
                words[count, 0], words[count, 1] = post, origin[starts[word]]
                words[count, 2], count = origin[starts[word + 1] - 2] + 1, count + 1
    return words[:count]
