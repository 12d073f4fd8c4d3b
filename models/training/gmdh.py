"""Ivakhnenko's multi-row group method of data handling (GMDH).

Each row fits a small polynomial to every pair of a survivor and another value on sequence A. The best on sequence B
survive into the next row, and growth stops when a row no longer improves on B.
"""

from typing import NamedTuple

import numpy as np

from .polynomials import MAX_ODDS, Neuron, Points, deviation, fit_odds, terms, with_constant

SURVIVORS = 3
MAX_ROWS = 10
MIN_GAIN = 0.001


class Candidate(NamedTuple):
    criterion: float
    neuron: Neuron
    on_a: np.ndarray
    on_b: np.ndarray


def multi_row(a: Points, b: Points) -> list[Neuron]:
    values_a, values_b = list(with_constant(a.inputs)), list(with_constant(b.inputs))

    def fit(factors: np.ndarray, start: np.ndarray, steps: int) -> Candidate:
        design_a, design_b = (
            np.array([values[i] * values[j] * values[k] for i, j, k in factors]) for values in (values_a, values_b)
        )
        coefficients = fit_odds(design_a, a, start, steps)
        on_a, on_b = (np.clip(coefficients @ design, -MAX_ODDS, MAX_ODDS) for design in (design_a, design_b))
        return Candidate(deviation(on_b, b), Neuron(factors, coefficients), on_a, on_b)

    inputs = range(1, len(values_a))
    row = [fit(terms((), (x,)), np.zeros_like(a.weights), 6) for x in inputs]
    neurons: list[Neuron] = []
    best = np.inf
    for _ in range(MAX_ROWS):
        survivors = sorted(row, key=lambda each: each.criterion)[:SURVIVORS]
        if survivors[0].criterion > best * (1 - MIN_GAIN):
            break
        best, slots = survivors[0].criterion, range(len(values_a), len(values_a) + len(survivors))
        for survivor in reversed(survivors):
            neurons.append(survivor.neuron)
            values_a.append(survivor.on_a)
            values_b.append(survivor.on_b)
        row = [
            fit(terms((), (u,), (v,), (u, v), (u, u), (v, v)), values_a[u], 2)
            for u in slots
            for v in [*inputs, *range(slots.start, u)]
        ]
    return neurons
