"""Ranks authors by likeness to the examples."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np

from ..alphabet import build_alphabet
from ..errors import ModelError
from ..progress import Progress, quietly
from .classifier import fit
from .likeness import closeness, company
from .usage import usage
from .writing import Writing, read_writing

Texts = Sequence[str]
Role = Literal["ours", "alien", "neither"]

_SHORTLIST = 2_000
_RECRUITS = 8
_CLASSIFIER_WEIGHT = 0.3
# The best of the ranking may well be look-alikes, so the classifier is not taught that they are alien.
_SUSPECT_SHARE = 0.05


class LookAlike(NamedTuple):
    author: str
    similarity: float  # standard deviations above the median author
    posts: int  # that could be read; with none, the author comes last
    taught_as: Role


def rank_authors(
    examples: Sequence[Texts],
    authors: Mapping[str, Texts],
    progress: Progress = quietly,
) -> list[LookAlike]:
    """The most alike first. `examples` has one list of texts for each example account; a lone post is a list of one.

    Likeness is relative to `authors`, which should be mostly unrelated to the examples and must not include them.
    """
    progress("Counting grams", 0)
    writing = read_writing([*examples, *authors.values()], build_alphabet())
    posts = writing.posts()
    given, others = np.split(np.flatnonzero(posts), [np.count_nonzero(posts[: len(examples)])])
    if not len(given):
        raise ModelError("No example has enough words of its own. Give posts that are not only links or reposts.")
    if len(others) < 3:
        raise ModelError(f"Likeness needs at least 3 other authors with readable posts, not {len(others)}. Add more.")
    similarity, roles = np.zeros(writing.size), np.full(writing.size, "neither")
    similarity[others], ours, aliens = _compare(writing, given, others, progress)
    similarity[posts == 0] = similarity[others].min()
    roles[ours], roles[aliens] = "ours", "alien"
    found = map(LookAlike, authors, *(each[len(examples) :].tolist() for each in (similarity, posts, roles)))
    return sorted(found, key=lambda each: (-each.similarity, not each.posts))


def _compare(
    writing: Writing, given: np.ndarray, others: np.ndarray, progress: Progress
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The others' similarity, and the authors whom the classifier took as ours and as alien."""
    rows = usage(writing)
    progress("Comparing authors", 0.5)
    plain = closeness(rows[np.r_[given, others]], len(given))
    order = np.argsort(-plain, kind="stable")
    shortlist, tail = np.split(order, [_SHORTLIST])
    direct, spreading = company(rows[np.r_[given, others[shortlist]]], len(given))
    first = spreading @ direct
    ranked = others[np.r_[shortlist[np.argsort(-first, kind="stable")], tail]]

    progress("Fitting GMDH", 0.8)
    # Two examples cannot fill sequences A and B, so the closest authors join them.
    suspects = max(int(_SUSPECT_SHARE * len(others)), 1)
    recruits = np.clip(np.sum(first > first.max() / 2), 1, min(_RECRUITS, suspects))
    ours, aliens = np.r_[given, ranked[:recruits]], ranked[suspects:]
    classified = writing.means(fit(writing, ours, aliens).odds(writing))[others]

    similarity = _standard(plain) + _CLASSIFIER_WEIGHT * _standard(classified)
    best = spreading @ (_standard(direct) + _CLASSIFIER_WEIGHT * _standard(classified[shortlist]))
    # Those who missed the shortlist keep their own order, below it.
    similarity[tail] += best.min() - similarity[tail].max(initial=-np.inf)
    similarity[shortlist] = best
    return _standard(similarity), ours, aliens


def _standard(values: np.ndarray) -> np.ndarray:
    return (values - np.median(values)) / max(values.std(), 1e-9)
