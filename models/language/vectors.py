"""The bundled table of word meanings: the large model's view of each common lemma, small enough to ship."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TypeVar

import numpy as np
from sklearn.decomposition import PCA

from ..packing import pack, unpack
from .encoder import Encoder

T = TypeVar("T")
BUNDLED_VECTORS = Path(__file__).with_name("vectors-1.model")
DIMENSIONS = 128
# One step is about a third of a coordinate's spread: coarse enough to compress well, too fine to change a neighbour.
_STEP = 1 / 32


@dataclass
class WordVectors:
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


def distil(lemmas: Mapping[str, Sequence[str]], encoder: Encoder) -> WordVectors:
    """`lemmas` are listed by language. Each language's mean is removed, so that only meaning is left."""
    encoded = [encoder.encode(each) for each in lemmas.values()]
    reduced = PCA(DIMENSIONS, svd_solver="covariance_eigh").fit_transform(np.vstack([x - x.mean(0) for x in encoded]))
    listed, first = np.unique([lemma for each in lemmas.values() for lemma in each], return_index=True)
    return WordVectors(listed.tolist(), np.round(unit(reduced[first]) / _STEP).astype(np.int8))


@cache
def bundled_vectors() -> WordVectors:
    return load_packed(BUNDLED_VECTORS, WordVectors)


def load_packed(path: Path, kind: type[T]) -> T:
    return unpack(zlib.decompress(path.read_bytes()), kind)


def save_packed(value: object, path: Path) -> None:
    path.write_bytes(zlib.compress(pack(value), 9))
