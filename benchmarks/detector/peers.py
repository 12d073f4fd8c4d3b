"""The text classifiers that the detector is compared with, and the author-level step that they are given."""

import re
import tempfile
from collections.abc import Callable
from operator import itemgetter
from pathlib import Path
from typing import Any

import fasttext
import numpy as np
from scipy import sparse
from scipy.special import logsumexp, softmax
from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from trollwatch.models.evaluation.corpus import Corpus
from trollwatch.models.training.sample import FOLDS, Accounts

# Given the training texts, their labels and the new texts: a function from the chosen training posts to every
# training and new post's scores, [posts, classes].
Peer = Callable[[list[str], np.ndarray, list[str]], Callable[[np.ndarray], np.ndarray]]

_TOKEN = re.compile(r"[#@]?\w+|[^\w\s]")


def tokenised(text: str) -> str:
    return " ".join(_TOKEN.findall(text.lower()))


def svm(texts: list[str], label: np.ndarray, new: list[str]) -> Callable[[np.ndarray], np.ndarray]:
    """TF-IDF over character 2- to 5-grams and word 1- and 2-grams, into a linear SVM."""
    blocks = []
    for kind in (
        {"analyzer": "char_wb", "ngram_range": (2, 5)},
        {"ngram_range": (1, 2), "token_pattern": _TOKEN.pattern},
    ):
        counts = HashingVectorizer(alternate_sign=False, norm=None, dtype=np.float32, **kind).transform(texts + new)
        blocks.append(TfidfTransformer(sublinear_tf=True).fit(counts[: len(texts)]).transform(counts))
    features = sparse.hstack(blocks, format="csr")

    def fit(chosen: np.ndarray) -> np.ndarray:
        margins = (
            LinearSVC(C=0.3, tol=0.05, random_state=0).fit(features[chosen], label[chosen]).decision_function(features)
        )
        return 2 * (margins if margins.ndim > 1 else np.column_stack([-margins, margins]))

    return fit


def train_fasttext(lines: list[str], label: np.ndarray) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "train.txt")
        order = np.random.default_rng(0).permutation(len(lines))
        file.write_text("".join(f"__label__{label[at]} {lines[at]}\n" for at in order), "utf-8")
        # Few dimensions cost it no accuracy here, and make it faster than its default of 100.
        epochs = 5 if len(lines) > 20_000 else 25
        return fasttext.train_supervised(str(file), wordNgrams=2, dim=16, lr=0.3, epoch=epochs, thread=1, verbose=0)


def fast_text(texts: list[str], label: np.ndarray, new: list[str]) -> Callable[[np.ndarray], np.ndarray]:
    """fastText with word bigrams."""
    lines = [tokenised(text) for text in texts + new]

    def fit(chosen: np.ndarray) -> np.ndarray:
        model = train_fasttext([lines[at] for at in chosen], label[chosen])
        # Under NumPy 2 its batched `predict` repeats the first probability of each line, so this goes beneath it.
        guesses = (sorted(model.f.predict(f"{line}\n", -1, 0.0, "strict"), key=itemgetter(1)) for line in lines)
        return np.log([[chance for chance, _ in each] for each in guesses])

    return fit


class Stacked:
    """A peer with a logistic model over each author's mean scores and mean probabilities.

    That model is fitted on out-of-fold scores, with the detector's folds and weights, for each number of posts.
    """

    def __init__(self, peer: Peer, train: Corpus, test: Corpus) -> None:
        self._train, self._test, self._accounts = train, test, Accounts.of(train, np.random.default_rng(0))
        fit, fold = peer(train.texts, train.label, test.texts), self._accounts.fold[train.author]
        fits = [fit(np.flatnonzero(fold != each)) for each in range(FOLDS)]
        self._held_out = np.array(fits)[fold, np.arange(len(fold))]
        self.scores = np.mean(fits, axis=0)[len(fold) :]

    def after(self, posts: int) -> tuple[np.ndarray, np.ndarray]:
        """Each test author's risk and group after its first `posts` posts."""
        train, test, accounts = self._train, self._test, self._accounts
        piece, seen = (train.place - 1) // posts, test.place <= posts
        pieces, means = _means(self._held_out[piece < 6], (train.author * 6 + piece)[piece < 6])
        author = pieces // 6
        stack = make_pipeline(StandardScaler(), LogisticRegression(max_iter=500))
        weight = (accounts.weight / np.bincount(author))[author]
        stack.fit(means, accounts.label[author], logisticregression__sample_weight=weight)
        odds = stack.decision_function(_means(self.scores[seen], test.author[seen])[1])
        return logsumexp(odds[:, 1:], axis=1) - odds[:, 0], odds[:, 1:].argmax(axis=1)


def _means(scores: np.ndarray, piece: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    pieces, starts, sizes = np.unique(piece, return_index=True, return_counts=True)
    return pieces, np.add.reduceat(np.hstack([scores, softmax(scores, axis=1)]), starts) / sizes[:, None]
