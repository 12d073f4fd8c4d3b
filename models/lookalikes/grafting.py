"""Adds a group to a model's two levels, leaving the other groups' scores exactly as they were."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ..author_level import AuthorLevel
from ..dictionary import ZERO_WEIGHT
from ..network import LARGEST, Networks
from ..post_level import PostLevel
from ..training.polynomials import Neuron, assemble, terms
from .classifier import Classifier

_FREE, _RECTIFIED = (-LARGEST, LARGEST), (0, LARGEST)
_DECISIVE = 1_000


def post_level_with(level: PostLevel, classifier: Classifier) -> PostLevel:
    """The classifier's dictionary has the level's rows. Its profile goes after the others, before the two lengths."""
    old, added, profiles = level.dictionary, classifier.dictionary, level.dictionary.profiles
    table = np.full((len(old.table), (profiles + 10) // 8 * 8), ZERO_WEIGHT, np.uint8)
    table[:, : profiles + 2], table[:, profiles + 2] = old.table[:, : profiles + 2], added.table[:, 2]
    limits = np.insert(level.networks.limits[: profiles + 2], profiles, classifier.network.limits[0], axis=0)
    networks = _rewired(level.networks, np.delete(np.arange(profiles + 3), profiles), profiles + 3)
    networks += _rewired(classifier.network, profiles + np.arange(3), profiles + 3)
    dictionary = replace(old, table=table, scales=np.append(old.scales, added.scales[1]))
    return replace(level, dictionary=dictionary, networks=assemble(limits, networks))


def author_level_with(level: AuthorLevel, coefficients: tuple[float, float, float], line: float) -> AuthorLevel:
    """The new group's log-odds are linear, with `coefficients` for 1, its mean profile and the evidence's thinness.

    An author's risk becomes the higher of the old and the new. The new group is named if it is that, or above `line`.
    """
    classes, inputs = len(level.networks.outputs), level.networks.inputs + 2
    added = [classes, 2 * classes + 1]  # the inputs are each class's score, each class's profile, and the thinness
    limits = np.tile(np.array(_FREE, np.float32), (inputs, 1))
    kept = np.delete(np.arange(inputs), added)
    limits[kept] = level.networks.limits[: len(kept)]
    ordinary, *groups = _rewired(level.networks, kept, inputs)
    old = inputs + len(ordinary)
    new, part = old + 1, old + 2
    shared = [*ordinary, Neuron(terms((), (added[1] + 1,), (inputs,)), np.array(coefficients), _FREE)]
    # With rectified neurons, min(old, -new) = old - max(old + new, 0), and likewise for the group's maximum.
    lower = [
        Neuron(terms((old,), (new,)), np.array([1, 1]), _RECTIFIED),
        Neuron(terms((old,), (part,)), np.array([1, -1]), _FREE),
    ]
    named = [
        Neuron(terms((), (old,)), np.array([-line, -1]), _RECTIFIED),
        Neuron(terms((old,), (new,), (part,)), np.full(3, _DECISIVE), _FREE),
    ]
    return replace(level, networks=assemble(limits, [shared + lower, *groups, shared + named]))


def _rewired(networks: Networks, places: np.ndarray, inputs: int) -> list[list[Neuron]]:
    """Each output's neurons, reading input `i` at `places[i]` among so many `inputs`."""
    slots = np.r_[0, places + 1, inputs + 1 + np.arange(len(networks.ends))].astype(np.int32)
    neurons = [
        Neuron(slots[networks.factors[start:end]], networks.coefficients[start:end], tuple(limits))
        for (start, end), limits in zip(pairwise([0, *networks.ends]), networks.limits[networks.inputs :], strict=True)
    ]
    return [neurons[: output - networks.inputs] for output in networks.outputs]
