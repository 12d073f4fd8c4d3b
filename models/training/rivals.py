"""The learners that GMDH competes with."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor

from ..network import LARGEST
from .polynomials import Neuron, Points, design_of, terms

HIDDEN_NEURONS = 8


def linear(a: Points, b: Points, inputs: list[int]) -> list[Neuron]:
    factors = terms((), *zip(inputs))
    return [Neuron(factors, a.fit(design_of(factors, a.values)), a.limits)]


def neural(a: Points, b: Points, inputs: list[int]) -> list[Neuron]:
    """One hidden layer of rectified neurons."""
    values = a.values[inputs].T
    mean, spread = values.mean(axis=0), values.std(axis=0) + 1e-6
    kind, target, unit = (MLPRegressor, 2 * a.ours - 1, 100) if a.as_in_papers else (MLPClassifier, a.ours, 1)
    network = kind(hidden_layer_sizes=(HIDDEN_NEURONS,), solver="lbfgs", alpha=1.0, max_iter=60, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit((values - mean) / spread, target, sample_weight=a.weights)
    (first, second), (first_bias, second_bias) = network.coefs_, network.intercepts_
    hidden = [
        Neuron(terms((), *zip(inputs)), np.append(bias - weights @ mean, weights), (0, LARGEST))
        for weights, bias in zip(first.T / spread, first_bias, strict=True)
    ]
    slots = range(len(a.values), len(a.values) + HIDDEN_NEURONS)
    return [*hidden, Neuron(terms((), *zip(slots)), unit * np.append(second_bias, second), a.limits)]
