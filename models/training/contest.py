"""The learners compete for each network under one external criterion."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..card import Contest
from ..network import Networks
from ..progress import Progress
from .gmdh import REFERENCE_POLYNOMIALS, combinatorial, multi_row
from .polynomials import Neuron, Points, assemble, averaged, outputs_of, refitted, terms
from .rivals import linear, neural
from .sample import A, B, C
from .settings import Settings

Learner = Callable[[Points, Points, list[int]], list[Neuron]]
LEARNERS: dict[str, Learner] = {
    **{f"gmdh {name}": partial(multi_row, polynomial=name) for name in REFERENCE_POLYNOMIALS},
    "combinatorial": combinatorial,
    "neural": neural,
    "linear": linear,
}
MAX_INPUTS = 16
CHARGE_A_TERM = 0.0003
# Points per sequence, shared among the networks, so that many groups do not take much longer than a few.
POINT_BUDGET = 72_000


@dataclass(frozen=True)
class Observations:
    inputs: np.ndarray  # f32[inputs, points]
    label: np.ndarray
    sequence: np.ndarray
    weight: np.ndarray
    as_in_papers: bool = False

    def points(self, ours: int, chosen: np.ndarray, most: int, rng: np.random.Generator) -> Points:
        """Up to `most` points, half from each side, weighted to stand for all the chosen ones."""
        drawn, weights = [], []
        for side in (self.label == ours, self.label != ours):
            members = np.flatnonzero(chosen & side)
            weight = self.weight[members]
            if len(members) > most // 2:
                members = rng.choice(members, most // 2, p=weight / weight.sum())
                weight = np.full(len(members), weight.sum() / len(members))
            drawn.append(members)
            weights.append(weight)
        at = np.concatenate(drawn)
        values = np.vstack([np.ones(len(at), np.float32), self.inputs[:, at]])
        is_ours = (self.label[at] == ours).astype(np.float32)
        return Points(values, is_ours, np.concatenate(weights).astype(np.float32), self.as_in_papers)


def compete(
    seen: Observations,
    fields: list[np.ndarray],
    settings: Settings,
    rng: np.random.Generator,
    progress: Progress,
    by_committee: bool = False,
) -> tuple[Networks, list[Contest]]:
    """Network `i` tells class `i` from the other points of `fields[i]`. It is the best learner of the wanted kind.

    Few accounts make B's choice a noisy one. A committee averages the two best, each also grown with A and B swapped.
    """
    most, networks, results = int(np.clip(POINT_BUDGET / len(fields), 2_000, 12_000)), [], []
    for ours, field in enumerate(fields):
        progress("Growing networks", ours / len(fields))
        a, b, c = (seen.points(ours, field & (seen.sequence == each), most, rng) for each in (A, B, C))
        if not all(0 < each.ours.sum() < len(each.ours) for each in (a, b)) or not (inputs := _shortlist(a)):
            networks.append([Neuron(terms(()), np.zeros(1), a.limits)])
            results.append(Contest("constant", {}))
            continue
        entries = {
            name: fit(a, b, inputs) for name, fit in LEARNERS.items() if settings.rivals or settings.may_win(name)
        }
        deviations = {name: (_deviation(each, b), _deviation(each, c)) for name, each in entries.items()}
        charged = {name: _charged(deviations[name][0], entries[name], a) for name in filter(settings.may_win, entries)}
        best = sorted(charged, key=charged.__getitem__)[:2]
        kept, neurons = best[0], entries[best[0]]
        if by_committee:
            members = [each for name in best for each in (entries[name], LEARNERS[name](b, a, inputs))]
            neurons = averaged(members, len(seen.inputs))
        elif kept != "neural" and not seen.as_in_papers:
            neurons = refitted(neurons, seen.points(ours, field & (seen.sequence != C), 4 * most, rng))
        networks.append(neurons)
        results.append(Contest(kept, deviations))
    fitted_on = seen.inputs[:, seen.sequence != C]
    return assemble(np.column_stack([fitted_on.min(axis=1), fitted_on.max(axis=1)]), networks), results


def _charged(deviation: float, neurons: list[Neuron], a: Points) -> float:
    """B has already steered each network's growth, so a larger one must win by a margin."""
    size = len(assemble(np.zeros((len(a.values) - 1, 2)), [neurons]).coefficients)
    return deviation * (1 + (0 if a.as_in_papers else CHARGE_A_TERM * size))


def _deviation(neurons: list[Neuron], points: Points) -> float:
    return round(points.deviation(outputs_of(neurons, points)[-1]), 2) if len(points.ours) else 0.0


def _shortlist(a: Points) -> list[int]:
    """The slots of the inputs that vary. The papers offer them all; we offer those that best follow the class."""
    slots = np.flatnonzero(np.ptp(a.values, axis=1) > 0)
    if a.as_in_papers:
        return slots[slots < len(a.values) - 2].tolist()  # lengths are not among their features
    following = np.abs(a.values[slots] @ (a.ours - a.ours.mean())) / a.values[slots].std(axis=1)
    return sorted(slots[np.argsort(-following)[:MAX_INPUTS]].tolist())
