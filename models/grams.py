"""Windows, and the characters and combinations of characters (grams) in each, as 32-bit keys."""

import numpy as np
from numba import njit

from .alphabet import DIGIT, KIND_SHIFT, LETTER_MASK, SIGN
from .normalise import BLANK

WINDOW = 100
# A remainder shorter than half a window joins the window before it.
LONGEST_WINDOW = WINDOW + WINDOW // 2
MAX_RUN = 6
MAX_GRAMS = (LONGEST_WINDOW + 2) * (MAX_RUN + 4)
# Bits 0 to 5 of `kinds` ask for runs of 1 to 6 characters, and this one for words, word pairs and word shapes.
WORDS = 1 << MAX_RUN

_MIX = np.uint32(0x9E3779B1)
_WORD, _PAIR, _SHAPE = np.uint32(0x85EBCA6B), np.uint32(0xC2B2AE35), np.uint32(0x27D4EB2F)


@njit(cache=True)
def cut_windows(bounds: np.ndarray, abstention: np.ndarray, as_in_papers: bool) -> np.ndarray:
    """Rows of (post, start, end, how many windows the post has) for the posts that give evidence.

    The papers drop every remainder, so that all windows of a longer post are equal.
    """
    windows = np.empty((len(abstention) + bounds[-1] // WINDOW, 4), np.int64)
    count = 0
    for post in range(len(abstention)):
        if abstention[post]:
            continue
        first, last = bounds[post], bounds[post + 1]
        if as_in_papers and last - first > WINDOW:
            last -= (last - first) % WINDOW
        parts = max((last - first + WINDOW // 2) // WINDOW, 1)
        for part in range(parts):
            start = first + part * WINDOW
            windows[count, 0], windows[count, 1] = post, start
            windows[count, 2], windows[count, 3] = last if part == parts - 1 else start + WINDOW, parts
            count += 1
    return windows[:count]


@njit(cache=True)
def list_grams(window: np.ndarray, kinds: int, keys: np.ndarray, places: np.ndarray | None) -> int:
    """Writes the window's grams to `keys`, and their starts and ends to `places`. Returns how many."""
    count = _list_runs(window, kinds, keys, places)
    return _list_words(window, count, keys, places) if kinds & WORDS else count


@njit(cache=True)
def list_touching(
    window: np.ndarray,
    kinds: int,
    keys: np.ndarray,
    places: np.ndarray,
    spans: np.ndarray,
    origin: int,
    touching: np.ndarray,
) -> tuple[int, int]:
    """Like `list_grams`, and copies the grams that overlap `spans` to `touching`. Returns how many each holds.

    The spans are in order, and the window starts at `origin` among them. `places` is scratch space.
    """
    runs = _list_runs(window, kinds, keys, None)
    count = _list_words(window, runs, keys, places) if kinds & WORDS else runs
    size, block, marked = len(window) + 2, 0, np.uint64(0)
    # Runs lie in blocks of one length, in order of place, so theirs need not be written down.
    for extra in range(min(MAX_RUN, size)):
        if kinds >> extra & 1:
            done = 0
            for span in range(len(spans)):
                first = max(max(spans[span, 0] - origin, 0) - extra + 1, done)
                done = min(min(spans[span, 1] - origin, len(window)) + 1, size - extra)
                for at in range(block + first, block + done):
                    touching[marked] = keys[np.uint64(at)]
                    marked += np.uint64(1)
            block += size - extra
    at = runs
    for span in range(len(spans)):
        while at < count and places[1, at] <= spans[span, 0] - origin:
            at += 3
        # Of a token's three grams, its shape reaches furthest back. Tokens from the next span on wait for its turn.
        limit = spans[span + 1, 0] - origin if span + 1 < len(spans) else len(window)
        while at < count and places[0, at + 2] < spans[span, 1] - origin and places[1, at] <= limit:
            for gram in range(at, at + 3):
                touching[marked] = keys[gram]
                marked += np.uint64(places[0, gram] < spans[span, 1] - origin)
            at += 3
    return count, int(marked)


@njit(cache=True, inline="always")
def _mixed(digest: np.uint32, value: np.uint32) -> np.uint32:
    return np.uint32(np.uint32(digest ^ digest >> np.uint32(15) ^ value) * _MIX)


@njit(cache=True)
def _list_runs(window: np.ndarray, kinds: int, keys: np.ndarray, places: np.ndarray | None) -> int:
    # The tail of `keys` is scratch space: the letters between two blanks, and the run that starts at each.
    size = len(window) + 2
    letters, runs = keys[MAX_GRAMS : MAX_GRAMS + size], keys[MAX_GRAMS + size : MAX_GRAMS + 2 * size]
    letters[0] = letters[size - 1] = BLANK & LETTER_MASK
    for at in range(size - 2):
        letters[at + 1] = window[at] & LETTER_MASK
    runs[:] = _MIX
    count = 0
    for extra in range(min(MAX_RUN, size)):
        if not kinds % WORDS >> extra:
            break
        last, listed = letters[extra:], keys[count:]
        for at in range(size - extra):
            runs[at] = listed[at] = _mixed(runs[at], last[at])
        if kinds >> extra & 1:
            if places is not None:
                starts, ends = places[0][count:], places[1][count:]
                for at in range(size - extra):
                    starts[at], ends[at] = max(at - 1, 0), min(at + extra, size - 2)
            count += size - extra
    return count


@njit(cache=True)
def _list_words(window: np.ndarray, count: int, keys: np.ndarray, places: np.ndarray | None) -> int:
    """Each word or sign gives three grams: itself, itself after the one before, and the shape of the last three."""
    previous, shapes, at, previous_start, earlier_start = _PAIR, 0, 0, 0, 0
    while at < len(window):
        first, start = window[np.uint64(at)], at
        at += 1
        if first == BLANK:
            continue
        word, last = _mixed(_WORD, first & LETTER_MASK), first
        if first >> KIND_SHIFT == SIGN:
            shape = np.int64(first) & 0x7F | 0x80
        else:
            while at < len(window) and window[np.uint64(at)] >> KIND_SHIFT >= DIGIT:
                last = window[np.uint64(at)]
                word = _mixed(word, last & LETTER_MASK)
                at += 1
            shape = np.int64(first) >> KIND_SHIFT << 3 | np.int64(last) >> KIND_SHIFT
        is_spaced = at == len(window) or window[np.uint64(at)] == BLANK
        shapes = (shapes << 10 | shape << 2 | is_spaced << 1 | (at == len(window))) & 0x3FFFFFFF
        keys[count] = word
        keys[count + 1] = _mixed(np.uint32(previous * _PAIR), word)
        keys[count + 2] = _mixed(_mixed(_SHAPE, np.uint32(shapes)), _SHAPE)
        if places is not None:
            places[0, count], places[0, count + 1], places[0, count + 2] = start, previous_start, earlier_start
            places[1, count] = places[1, count + 1] = places[1, count + 2] = at
        previous, earlier_start, previous_start, count = word, previous_start, start, count + 3
    return count


@njit(cache=True)
def key_buffer() -> np.ndarray:
    return np.empty(MAX_GRAMS + 2 * (LONGEST_WINDOW + 2), np.uint32)


@njit(cache=True)
def place_buffer() -> np.ndarray:
    return np.empty((2, MAX_GRAMS), np.int16)
