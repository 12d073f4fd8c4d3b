"""Ivakhnenko's group method of data handling (GMDH): sequence A fits candidates, and sequence B selects among them."""

from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

import numpy as np

from .polynomials import Neuron, Points, design_of, terms

# The reference polynomials of two values, as the values that each term multiplies.
_LINEAR = ("", "u", "v")
REFERENCE_POLYNOMIALS = {
    "linear": _LINEAR,
    "bilinear": (*_LINEAR, "uv"),
    "quadratic": (*_LINEAR, "uv", "uu", "vv"),
    "cubic": (*_LINEAR, "uv", "uu", "vv", "uuv", "uvv", "uuu", "vvv"),
}
SURVIVORS = 3
MAX_ROWS = 10
MIN_GAIN = 0.002
COMBINED_TERMS = 7


class Candidate(NamedTuple):
    criterion: float
    neuron: Neuron
    on_a: np.ndarray
    on_b: np.ndarray


class _Values:
    """Every slot's values on both sequences, growing as neurons survive."""

    def __init__(self, a: Points, b: Points) -> None:
        self._a, self._b, self.on_a, self.on_b = a, b, list(a.values), list(b.values)

    def candidate(self, factors: np.ndarray, start: np.ndarray | None = None) -> Candidate:
        a, design = self._a, design_of(factors, self.on_a)
        coefficients = a.fit(design) if start is None else a.fit(design, start, steps=3)
        on_a, on_b = (np.clip(coefficients @ each, *a.limits) for each in (design, design_of(factors, self.on_b)))
        return Candidate(self._b.deviation(on_b), Neuron(factors, coefficients, a.limits), on_a, on_b)

    def singles(self, inputs: list[int]) -> list[Candidate]:
        return [self.candidate(terms((), (slot,))) for slot in inputs]


def multi_row(a: Points, b: Points, inputs: list[int], polynomial: str) -> list[Neuron]:
    """Each row pairs the last row's survivors with each other and with the inputs, until B stops improving."""
    values, best = _Values(a, b), np.inf
    just_u = np.array([term == "u" for term in REFERENCE_POLYNOMIALS[polynomial]], np.float32)
    row, neurons = values.singles(inputs), list[Neuron]()
    for _ in range(MAX_ROWS):
        survivors = sorted(row, key=lambda each: each.criterion)[:SURVIVORS]
        if survivors[0].criterion >= best * (1 - MIN_GAIN):
            break
        best, first = survivors[0].criterion, len(values.on_a)
        for survivor in reversed(survivors):  # the last neuron is the network's output
            neurons.append(survivor.neuron)
            values.on_a.append(survivor.on_a)
            values.on_b.append(survivor.on_b)
        row = [
            values.candidate(_reference(polynomial, u=u, v=v), start=just_u)
            for u in range(first, len(values.on_a))
            for v in [*inputs, *range(first, u)]
        ]
    return neurons


def combinatorial(a: Points, b: Points, inputs: list[int]) -> list[Neuron]:
    """Tries every subset of the most promising terms of the full quadratic polynomial."""
    values = _Values(a, b)
    strongest = [inputs[at] for at in np.argsort([each.criterion for each in values.singles(inputs)])[:3]]
    pool = [(slot,) for slot in inputs] + list(combinations_with_replacement(strongest, 2))
    full = values.candidate(terms((), *pool))
    sway = np.abs(full.neuron.coefficients) * design_of(full.neuron.factors, a.values).std(axis=1)
    promising = np.argsort(-sway[1:])[:COMBINED_TERMS] + 1
    subsets = ([0, *subset] for size in range(len(promising)) for subset in combinations(promising, size + 1))
    candidates = (values.candidate(full.neuron.factors[subset], full.neuron.coefficients[subset]) for subset in subsets)
    return [min(candidates, key=lambda each: each.criterion).neuron]


def _reference(polynomial: str, **slots: int) -> np.ndarray:
    return terms(*(tuple(slots[name] for name in term) for term in REFERENCE_POLYNOMIALS[polynomial]))
