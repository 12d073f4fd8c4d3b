"""Networks of clipped polynomials: the one form in which every learner's result is stored and run.

A GMDH neuron is a polynomial of two values, a linear model is one of degree 1, and a rectified neuron is that clipped
at zero. Values live in numbered slots: slot 0 is the constant 1, then come the inputs, then the neurons in order.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit

from .errors import require

DEGREE = 3
LARGEST = 1e6
MAX_TERMS = 1_000_000
MAX_SLOTS = 50_000
_BLOCK = 128


@dataclass(frozen=True)
class Networks:
    """One network per output, over shared inputs."""

    factors: np.ndarray  # i32[terms, DEGREE]: the slots that each term multiplies
    coefficients: np.ndarray  # f32[terms]
    ends: np.ndarray  # i32[neurons]: where each neuron's terms end
    limits: np.ndarray  # f32[inputs + neurons, 2]: polynomials explode outside the range that they were fitted on
    outputs: np.ndarray  # i32[outputs]: slots

    def __post_init__(self) -> None:
        whole, real = (self.factors, self.ends, self.outputs), (self.coefficients, self.limits)
        require(all(each.dtype == np.int32 for each in whole), "a network's indices are not integers")
        require(all(each.dtype == np.float32 and (abs(each) <= LARGEST).all() for each in real), "unbounded weights")
        require(self.coefficients.ndim == self.ends.ndim == self.outputs.ndim == 1, "bad network shape")
        terms = len(self.coefficients)
        require(self.factors.shape == (terms, DEGREE) and self.limits.shape[1:] == (2,), "bad network shape")
        require(self.inputs > 0 and terms <= MAX_TERMS and len(self.limits) <= MAX_SLOTS, "bad network size")
        sizes = np.diff(self.ends.astype(np.int64), prepend=0)
        require((sizes > 0).all() and sizes.sum() == terms, "a network's terms are out of order")
        own_slot = np.repeat(np.arange(len(self.ends)) + self.inputs + 1, sizes)
        require(((self.factors >= 0) & (self.factors < own_slot[:, None])).all(), "a neuron reads a later one")
        require(((self.outputs > 0) & (self.outputs <= len(self.limits))).all(), "a network has no output")

    @property
    def inputs(self) -> int:
        return len(self.limits) - len(self.ends)

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        """f32[inputs, n] to f32[outputs, n]."""
        if len(inputs) != self.inputs:
            raise ValueError(f"expected {self.inputs} inputs, got {len(inputs)}")
        inputs = np.ascontiguousarray(inputs, np.float32)
        return _run(inputs, self.factors, self.coefficients, self.ends, self.limits, self.outputs)


@njit(cache=True)
def _run(
    inputs: np.ndarray,
    factors: np.ndarray,
    coefficients: np.ndarray,
    ends: np.ndarray,
    limits: np.ndarray,
    outputs: np.ndarray,
) -> np.ndarray:
    # Loops run across a block of points, so they vectorise while each point's arithmetic keeps one order.
    results = np.empty((len(outputs), inputs.shape[1]), np.float32)
    values, total = np.ones((len(limits) + 1, _BLOCK), np.float32), np.empty(_BLOCK, np.float32)
    for first in range(0, inputs.shape[1], _BLOCK):
        size = min(_BLOCK, inputs.shape[1] - first)
        for slot in range(len(inputs)):
            _clip(inputs[slot, first : first + size], limits[slot, 0], limits[slot, 1], values[slot + 1])
        for neuron in range(len(ends)):
            total[:] = 0
            for term in range(ends[neuron - 1] if neuron else 0, ends[neuron]):
                weight = coefficients[term]
                a, b, c = np.uint32(factors[term, 0]), np.uint32(factors[term, 1]), np.uint32(factors[term, 2])
                for at in range(size):
                    total[at] += weight * values[a, at] * values[b, at] * values[c, at]
            slot = len(inputs) + neuron
            _clip(total[:size], limits[slot, 0], limits[slot, 1], values[slot + 1])
        for output in range(len(outputs)):
            source, target = values[outputs[output]], results[output, first:]
            for at in range(size):
                target[at] = source[at]
    return results


@njit(cache=True, inline="always")
def _clip(source: np.ndarray, low: np.float32, high: np.float32, target: np.ndarray) -> None:
    for at in range(len(source)):
        target[at] = min(max(source[at], low), high)
