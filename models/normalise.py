"""From raw posts to the author's own words: no links, mentions, emoji, quotations or doubled spaces."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np
from numba import njit

from .alphabet import DIGIT, KIND_SHIFT, LETTER_MASK, LOWER, SIZE, SPACE, STRANGE

ABSTENTIONS = ("", "too_short", "language", "repost")
TOO_SHORT, LANGUAGE, REPOST = 1, 2, 3
MIN_LETTERS = 8
# Low, because half of the letters of a Cyrillic text fold into Latin ones.
MAX_STRANGE_SHARE = 0.1
# Shorter quotations are scare quotes and titles, which are the author's own style.
MIN_QUOTATION = 30

BLANK = SPACE << KIND_SHIFT | ord(" ")
_AT, _QUOTE, _NEWLINE, _COLON, _DOT, _GREATER, _SEMICOLON, _UNDERSCORE, _DASH = map(ord, '@"\n:.>;_-')
_MARKS = np.isin(np.arange(128), (_AT, _QUOTE, _COLON, _DOT, _GREATER, _SEMICOLON))
_RT, _HTTP, _HTTPS, _WWW, _AMP = map(tuple, (b"rt ", b"http", b"https", b"www", b"&amp"))
_ACCENTED = re.compile(r"[^\W\d_][\u0300-\u036f]{1,8}")


class Texts(NamedTuple):
    """Normalised posts, end to end. Post `i` is `characters[bounds[i]:bounds[i + 1]]`."""

    characters: np.ndarray
    bounds: np.ndarray
    abstention: np.ndarray
    fingerprint: np.ndarray


def normalise(texts: list[str], alphabet: np.ndarray) -> Texts:
    return Texts(*_normalise(*_composed(texts), alphabet))


def origins(texts: list[str], alphabet: np.ndarray) -> np.ndarray:
    """For each character that `normalise` keeps, its offset in its own text."""
    return _origins(*_composed(texts), alphabet)


@njit(cache=True)
def _origins(codes: np.ndarray, lengths: np.ndarray, alphabet: np.ndarray) -> np.ndarray:
    offsets, start, count = np.empty(len(codes), np.int64), 0, 0
    for size in lengths:
        readable, folded, known = np.empty(size, np.int64), np.empty(size, np.uint32), 0
        for at in range(size):
            if codes[start + at] < SIZE and alphabet[codes[start + at]]:
                readable[known], folded[known], known = at, alphabet[codes[start + at]], known + 1
        length, _ = _keep_own_words(folded[:known], np.empty_like(folded), offsets[count:])
        for at in range(count, count + length):
            offsets[at] = readable[offsets[at]]
        start, count = start + size, count + length
    return offsets[:count]


def _composed(texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """The texts' code points and lengths, with a letter and its combining accents as one letter and filler."""
    codes = code_points("".join(texts))
    if _has_accents(codes):
        codes = code_points("".join([text if text.isascii() else _ACCENTED.sub(_compose, text) for text in texts]))
    return codes, np.fromiter(map(len, texts), np.int64, len(texts))


def _compose(letter: re.Match[str]) -> str:
    # The filler is ignored, and keeps every later offset as it was.
    return unicodedata.normalize("NFC", letter[0])[0].ljust(len(letter[0]), "\u200b")


@njit(cache=True)
def _has_accents(codes: np.ndarray) -> bool:
    found = False
    for at in range(len(codes)):
        found |= np.uint32(codes[at] - np.uint32(0x300)) < np.uint32(0x70)
    return bool(found)


def code_points(text: str) -> np.ndarray:
    return np.array([text], f"U{len(text) + 1}").view(np.uint32)[:-1]


@njit(cache=True)
def _normalise(
    codes: np.ndarray, lengths: np.ndarray, alphabet: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    characters = np.empty(len(codes), np.uint32)
    bounds = np.zeros(len(lengths) + 1, np.int64)
    abstention = np.zeros(len(lengths), np.uint8)
    fingerprint = np.empty(len(lengths), np.uint32)
    folded = np.empty(lengths.max() if len(lengths) else 0, np.uint32)
    start = 0
    for post in range(len(lengths)):
        readable = np.uint64(0)
        for code in codes[start : start + lengths[post]]:
            entry = alphabet[code if code < SIZE else np.uint32(0)]
            folded[readable] = entry
            readable += np.uint64(entry != 0)
        start += lengths[post]
        own = characters[bounds[post] :]
        length, is_repost = _keep_own_words(folded[:readable], own, None)
        bounds[post + 1] = bounds[post] + length
        fingerprint[post] = _fingerprint(own[:length])
        abstention[post] = REPOST if is_repost else _reason_to_abstain(own[:length])
    return characters, bounds, abstention, fingerprint


@njit(cache=True)
def _reason_to_abstain(text: np.ndarray) -> int:
    letters = strange = 0
    for at in range(len(text)):
        letters += text[at] >> KIND_SHIFT >= LOWER
        strange += text[at] >> KIND_SHIFT == STRANGE
    return LANGUAGE if strange > MAX_STRANGE_SHARE * letters else TOO_SHORT if letters < MIN_LETTERS else 0


@njit(cache=True)
def _fingerprint(text: np.ndarray) -> np.uint32:
    digest = np.uint64(1)
    for character in text:
        digest = digest * np.uint64(129) + np.uint64(character & LETTER_MASK)
    digest = (digest ^ digest >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
    return max(np.uint32(digest >> np.uint64(32)), np.uint32(1))


@njit(cache=True)
def _keep_own_words(text: np.ndarray, own: np.ndarray, kept: np.ndarray | None) -> tuple[int, bool]:
    """Copies the author's own words to `own`, and their offsets to `kept`. Returns how many, and if it is a repost."""
    length, resume, opened, after_space, is_repost = np.int64(0), np.int64(0), np.int64(-1), True, False
    for at in range(len(text)):
        if at < resume:
            continue
        character = text[at]
        if _MARKS[min(character & LETTER_MASK, 127)]:
            taken_back, resume = _borrowed(text, at)
            is_repost = resume > len(text) and length == taken_back
            if character & LETTER_MASK == _QUOTE:
                if opened >= 0 and length - opened > MIN_QUOTATION:
                    taken_back, resume = length - opened, at + 1
                opened = length if opened < 0 else -1
            if resume > at:
                length = max(length - taken_back, 0)
                after_space = length == 0 or own[length - 1] == BLANK
                continue
        is_space = character >> KIND_SHIFT == SPACE
        own[np.uint64(length)] = BLANK if is_space else character
        if kept is not None:
            kept[length] = at
        length += np.int64(not (is_space & after_space))
        after_space = is_space
    return int(length - np.int64(after_space and length > 0)), is_repost


@njit(cache=True)
def _borrowed(text: np.ndarray, at: int) -> tuple[int, int]:
    """For a mention, link, quoted line or `&amp;` that shows itself at `at`: how far back it starts, and its end.

    For anything else the end is `at`. What follows `RT @name` runs past the end of the text.
    """
    letter, end, before = text[at] & LETTER_MASK, at, 0
    if letter == _AT:
        while end + 1 < len(text) and is_word(text[end + 1]) and text[end] & LETTER_MASK in (_AT, _DOT, _DASH):
            end += 1
            while end < len(text) and is_word(text[end]):
                end += 1
        if end > at and _follows(text, at, _RT) and (at == 3 or not is_word(text[at - 4])):
            return 3, len(text) + 1
    elif letter == _SEMICOLON and _follows(text, at, _AMP):
        return 3, at + 1
    elif letter == _GREATER:
        start = at
        while start and text[start - 1] == BLANK:
            start -= 1
        if start == 0 or text[start - 1] & LETTER_MASK == _NEWLINE:
            while end < len(text) and text[end] & LETTER_MASK != _NEWLINE:
                end += 1
    else:
        if letter == _COLON:
            before = 5 if _follows(text, at, _HTTPS) else 4 if _follows(text, at, _HTTP) else 0
        elif letter == _DOT and _follows(text, at, _WWW) and (at == 3 or not is_word(text[at - 4])):
            before = 3
        while before and end < len(text) and text[end] >> KIND_SHIFT != SPACE:
            end += 1
    return before, end


@njit(cache=True)
def is_word(character: int) -> bool:
    return character >> KIND_SHIFT >= DIGIT or character & LETTER_MASK == _UNDERSCORE


@njit(cache=True)
def _follows(text: np.ndarray, at: int, letters: tuple[int, ...]) -> bool:
    matches = at >= len(letters)
    for offset in range(len(letters)):
        matches = matches and text[at - len(letters) + offset] & LETTER_MASK == letters[offset]
    return matches
