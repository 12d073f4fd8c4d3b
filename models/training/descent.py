"""Fits the weights of profiles: multinomial logistic regression by AdaGrad, with grams dropped at random."""

import numpy as np
from numba import njit

from ..grams import MAX_GRAMS, WINDOW
from .vocabulary import Occurrences

EPOCHS = 2
DROPOUT = 0.25


def fit_weights(
    found: Occurrences,
    windows: np.ndarray,
    label: np.ndarray,
    importance: np.ndarray,
    emphasis: np.ndarray,
    rate: float,
    rng: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """f32[rows, classes] and each class's bias, from the chosen `windows`."""
    order = np.concatenate([rng.permutation(windows) for _ in range(EPOCHS)])
    # A gram's weights, its summed squared gradients and its emphasis lie together, to cost one cache miss.
    state = np.zeros((len(emphasis), label.max() + 3), np.float32)
    state[:, -2], state[:, -1] = 1, emphasis
    importance = (importance / importance[windows].mean()).astype(np.float32)
    draws = rng.random(1 << 16) >= DROPOUT
    bias = _descend(found.rows, found.bounds, found.lengths, label, importance, order, draws, np.float32(rate), state)
    return state[:, :-2] * emphasis[:, None], bias


@njit(cache=True, fastmath=True, error_model="numpy")
def _descend(
    rows: np.ndarray,
    bounds: np.ndarray,
    lengths: np.ndarray,
    label: np.ndarray,
    importance: np.ndarray,
    order: np.ndarray,
    draws: np.ndarray,
    rate: np.float32,
    state: np.ndarray,
) -> np.ndarray:
    classes = state.shape[1] - 2
    error, bias = np.zeros(classes, np.float32), np.zeros(classes, np.float32)
    kept, drawn = np.empty(MAX_GRAMS, np.uint32), 0
    for window in order:
        count = 0
        for row in rows[bounds[window] : bounds[window + 1]]:
            kept[count] = row
            count += draws[drawn & 0xFFFF]
            drawn += 1
        factor = np.float32(np.sqrt(WINDOW / lengths[window]) / (1 - DROPOUT))
        for each in range(classes):
            error[each] = bias[each]
        for row in kept[:count]:
            value = factor * state[row, classes + 1]
            for each in range(classes):
                error[each] += state[row, each] * value
        largest, total, energy = error.max(), np.float32(0), np.float32(0)
        for each in range(classes):
            error[each] = np.exp(max(error[each] - largest, np.float32(-20)))
            total += error[each]
        for each in range(classes):
            error[each] = (error[each] / total - (each == label[window])) * importance[window]
            bias[each] -= 0.01 * error[each]
            energy += error[each] * error[each]
        if energy < 1e-5:
            continue
        for row in kept[:count]:
            value = factor * state[row, classes + 1]
            state[row, classes] += energy * value * value
            step = rate * value / np.sqrt(state[row, classes])
            for each in range(classes):
                state[row, each] -= step * error[each]
    return bias
