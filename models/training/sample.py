"""The accounts that training sees: how many, what each weighs, and in which fold and sequence it is."""

from dataclasses import dataclass

import numpy as np

from ..errors import ModelError
from ..evaluation.corpus import Corpus, places
from ..model import ORDINARY

FOLDS = 4
A, B, C = range(3)
MIN_ACCOUNTS = 4
MAX_GROUPS = 100
MAX_POSTS_AN_AUTHOR = 400
# Bounds the time and memory that training takes, however large the file.
MAX_CHARACTERS = 40_000_000


@dataclass(frozen=True)
class Accounts:
    """One row per author. Every split is by author, so nobody is judged by weights that saw their posts."""

    label: np.ndarray
    fold: np.ndarray  # profiles are fitted without one fold, then measure it
    sequence: np.ndarray  # A fits the polynomials, B selects them, C only examines
    weight: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus, rng: np.random.Generator) -> "Accounts":
        label, source = corpus.author_label, np.unique(corpus.source, return_inverse=True)[1]
        order = np.lexsort((rng.random(len(label)), source, label))
        turn = np.empty_like(label)
        turn[order] = places(label[order]) - 1
        # A small source of controls, such as news outlets, is usually the hard one, so it weighs more.
        controls = np.bincount(source[label == 0], minlength=source.max() + 1)
        weight = np.where(label == 0, np.sqrt(controls.max() / controls.clip(1))[source].clip(max=8), 1)
        return cls(label, (turn + label) % FOLDS, np.array([A, B, C, A, B])[turn % 5], weight)


def thinned(corpus: Corpus, rng: np.random.Generator) -> Corpus:
    """Cuts a very large corpus down by leaving out late posts, then random accounts of the largest classes."""
    lengths = np.fromiter(map(len, corpus.texts), np.int64, len(corpus.texts))
    if lengths.sum() <= MAX_CHARACTERS:
        return corpus
    early, label = corpus.place <= MAX_POSTS_AN_AUTHOR, corpus.author_label
    size, ahead = np.bincount(corpus.author, lengths * early), np.zeros(corpus.authors)
    for number in range(len(corpus.classes)):
        members = rng.permutation(np.flatnonzero(label == number))
        ahead[members] = np.cumsum(size[members]) - size[members]
    order = np.argsort(ahead)
    return corpus.where(early & np.isin(corpus.author, order[np.cumsum(size[order]) <= MAX_CHARACTERS]))


def check_enough(classes: tuple[str, ...], label: np.ndarray) -> None:
    """`label` has one entry for each author with a readable post."""
    counts = np.bincount(label, minlength=len(classes))
    if not counts[0]:
        raise ModelError(
            f"There are no readable posts labelled `{ORDINARY}` to tell the groups from. Add posts by ordinary "
            f"people, or name their label with --ordinary. The labels are: {', '.join(classes[1:11])}."
        )
    if not 1 <= len(classes) - 1 <= MAX_GROUPS:
        raise ModelError(
            f"There are {len(classes) - 1:,} labels besides `{ORDINARY}`, and a model needs 1 to {MAX_GROUPS} groups. "
            "Check which column is read as the label, and set it with --columns label=COLUMN."
        )
    if few := [f"`{name}` has {count}" for name, count in zip(classes, counts, strict=True) if count < MIN_ACCOUNTS]:
        raise ModelError(
            f"Too few data: each label needs {MIN_ACCOUNTS} accounts with a readable post, and {', '.join(few)}. "
            "Add accounts, merge labels, or treat each post as its own account with --columns author=."
        )
