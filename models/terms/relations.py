"""How concepts relate, read from the texts that they share: associations, a hierarchy and topics."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer

MIN_SHARED_TEXTS, MIN_NPMI, MAX_ASSOCIATIONS = 3, 0.15, 5
SUBSUMPTION = 0.8
MAX_TOPICS, TOPIC_TERMS = 10, 8
_TOPIC_SAMPLE = 20_000


class Topics(NamedTuple):
    concepts: list[list[int]]  # each topic's columns, the weightiest first
    weights: np.ndarray  # texts by topics


def incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> Any:
    """A sparse matrix with a 1 wherever a row and a column meet, however often."""
    return sparse.csr_matrix((np.ones(len(rows), bool), (rows, columns)), shape).astype(np.float32)


def associations(uses: Any) -> list[list[int]]:
    """For each column of a 0/1 matrix of texts by concepts, its closest companions by normalised PMI."""
    shared, texts = (uses.T @ uses).toarray(), uses.shape[0] + 1
    joint, alone = shared.clip(1) / texts, shared.diagonal().clip(1) / texts
    npmi = np.log(joint / np.outer(alone, alone)) / -np.log(joint) * (shared >= MIN_SHARED_TEXTS)
    np.fill_diagonal(npmi, 0)
    return [[int(x) for x in np.argsort(-row, kind="stable")[:MAX_ASSOCIATIONS] if row[x] >= MIN_NPMI] for row in npmi]


def hierarchy(uses: Any, known: Sequence[Mapping[int, int]]) -> dict[int, int]:
    """Each column's broader one: from `known`, in order of trust, or else by subsumption (Sanderson and Croft).

    A concept subsumes a much rarer one when it is in most of that one's texts.
    """
    shared = (uses.T @ uses).toarray()
    own = shared.diagonal()[:, None]
    covers = shared * ((shared >= SUBSUMPTION * own) & (2 * own <= own.T) & (shared >= MIN_SHARED_TEXTS))
    subsumed = {narrow: int(row.argmax()) for narrow, row in enumerate(covers) if row.any()}
    broader: dict[int, int] = {}
    for links in (*known, subsumed):
        for narrow, broad in links.items():
            top = broad
            while top in broader:
                top = broader[top]
            if narrow not in broader and top != narrow:  # which would close a circle
                broader[narrow] = broad
    return broader


def topics(uses: Any) -> Topics:
    """Non-negative factors of the texts' concepts, fitted on an even sample."""
    count = min(MAX_TOPICS, uses.shape[1] // 4, int((uses.shape[0] / 4) ** 0.5))
    if count < 1 or not uses.nnz:
        return Topics([], np.zeros((uses.shape[0], 0)))
    weighted: Any = TfidfTransformer().fit_transform(uses)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), np.errstate(invalid="ignore"):
        factors = NMF(count, init="nndsvda", random_state=0)  # pyright: ignore[reportArgumentType]
        factors.fit(weighted[:: 1 + uses.shape[0] // _TOPIC_SAMPLE])
    rows = factors.components_ / np.linalg.norm(factors.components_, axis=1, keepdims=True).clip(1e-9)
    leading = [[int(x) for x in np.argsort(-row, kind="stable")[:TOPIC_TERMS] if row[x] > 0.02] for row in rows]
    # A text belongs to a topic only through the concepts that are shown for it.
    shown = np.zeros_like(rows)
    for topic, columns in enumerate(leading):
        shown[topic, columns] = rows[topic, columns]
    return Topics(leading, weighted @ shown.T)
