"""Every learner passes the same checks."""

import re

import numpy as np
import pytest

from trollwatch.models.description import polynomial
from trollwatch.models.training.contest import LEARNERS
from trollwatch.models.training.informativeness import informativeness, sufficient
from trollwatch.models.training.polynomials import Points, assemble, outputs_of
from trollwatch.models.training.settings import CRITERIA

INPUTS = [1, 2, 3]
LIMITS = np.array([[-5, 5]] * 3)


def sequences(rule, as_in_papers=False):
    """A, B and C, with a third input that is noise."""
    for inputs in np.random.default_rng(0).normal(size=(3, 3, 600)).astype(np.float32):
        ones = np.ones(600, np.float32)
        yield Points(np.vstack([ones, inputs]), ones * rule(*inputs[:2]), ones, as_in_papers)


def accuracy(neurons, points):
    return np.mean((assemble(LIMITS, [neurons])(points.values[1:])[0] > 0) == points.ours)


@pytest.mark.parametrize("as_in_papers", [False, True])
@pytest.mark.parametrize("name", LEARNERS)
def test_a_learner_finds_a_line_and_its_network_stays_bounded(name, as_in_papers):
    a, b, c = sequences(lambda u, v: u + v > 0, as_in_papers)
    neurons = LEARNERS[name](a, b, INPUTS)
    network = assemble(LIMITS, [neurons])
    assert accuracy(neurons, c) > 0.93
    assert np.allclose(network(c.values[1:])[0], outputs_of(neurons, c)[-1], atol=0.02)
    assert (np.abs(network(c.values[1:] * 1e30)) <= 100).all()


@pytest.mark.parametrize("name", LEARNERS)
def test_only_the_nonlinear_learners_find_an_interaction(name):
    a, b, c = sequences(lambda u, v: u * v + 0.3 * u > 0)
    assert (accuracy(LEARNERS[name](a, b, INPUTS), c) > 0.85) == (name not in ("linear", "gmdh linear"))


def test_the_printed_polynomial_computes_what_the_network_does():
    a, b, c = sequences(lambda u, v: u * v + u * u > 0.3)
    network = assemble(LIMITS, [LEARNERS[name](a, b, INPUTS) for name in ("neural", "gmdh cubic")])
    for output in range(2):
        values = dict(zip("uvw", c.values[1:].astype(float), strict=True))
        for line in polynomial(network, output, list("uvw")):
            name, formula, low, high = re.fullmatch(r"(\w+) = (.*)   \[(.*), (.*)\]", line).groups()
            formula = formula.replace("·", "*").replace("²", "**2").replace("³", "**3")
            values[name] = np.clip(eval(formula, {}, values), float(low), float(high))
        assert np.allclose(values["Y"], network(c.values[1:])[output], atol=0.01)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_a_higher_sufficiency_limit_keeps_more_of_the_best_grams(criterion):
    users = np.array([[1, 10, 20, 40, 0], [40, 20, 10, 1, 0]], np.float32)
    scores = informativeness(users, criterion)
    few, every = sufficient(scores, 0.3)[1], sufficient(scores, 1)[1]
    assert few[0] and not few[1] and every.tolist() == [True, True, True, True, False]
