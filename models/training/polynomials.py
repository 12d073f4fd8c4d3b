"""What the learners share: the points they see, the external criterion, and the networks they hand back."""

from typing import NamedTuple

import numpy as np

from ..network import DEGREE, LARGEST, Networks

MAX_ODDS = 30.0
RIDGE = 0.3


class Neuron(NamedTuple):
    factors: np.ndarray  # [terms, DEGREE] slots, numbered as if this network stood alone
    coefficients: np.ndarray
    limits: tuple[float, float]


class Points(NamedTuple):
    """One sequence of observation points.

    As in the papers, a polynomial is fitted to +100 and -100 by least squares. Otherwise it gives the log-odds, and is
    fitted by likelihood, which does not punish it for being very sure and right.
    """

    values: np.ndarray  # f32[1 + inputs, points]: the constant, then the inputs
    ours: np.ndarray  # 1 for the papers' "Our", 0 for "Alien"
    weights: np.ndarray
    as_in_papers: bool

    @property
    def limits(self) -> tuple[float, float]:
        return (-100, 100) if self.as_in_papers else (-MAX_ODDS, MAX_ODDS)

    def deviation(self, output: np.ndarray) -> float:
        """The papers' external criterion: the root mean square distance of the scores from +100 and -100."""
        score = output if self.as_in_papers else 100 * np.tanh(output / 2)
        return float(np.sqrt((score - (200 * self.ours - 100)) ** 2 @ self.weights / self.weights.sum()))

    def fit(self, design: np.ndarray, start: np.ndarray | None = None, steps: int = 10) -> np.ndarray:
        """Coefficients of `design[terms, points]`, by Newton steps from `start`, each halved until it helps."""
        if self.as_in_papers:
            return _solve(design * self.weights @ design.T, design @ (self.weights * (200 * self.ours - 100)))
        coefficients = np.zeros(len(design), np.float32) if start is None else start
        odds = coefficients @ design
        loss = self._loss(odds, coefficients)
        for _ in range(steps):
            chance = 0.5 + 0.5 * np.tanh(odds / 2)
            gradient = design @ ((self.ours - chance) * self.weights) - RIDGE * coefficients
            step = _solve(design * (chance * (1 - chance) * self.weights) @ design.T, gradient)
            change = step @ design
            for length in (1, 0.3, 0.1, 0.02):
                if (lower := self._loss(odds + length * change, coefficients + length * step)) < loss:
                    break
            else:
                break
            coefficients, odds, loss = coefficients + length * step, odds + length * change, lower
        return coefficients

    def _loss(self, odds: np.ndarray, coefficients: np.ndarray) -> float:
        surprise = np.log(1 + np.exp(-np.minimum(np.abs(odds), MAX_ODDS))) + np.maximum(odds, 0) - odds * self.ours
        return float(surprise @ self.weights + RIDGE / 2 * coefficients @ coefficients)


def _solve(gram: np.ndarray, moments: np.ndarray) -> np.ndarray:
    ridge = np.diag(RIDGE + 1e-5 * gram.diagonal())
    return np.linalg.solve(gram.astype(np.float64) + ridge, moments).astype(np.float32)


def terms(*products: tuple[int, ...]) -> np.ndarray:
    return np.array([product + (0,) * (DEGREE - len(product)) for product in products], np.int32)


def design_of(factors: np.ndarray, values: np.ndarray | list[np.ndarray]) -> np.ndarray:
    design = np.empty((len(factors), len(values[0])), np.float32)
    for term, (first, *others) in zip(design, factors.tolist(), strict=True):
        term[:] = values[first]
        for slot in filter(None, others):
            term *= values[slot]
    return design


def outputs_of(neurons: list[Neuron], points: Points) -> list[np.ndarray]:
    values = list(points.values)
    for neuron in neurons:
        values.append(np.clip(neuron.coefficients @ design_of(neuron.factors, values), *neuron.limits))
    return values[len(points.values) :]


def refitted(neurons: list[Neuron], points: Points) -> list[Neuron]:
    """The same structure with coefficients fitted on `points`: GMDH's last step, once B has done its selecting."""
    values, fitted = list(points.values), []
    for neuron in neurons:
        design = design_of(neuron.factors, values)
        fitted.append(neuron._replace(coefficients=points.fit(design, steps=15)))
        values.append(np.clip(fitted[-1].coefficients @ design, *neuron.limits))
    before = points.deviation(outputs_of(neurons, points)[-1])
    return fitted if points.deviation(values[-1]) < before else neurons


def averaged(networks: list[list[Neuron]], inputs: int) -> list[Neuron]:
    """One network whose output is the mean of theirs."""
    joined, outputs = list[Neuron](), []
    for neurons in networks:
        shift = np.int32(len(joined))
        joined += [each._replace(factors=each.factors + shift * (each.factors > inputs)) for each in neurons]
        outputs.append(inputs + len(joined))
    return [*joined, Neuron(terms(*zip(outputs)), np.full(len(outputs), 1 / len(outputs)), joined[-1].limits)]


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
