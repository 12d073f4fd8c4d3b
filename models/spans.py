"""Which words of a post drove its score, read from the dictionary's weights and the network's slopes."""

import numpy as np

from .dictionary import ZERO_WEIGHT, addresses
from .grams import MAX_GRAMS, cut_windows, key_buffer, list_grams
from .normalise import BLANK, normalise, origins
from .post_level import PostLevel

MAX_WORDS = 8
# A word is marked when it pushes at least this share as hard as the strongest one.
MIN_SHARE = 0.3


def find_spans(level: PostLevel, text: str, group: int) -> list[tuple[int, int]]:
    characters, bounds, abstention, _ = normalise([text], level.alphabet)
    if abstention[0]:
        return []
    characters = characters[: bounds[1]]
    push = _push_per_character(level, characters, cut_windows(bounds, abstention, level.as_in_papers), group)
    edges = np.flatnonzero(np.diff(characters != BLANK, prepend=False, append=False))
    starts, ends = edges[::2], edges[1::2]
    per_word = np.add.reduceat(push, starts)
    strongest = np.argsort(-per_word, kind="stable")[:MAX_WORDS]
    origin = origins(text, level.alphabet)
    spans: list[tuple[int, int]] = []
    for word in sorted(strongest[per_word[strongest] > max(0, MIN_SHARE * per_word.max())]):
        start, end = int(origin[starts[word]]), int(origin[ends[word] - 1]) + 1
        if spans and text[spans[-1][1] : start].isspace():
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _push_per_character(level: PostLevel, characters: np.ndarray, windows: np.ndarray, group: int) -> np.ndarray:
    dictionary = level.dictionary
    slopes = _slopes(level, dictionary.measure(characters, windows, level.as_in_papers)[1], group)
    keys, places = key_buffer(), np.empty((MAX_GRAMS, 2), np.int64)
    steps = np.zeros(len(characters) + 1)
    for (_, start, end, _), slope in zip(windows, slopes, strict=True):
        count = list_grams(characters[start:end], dictionary.kinds, keys, places)
        rows, tags = addresses(keys[:count], dictionary.row_bits)
        entries = dictionary.table[rows]
        weights = (entries[:, 2 : len(slope) + 2].astype(float) - ZERO_WEIGHT) * dictionary.scales[1:]
        first, last = places[:count].T
        push = weights @ slope * (entries[:, 0] == tags) / np.maximum(last - first, 1)
        np.add.at(steps, start + first, push)
        np.add.at(steps, start + last, -push)
    return np.cumsum(steps)[:-1]


def _slopes(level: PostLevel, profiles: np.ndarray, group: int) -> np.ndarray:
    """[windows, profiles]: the mean slope on the way from an empty window to this one (integrated gradients)."""
    count, step = level.dictionary.profiles, 0.05
    way = np.ones((len(profiles), 1, 1, 8))
    way[:count] = np.linspace(0, 1, 8)
    nudges = step * np.eye(len(profiles), count + 1)[:, None, :, None]
    nudges[:, :, count] = 0
    points = profiles[:, :, None, None] * way + nudges
    odds = level.networks(points.reshape(len(profiles), -1))[group + 1].reshape(points.shape[1:]).mean(axis=2)
    return (odds[:, :count] - odds[:, count:]) / step
