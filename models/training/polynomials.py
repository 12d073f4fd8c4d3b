"""What the learners share: the points they see, the external criterion, and the networks they hand back."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from ..network import DEGREE, LARGEST, Networks

MAX_ODDS = 15.0


class Points(NamedTuple):
    """One sequence of observation points."""

    inputs: np.ndarray  # [inputs, points]
    ours: np.ndarray  # the papers' "Our" (+100) against "Alien" (-100)
    weights: np.ndarray


class Neuron(NamedTuple):
    factors: np.ndarray  # [terms, DEGREE] slots, numbered as if this network stood alone
    coefficients: np.ndarray
    limits: tuple[float, float] = (-MAX_ODDS, MAX_ODDS)


def terms(*products: tuple[int, ...]) -> np.ndarray:
    return np.array([product + (0,) * (DEGREE - len(product)) for product in products], np.int32)


def with_constant(inputs: np.ndarray) -> np.ndarray:
    return np.vstack([np.ones(inputs.shape[1], np.float32), inputs])


def deviation(odds: np.ndarray, points: Points) -> float:
    """The papers' external criterion: the root mean square distance of the scores from +100 and -100."""
    return 200 * float(np.sqrt(np.average((expit(odds) - points.ours) ** 2, weights=points.weights)))


def fit_odds(design: np.ndarray, points: Points, start: np.ndarray, steps: int) -> np.ndarray:
    """Coefficients of `design[terms, points]` for the log-odds, by Newton steps from the log-odds `start`."""
    coefficients = np.zeros(len(design))
    for _ in range(steps):
        chance = expit(start)
        curvature = np.maximum(chance * (1 - chance), 1e-4) * points.weights
        weighted = design * curvature
        gram = (weighted @ design.T).astype(np.float64)
        gram[np.diag_indices_from(gram)] *= 1 + 1e-5
        gram[np.diag_indices_from(gram)] += 0.1
        coefficients = np.linalg.solve(gram, weighted @ start + design @ ((points.ours - chance) * points.weights))
        start = np.clip(coefficients.astype(np.float32) @ design, -MAX_ODDS, MAX_ODDS)
    return coefficients.astype(np.float32)


def assemble(input_limits: np.ndarray, networks: list[list[Neuron]]) -> Networks:
    """Joins networks, each ending in its output, and leaves out the neurons that no output depends on."""
    inputs = len(input_limits)
    joined: list[Neuron] = []
    outputs = []
    for neurons in networks:
        needed = {inputs + len(neurons)}
        for slot in range(inputs + len(neurons), inputs, -1):
            if slot in needed:
                needed.update(neurons[slot - inputs - 1].factors.flat)
        renumbered = np.arange(inputs + len(neurons) + 1, dtype=np.int32)
        for slot, neuron in enumerate(neurons, inputs + 1):
            if slot in needed:
                joined.append(neuron._replace(factors=renumbered[neuron.factors]))
                renumbered[slot] = inputs + len(joined)
        outputs.append(inputs + len(joined))
    return Networks(
        factors=np.concatenate([neuron.factors for neuron in joined]),
        coefficients=np.concatenate([neuron.coefficients for neuron in joined]).clip(-LARGEST, LARGEST).astype("f4"),
        ends=np.cumsum([len(neuron.coefficients) for neuron in joined], dtype=np.int32),
        limits=np.vstack([input_limits, [neuron.limits for neuron in joined]]).astype(np.float32),
        outputs=np.array(outputs, np.int32),
    )
