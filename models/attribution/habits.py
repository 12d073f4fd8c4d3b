"""How alike two texts are in four kinds of writing habit."""

import re
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..angles import inner_products
from ..normalise import code_points

_TOKEN = re.compile(r"\w+|[^\w ]")
_LETTERS = re.compile(r"[^\W\d]+")
_COMMON_WORDS = 200
_KEY_BITS = 21
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Likeness(NamedTuple):
    """Each is a matrix of inner products between all the texts."""

    characters: np.ndarray  # runs of four
    words: np.ndarray
    punctuation: np.ndarray  # runs of four, with every word reduced to "A" or "a"
    phrasing: np.ndarray  # pairs of common words, with the rarer words masked


def compare(texts: list[str]) -> Likeness:
    tokens = [_TOKEN.findall(text) for text in texts]
    common = {
        token for token, _ in Counter(t for text in tokens for t in dict.fromkeys(text)).most_common(_COMMON_WORDS)
    }
    masked = [
        [token if token in common or not token.isalnum() else _case(token) * 3 for token in text] for text in tokens
    ]
    return Likeness(
        characters=_products(_count_runs(list(map(code_points, texts)), 4)),
        words=_products(_count_runs(_numbered([list(map(str.lower, text)) for text in tokens]), 1)),
        punctuation=_products(_count_runs([code_points(_LETTERS.sub(lambda w: _case(w[0]), t)) for t in texts], 4)),
        phrasing=_products(_count_runs(_numbered(masked), 2)),
    )


def _case(word: str) -> str:
    return "A" if word[0].isupper() else "a"


def _numbered(texts: list[list[str]]) -> list[np.ndarray]:
    numbers: dict[str, int] = {}
    return [np.array([numbers.setdefault(token, len(numbers)) for token in text], np.uint32) for text in texts]


def _count_runs(texts: list[np.ndarray], length: int) -> sparse.csr_array:
    """How often each text has each run of `length` symbols, one hashed column a run."""
    symbols, owners = np.concatenate(texts), np.repeat(np.arange(len(texts)), list(map(len, texts)))
    count = max(len(symbols) - length + 1, 0)
    keys = np.ones(count, np.uint64)
    for offset in range(length):
        keys = ((keys ^ keys >> np.uint64(29)) + symbols[offset : offset + count]) * _MIX
    whole = owners[:count] == owners[length - 1 :]
    columns = (keys[whole] >> np.uint64(64 - _KEY_BITS)).astype(np.int32)
    entries = np.ones(len(columns), np.float32), (owners[:count][whole], columns)
    return sparse.csr_array(entries, shape=(len(texts), 1 << _KEY_BITS))


def _products(counts: Any) -> np.ndarray:
    """As in Burrows's Delta, each frequency is scaled by its spread, so a comma weighs no more than a semicolon."""
    texts = counts.shape[0]
    users = np.bincount(counts.indices, minlength=counts.shape[1])
    shared = np.flatnonzero(users >= np.clip(texts // 25, 2, 5))
    counts = counts[:, shared]
    roots = (sparse.diags_array(1 / counts.sum(axis=1).clip(1)) @ counts).sqrt()
    spread = np.sqrt((roots.power(2).mean(axis=0) - roots.mean(axis=0) ** 2).clip(1e-6))
    return inner_products(roots @ sparse.diags_array(1 / spread))
