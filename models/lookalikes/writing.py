"""Authors' posts as the detector reads them: normalised and cut into windows."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..grams import cut_windows
from ..normalise import normalise


class Writing(NamedTuple):
    characters: np.ndarray
    windows: np.ndarray
    authors: np.ndarray  # of each window, in rising order
    size: int  # how many authors, with or without windows

    def only(self, windows: np.ndarray) -> "Writing":
        return self._replace(windows=self.windows[windows], authors=self.authors[windows])

    def means(self, by_window: np.ndarray) -> np.ndarray:
        """For each author."""
        return np.bincount(self.authors, by_window, self.size) / np.bincount(self.authors, None, self.size).clip(1)

    def posts(self) -> np.ndarray:
        """How many of each author's posts could be read."""
        return np.bincount(self.authors[np.unique(self.windows[:, 0], return_index=True)[1]], None, self.size)


def read_writing(authors: Sequence[Sequence[str]], alphabet: np.ndarray) -> Writing:
    """A text that an author repeats counts once."""
    texts = normalise(list(chain.from_iterable(authors)), alphabet)
    owners = np.repeat(np.arange(len(authors)), list(map(len, authors)))
    skipped = np.ones(len(owners), np.uint8)
    skipped[np.unique(owners << 32 | texts.fingerprint, return_index=True)[1]] = 0
    windows = cut_windows(texts.bounds, texts.abstention | skipped, False)
    return Writing(texts.characters, windows, owners[windows[:, 0]], len(authors))
