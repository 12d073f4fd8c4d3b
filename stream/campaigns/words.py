"""One pass over the posts' characters, for the fingerprints of their words and links."""

from typing import NamedTuple

import numpy as np
from numba import njit

from ...models.alphabet import DIGIT, KIND_SHIFT, LETTER_MASK, SIZE, SPACE
from ...models.normalise import code_points

BANDS, _ROWS = 4, 3  # texts of Jaccard similarity 0.8 share a band 94 times in 100
MIN_WORDS = 4  # fewer are alike by chance, unless they push a hashtag
_MAX_WORDS = 48  # more would fill the sketch
_MIX = np.uint64(0x9E3779B97F4A7C15)
_ORDERS = np.array([pow(0x2C9277B5, n + 1, 2**32) for n in range(BANDS * _ROWS)], np.uint32)
_HTTP, _HTTPS, _WWW, _UTM = map(tuple, (b"http://", b"https://", b"www.", b"utm_"))
_AT, _COLON, _HASH, _ELLIPSIS, _FIRST_IDEOGRAPH = map(ord, "@:#…⺀")
_CLOSING = np.isin(np.arange(128), list(b"/.,;:!?&)]\"'"))


class Prints(NamedTuple):
    """A row for each text. Zero stands for none."""

    bands: np.ndarray  # MinHash of the set of words
    sketch: np.ndarray  # that set in 128 bits
    links: np.ndarray  # the first few


def prints_of(texts: list[str], alphabet: np.ndarray) -> Prints:
    codes = code_points(" ".join([*texts, ""]))
    return Prints(*_prints(codes, np.fromiter(map(len, texts), np.int64, len(texts)) + 1, alphabet))


@njit(cache=True)
def _prints(codes: np.ndarray, lengths: np.ndarray, alphabet: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    bands, links = np.zeros((len(lengths), BANDS), np.uint64), np.zeros((len(lengths), BANDS), np.uint64)
    sketch, words, start = np.zeros((len(lengths), 2), np.uint64), np.empty(_MAX_WORDS + 1, np.uint64), 0
    for post, length in enumerate(lengths):
        text = codes[start : start + length]
        count = _read(text, alphabet, words, links[post])
        start += length
        if count < MIN_WORDS and not (count and _HASH in text):
            continue
        for at in range(count):
            word = words[at] = _mixed(words[at])
            sketch[post, word >> np.uint64(63)] |= np.uint64(1) << (word >> np.uint64(57) & np.uint64(63))
        for order in range(BANDS * _ROWS):
            least = np.uint32(0xFFFFFFFF)
            for at in range(count):
                least = min(least, np.uint32(np.uint32(words[at]) * _ORDERS[order]))
            bands[post, order // _ROWS] = _mixed(bands[post, order // _ROWS] + np.uint64(least))
    return bands, sketch, links


@njit(cache=True)
def _read(text: np.ndarray, alphabet: np.ndarray, words: np.ndarray, links: np.ndarray) -> int:
    """Fills `words` and `links` from a text that ends in a space, and returns the number of words."""
    count, word, resume = np.int64(0), np.uint64(0), np.int64(0)
    for at in range(len(text)):
        code = text[at]
        entry = alphabet[np.uint64(min(code, SIZE - 1))]
        if at < resume or not entry:
            continue
        if code == _AT:
            resume = _next_space(text, at, alphabet)
        elif code == _COLON and (_has(text, at - 4, _HTTP) or _has(text, at - 5, _HTTPS)):
            word, resume = np.uint64(0), _next_space(text, at, alphabet)
            _add_link(text[at + 3 : resume], links)
        else:
            # Without branches, which word ends would mispredict. Scripts without spaces count by the character.
            is_letter = entry >> KIND_SHIFT >= DIGIT
            ends = (not is_letter) | (code >= _FIRST_IDEOGRAPH)
            word += np.uint64(is_letter) * (word * np.uint64(65_598) + np.uint64(entry & LETTER_MASK))
            words[np.uint64(count)] = word
            count = min(count + np.int64(ends & (word != 0)), _MAX_WORDS)
            word *= np.uint64(not ends)
    return int(count)


@njit(cache=True)
def _next_space(text: np.ndarray, start: int, alphabet: np.ndarray) -> int:
    for at in range(start, len(text)):
        if alphabet[min(text[at], SIZE - 1)] >> KIND_SHIFT == SPACE:
            return at
    return len(text)


@njit(cache=True)
def _add_link(link: np.ndarray, links: np.ndarray) -> None:
    """Leaves out `www.`, the fragment, tracking parameters and closing punctuation."""
    digest = kept = np.uint64(0)
    for at in range(len(_WWW) if _has(link, 0, _WWW) else 0, len(link)):
        if link[at] == _ELLIPSIS:
            return  # cut short by the platform
        if link[at] == _HASH or (digest != kept and _has(link, at, _UTM)):
            break
        digest = _mixed(digest + np.uint64(link[at]))
        if not _CLOSING[min(link[at], 127)]:
            kept = digest
    for slot in range(len(links)):
        if links[slot] == 0 or links[slot] == kept:
            links[slot] = kept
            return


@njit(cache=True)
def _has(text: np.ndarray, at: int, letters: tuple[int, ...]) -> bool:
    found = 0 <= at <= len(text) - len(letters)
    for offset in range(len(letters)):
        found = found and text[at + offset] == letters[offset]
    return found


@njit(cache=True)
def _mixed(value: np.uint64) -> np.uint64:
    value = (value ^ value >> np.uint64(32)) * _MIX
    return (value ^ value >> np.uint64(29)) * _MIX
