"""Simon and Sochenkov's method (2019): a text is the mean of its word vectors, and a grid search tunes a classifier."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from .scores import Scores

_FOLDS = 5


def score_by_logistic(known: np.ndarray, authors: np.ndarray, unknown: np.ndarray) -> Scores:
    learner = LogisticRegression(class_weight="balanced", max_iter=1_000)
    return _score(learner, {"C": [1, 10, 100, 1000]}, known, authors, unknown)


def score_by_neighbours(known: np.ndarray, authors: np.ndarray, unknown: np.ndarray) -> Scores:
    grid = {
        "n_neighbors": [count for count in (3, 5, 11, 19, 21) if count <= len(known) // 2] or [1],
        "weights": ["uniform", "distance"],
        "metric": ["euclidean", "manhattan"],
    }
    return _score(KNeighborsClassifier(), grid, known, authors, unknown)


def _score(learner: Any, grid: dict[str, Any], known: np.ndarray, authors: np.ndarray, unknown: np.ndarray) -> Scores:
    scaler = StandardScaler().fit(known)
    scaled = scaler.transform(known)
    folds = StratifiedKFold(min(_FOLDS, np.bincount(authors).min()))
    best = GridSearchCV(learner, grid, cv=folds).fit(scaled, authors).best_estimator_
    held_out = cross_val_predict(best, scaled, authors, cv=folds, method="predict_proba")
    even = 1 / len(best.classes_)
    return Scores(np.asarray(held_out) - even, best.predict_proba(scaler.transform(unknown)) - even)
