"""Spells out the most informative entries of each class's dictionary, which itself holds only hashes."""

import re

import numpy as np

from ..dictionary import ZERO_WEIGHT, Dictionary, addresses
from ..grams import WORDS, key_buffer, list_grams, place_buffer
from ..model import Entry
from ..normalise import BLANK, origins
from .profiles import Profiles

ENTRIES = 300
_WORD_KINDS = ("word", "pair", "shape")


def glossary_of(
    profiles: Profiles, dictionary: Dictionary, classes: tuple[str, ...], as_in_papers: bool
) -> dict[str, list[Entry]]:
    # Any occurrence of a row serves to spell it.
    found, own = profiles.found, len(profiles.windows.author)
    example = np.zeros(len(dictionary.table), np.int32)
    example[found.rows[: found.bounds[own]]] = np.repeat(
        np.arange(own, dtype=np.int32), np.diff(found.bounds[: own + 1])
    )
    glossary = {}
    for number, name in enumerate(classes):
        scores = profiles.scores[number]
        if as_in_papers:
            rows, weights = profiles.counted_rows, np.ones(len(scores))
        else:
            weights = (dictionary.table[:, number + 2].astype(float) - ZERO_WEIGHT) * dictionary.scales[number + 1]
            telling = np.flatnonzero(profiles.kept[number] & (weights > 0))
            rows = telling[np.argsort(-scores[telling] * weights[telling], kind="stable")[:ENTRIES]]
        glossary[name] = [
            Entry(
                *_spell(profiles, int(example[row]), row), round(float(scores[row]), 2), round(float(weights[row]), 3)
            )
            for row in rows
        ]
    return glossary


def _spell(profiles: Profiles, window: int, row: int) -> tuple[str, str]:
    windows, vocabulary = profiles.windows, profiles.vocabulary
    post, start, end, _ = windows.cuts[window]
    characters, keys, places = windows.characters[start:end], key_buffer(), place_buffer()
    runs = list_grams(characters, vocabulary.kinds & ~WORDS, keys, places)
    count = list_grams(characters, vocabulary.kinds, keys, places)
    rows, tags = addresses(keys[:count], vocabulary.row_bits)
    at = int(np.argmax((rows == row) & (tags == vocabulary.tags[row, 0])))
    text, first = windows.texts[post], start - windows.bounds[post]
    origin = origins([text], windows.alphabet)[first:]
    spelled = "".join(" " if characters[each] == BLANK else text[origin[each]] for each in range(*places[:, at])) or " "
    kind = "characters" if at < runs else _WORD_KINDS[(at - runs) % 3]
    return (re.sub(r"\w+", _shape, spelled) if kind == "shape" else spelled.lower()), kind


def _shape(word: re.Match[str]) -> str:
    return "".join("A" if each.isupper() else "9" if each.isdigit() else "a" for each in (word[0][0], word[0][-1]))
