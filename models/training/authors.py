"""Trains the second level of the model on the authors' timelines."""

from dataclasses import replace

import numpy as np

from ..author_level import AuthorLevel, odds_of, run_through, summarise
from ..card import Contest
from ..evaluation.simulation import LONG_LIFE, long_lives, worth_simulating
from ..evaluation.timelines import Evidence
from ..network import Networks
from ..progress import Progress
from .contest import Observations, compete
from .polynomials import MAX_ODDS, terms
from .sample import Accounts
from .settings import Settings

FADE = 0.97
MIN_POSTS = 5
# The log-odds in favour of an author with so few posts. They shrink to nothing by the 50th.
DOUBT = 4.0
# Timelines are also cut into pieces of these lengths, to show the networks many more beginnings than there are authors.
PIECES = (6, 25)
_NO_BAR = np.array([[1], [0]], np.float32)
_KNOTS = np.array([50, 100, 200, 500, 1_000, 3_000, LONG_LIFE])


def min_posts_for(evidence: Evidence) -> int:
    """Fewer than the usual five when the training accounts themselves have few posts."""
    return int(np.clip(np.median(evidence.totals) // 2, 1, MIN_POSTS))


def train_author_level(
    evidence: Evidence, accounts: Accounts, settings: Settings, rng: np.random.Generator, progress: Progress
) -> tuple[AuthorLevel, list[Contest]]:
    counts = [(evidence.counted - 1) % length + 1 for length in PIECES] + [evidence.counted]
    inputs = np.hstack([summarise(run_through(each, evidence.features, FADE), each, FADE) for each in counts])
    author, counted = np.tile(evidence.author, len(counts)), np.concatenate(counts)
    # Every author weighs the same, and looks that come too early for a verdict weigh little.
    weight = np.where(counted < min_posts_for(evidence), 0.3, 1) / np.sqrt(np.tile(evidence.place, len(counts)))
    weight *= (accounts.weight / np.bincount(author, weight, evidence.authors).clip(1e-9))[author]
    label = accounts.label[author]
    fields = [np.ones(len(label), bool)] + [label > 0] * accounts.label.max()
    seen = Observations(inputs, label, accounts.sequence[author], weight)
    networks, results = compete(seen, fields, settings, rng, progress, by_committee=True)
    established = worth_simulating(evidence, accounts.label == 0)
    if not len(established):  # nothing shows how the risk moves as a timeline grows
        return AuthorLevel(networks, FADE, _NO_BAR), results
    level = AuthorLevel(_cautious(networks), FADE, _NO_BAR)
    return replace(level, bar=_rising_bar(level, evidence, established)), results


def _cautious(networks: Networks) -> Networks:
    """Adds the benefit of the doubt to the first output: a few posts may all be about one event, which passes."""
    few, plenty = summarise(np.zeros((2, 1), np.float32), np.array([MIN_POSTS, _KNOTS[0]]), FADE)[-1]
    thinness, doubt = networks.inputs, len(networks.limits) + 1
    return Networks(
        factors=np.vstack([networks.factors, terms((), (thinness,), (networks.outputs[0],), (doubt,))]),
        coefficients=np.r_[networks.coefficients, np.array([-plenty, 1]) * DOUBT / (few - plenty), 1, 1].astype("f4"),
        ends=np.r_[networks.ends, networks.ends[-1] + [2, 4]].astype(np.int32),
        limits=np.vstack([networks.limits, [0, DOUBT], [-MAX_ODDS, MAX_ODDS]]).astype(np.float32),
        outputs=np.r_[doubt + 1, networks.outputs[1:]].astype(np.int32),
    )


def _rising_bar(level: AuthorLevel, evidence: Evidence, authors: np.ndarray) -> np.ndarray:
    """More looks give more chances of a false alarm. The bar takes off what most risky ordinary authors gain."""
    peaks = odds_of(np.array([life[_KNOTS - 1] for life in long_lives(level, evidence, authors, MIN_POSTS)]))
    riskiest = peaks[np.argsort(peaks[:, -1])[-max(len(authors) // 20, 1) :]]
    rise = np.quantile(riskiest - riskiest[:, :1], 0.75, axis=0)
    # Beyond the simulation the bar goes on rising, by as much for each tenfold as it did for the last.
    tenfolds = np.arange(1, 5)
    further = rise[-1] + (rise[-1] - rise[_KNOTS == LONG_LIFE // 10]) * tenfolds
    return np.array([[*_KNOTS, *LONG_LIFE * 10**tenfolds], [*rise, *further]], np.float32)
