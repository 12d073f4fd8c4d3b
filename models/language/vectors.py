"""The bundled table of word meanings: the large model's view of each common lemma, small enough to ship."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from .compressed import load_compressed

BUNDLED_VECTORS = Path(__file__).with_name("vectors-1.model")


@dataclass
class LemmaVectors:
    lemmas: list[str]
    table: np.ndarray

    @cached_property
    def rows(self) -> dict[str, int]:
        return {lemma: row for row, lemma in enumerate(self.lemmas)}

    def of(self, lemmas: Iterable[str]) -> np.ndarray:
        """Unit vectors, and zeros for unknown lemmas."""
        rows = np.array([self.rows.get(lemma, -1) for lemma in lemmas], int)
        return unit(self.table[rows] * (rows >= 0)[:, None])


def unit(vectors: np.ndarray) -> np.ndarray:
    vectors = vectors.astype(np.float32, copy=False)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


@cache
def bundled_vectors() -> LemmaVectors:
    return load_compressed(BUNDLED_VECTORS, LemmaVectors)
