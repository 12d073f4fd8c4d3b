"""Angles between many sparse rows."""

from typing import Any

import numpy as np


def inner_products(rows: Any) -> np.ndarray:
    # The columns that many rows use multiply much faster as a dense block.
    widespread = np.bincount(rows.indices, minlength=rows.shape[1]) > rows.shape[0] / 30
    dense, rest = rows[:, widespread].toarray(), rows[:, ~widespread]
    return (dense @ dense.T).astype(float) + (rest @ rest.T).toarray()


def cosines(products: np.ndarray, origin: slice = slice(None)) -> np.ndarray:
    """From inner products to the cosines as seen from the mean of the rows in `origin`."""
    centred = products - products[origin].mean(axis=0)
    centred -= centred[:, origin].mean(axis=1, keepdims=True)
    lengths = np.sqrt(centred.diagonal().clip(1e-6))
    return centred / lengths / lengths[:, None]


def nearest(closeness: np.ndarray, count: int) -> np.ndarray:
    """Keeps each row's `count` best positive entries off the diagonal, and zeroes the rest."""
    links = closeness.clip(0)
    np.fill_diagonal(links, 0)
    np.put_along_axis(links, np.argsort(-links, axis=1)[:, count:], 0, axis=1)
    return links
