"""Terms whose share of the texts rose from one period to the next by more than chance."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import numpy as np
from scipy import sparse, stats

from ..tone.model import Tones
from .records import Period, Timeline, Trend

MIN_TEXTS, MIN_RATIO, FALSE_DISCOVERIES = 5, 2, 0.05
_RISING_IN_A_PERIOD = 10
_DAY = 86_400
_UNITS = {"hour": "h", "day": "D", "week": "W", "month": "M"}
_EARLIEST, _LATEST = (datetime(year, 1, 1, tzinfo=UTC).timestamp() for year in (2, 9999))


def period_starts(times: np.ndarray, period: Period) -> np.ndarray:
    """In seconds, UTC. NumPy's weeks begin on Thursday, and ours on Monday."""
    shift = 3 * _DAY if period == "week" else 0
    moments = (times.clip(_EARLIEST, _LATEST) + shift).astype("datetime64[s]")
    return moments.astype(f"datetime64[{_UNITS[period]}]").astype("datetime64[s]").astype(np.int64) - shift


def find_trends(
    uses: Any, times: np.ndarray, tones: Tones, label: Callable[[int], str], period: Period | None, limit: int
) -> tuple[Timeline | None, list[Trend]]:
    """`uses` is texts by concepts, in the order of `times`. A period without texts is skipped."""
    if not (dated := int(np.isfinite(times).sum())):
        return None, []
    span = np.ptp(np.percentile(times[:dated], [1, 99]))  # a stray date must not choose the period
    unit = period or _period_for(span)
    seconds, period_of, totals = np.unique(period_starts(times[:dated], unit), return_inverse=True, return_counts=True)
    starts = [datetime.fromtimestamp(each, UTC) for each in seconds.tolist()]
    balance = [tones.summary(slice(end - size, end)).balance for end, size in zip(totals.cumsum(), totals, strict=True)]
    counts: Any = sparse.csr_matrix((np.ones(dated), (period_of, np.arange(dated)))) @ uses[:dated]
    trends: dict[int, Trend] = {}
    rising: list[list[str]] = [[] for _ in starts]
    for row, concept, now, before, ratio, q in rises(counts, totals):
        if len(rising[row]) < _RISING_IN_A_PERIOD:
            rising[row].append(label(concept))
        if concept not in trends and len(trends) < limit:
            shares = (counts[:, concept].toarray().ravel() / totals).round(4).tolist()
            trends[concept] = Trend(label(concept), starts[row], int(now), int(before), round(ratio, 1), q, shares)
    return Timeline(unit, starts, totals.tolist(), balance, rising), list(trends.values())


def _period_for(span: float) -> Period:
    return "hour" if span <= 3 * _DAY else "day" if span <= 70 * _DAY else "week" if span <= 730 * _DAY else "month"


def rises(counts: Any, totals: np.ndarray) -> list[tuple[int, int, float, float, float, float]]:
    """Period, concept, count, count before, ratio of shares and q, the greatest rise first.

    Fisher's exact test, one-sided, with the Benjamini-Hochberg correction over each period's terms.
    """
    both = sparse.coo_matrix(counts[1:] + counts[:-1])
    tested = both.data >= MIN_TEXTS
    if not tested.any():
        return []
    rows, concepts, pooled = both.row[tested] + 1, both.col[tested], both.data[tested]
    now = np.asarray(counts[rows, concepts]).ravel()
    before, size, size_before = pooled - now, totals[rows], totals[rows - 1]
    ratio = (now + 0.5) / (before + 0.5) * (size_before + 1) / (size + 1)
    risen, p = (ratio >= MIN_RATIO) & (now >= MIN_TEXTS), np.ones(len(now))
    p[risen] = stats.hypergeom.sf(now[risen] - 1, (size + size_before)[risen], pooled[risen], size[risen])
    periods = np.split(p.clip(0, 1), np.flatnonzero(np.diff(rows)) + 1)
    q = np.concatenate([stats.false_discovery_control(each) for each in periods])
    # By p alone, the periods with most texts would take every place; by share alone, those with fewest.
    order = np.argsort(-now / np.sqrt(size) * np.log(ratio), kind="stable")
    order = order[q[order] <= FALSE_DISCOVERIES]
    return list(zip(*(column[order].tolist() for column in (rows, concepts, now, before, ratio, q)), strict=True))
