"""How close each author stands to the examples, directly and through the company that the author keeps."""

from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import eigh

from ..angles import cosines, inner_products, nearest

_THEMES, _THEME_WEIGHT = 60, 0.1
_NEIGHBOURS, _PASSED_ON = 15, 0.8


class Company(NamedTuple):
    direct: np.ndarray  # each author's own closeness to the examples
    spreading: np.ndarray  # turns any values of the authors into means over their circles


def closeness(usage: Any, examples: int) -> np.ndarray:
    """Each later row's cosine with the first `examples` rows as seen from their mean. The cost is linear."""
    authors = usage[examples:]
    typical = authors.mean(axis=0)
    direction, along = usage[:examples].mean(axis=0) - typical, authors @ typical
    lengths = np.sqrt((authors.power(2).sum(axis=1) - 2 * along + typical @ typical).clip(1e-6))
    return (authors @ direction - typical @ direction) / lengths


def company(usage: Any, examples: int) -> Company:
    """The cost is cubic in the rows."""
    authors = slice(examples, None)
    close = cosines(inner_products(usage), authors)
    close += _THEME_WEIGHT * _by_themes(close, authors)
    among = close[authors, authors].copy()
    np.fill_diagonal(among, 0)
    # Some authors stand fairly close to a great many, so their closeness to anyone says less.
    reach = np.sqrt(among.std(axis=1).clip(1e-3))
    links = nearest(among / reach / reach[:, None], _NEIGHBOURS)
    links = np.sqrt(links * links.T) + links / 10  # a link that is not returned counts for little
    steps = links / links.sum(axis=1, keepdims=True).clip(1e-9)
    direct = close[authors, :examples].mean(axis=1) / reach
    return Company(direct, (1 - _PASSED_ON) * np.linalg.inv(np.eye(len(steps)) - _PASSED_ON * steps))


def _by_themes(close: np.ndarray, authors: slice) -> np.ndarray:
    """Cosines along the file's main directions, which join authors who use different words of one theme."""
    count = len(close[authors])
    sizes, directions = eigh(close[authors, authors], subset_by_index=(max(count - _THEMES, count // 2), count - 1))
    themes = close[:, authors] @ directions * sizes.clip(1e-3) ** -0.75
    themes /= np.linalg.norm(themes, axis=1, keepdims=True).clip(1e-9)
    return themes @ themes.T
