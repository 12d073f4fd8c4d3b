"""Turns a search into a model bundle, so that the stream watches for more look-alikes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from ..alphabet import build_alphabet
from ..author_level import AuthorLevel, odds_of, run_through, summarise
from ..card import Card, Examination
from ..errors import ModelError
from ..evaluation.corpus import Corpus
from ..evaluation.thresholds import WATCHED_SHARE, baseline_of, lowest_rate, threshold_for
from ..evaluation.timelines import Evidence, Timelines, score_all
from ..model import ORDINARY, Model
from ..network import LARGEST, Networks
from ..normalise import LANGUAGE
from ..post_level import PostLevel
from ..progress import Progress, quietly
from ..training.authors import min_posts_for
from ..training.polynomials import MAX_ODDS, Neuron, assemble, terms
from ..training.vocabulary import Vocabulary
from .classifier import Classifier, fit
from .grafting import author_level_with, post_level_with
from .ranking import LookAlike, Texts
from .writing import read_writing

# An author's mean profile is doubted by this many of its standard errors.
_DOUBT = 1.5
_MOST_UNASKED_RATE = 0.1  # of false alarms, when the file is too small for the rate that was asked
_UNREADABLE = "The model cannot read the language of these authors. Add --alone to save the group without it."
_UNEXAMINED = Examination(0, 0.5, 1, 0, (0, 0), (0, 0), (0, 0), (0, 0))


def can_carry(base: Model, examples: Sequence[Texts]) -> bool:
    """Whether `base` can take a group of these examples: it has profiles, and reads their language."""
    abstention = base.score(list(chain(*examples))).abstention
    return not base.post_level.as_in_papers and bool(np.sum(abstention == 0) > np.sum(abstention == LANGUAGE))


def watching_model(
    base: Model,
    name: str,
    examples: Sequence[Texts],
    authors: Mapping[str, Texts],
    ranking: list[LookAlike],
    false_alarms: float = 0.01,
    alone: bool = False,
    progress: Progress = quietly,
) -> Model:
    """`base` with one more group. If `alone`, the group is the only one, and `base` lends only its risk scale."""
    if name in (ORDINARY, *(() if alone else base.groups)) or not name.strip():
        raise ModelError(f"The new group cannot be called {name!r}. Choose a name that the model lacks with --name.")
    progress("Fitting the new group", None)
    alphabet = build_alphabet() if alone else base.post_level.alphabet
    writing = read_writing([*examples, *(authors[each.author] for each in ranking)], alphabet)
    roles = np.array(["ours"] * len(examples) + [each.taught_as for each in ranking])
    ours, aliens = (np.intersect1d(np.flatnonzero(roles == role), writing.authors) for role in ("ours", "alien"))
    if min(len(ours), len(aliens)) < 2:
        raise ModelError(_UNREADABLE)
    old = base.post_level.dictionary
    vocabulary = None if alone else Vocabulary(old.table[:, :1].astype(np.uint64), old.kinds)
    classifier = fit(writing, ours, aliens, vocabulary)
    post_level, author_level = _blank(base, classifier) if alone else (base.post_level, base.author_level)
    post_level = post_level_with(post_level, classifier)

    rest = _corpus([authors[each.author] for each in ranking if each.taught_as != "ours" and each.posts])
    scored = score_all(post_level, rest.texts, progress)
    evidence = Evidence.of(rest, scored)
    if not len(evidence.author):
        raise ModelError(_UNREADABLE)
    min_posts = min(base.min_posts, min_posts_for(evidence))
    coefficients, judged = _onto_scale(base, evidence, min_posts, false_alarms)
    rate = max(false_alarms, lowest_rate(judged))
    if rate > max(false_alarms, _MOST_UNASKED_RATE):
        raise ModelError(
            f"With {judged:,} authors to set its line on, the group could flag {rate:.0%} of ordinary ones. "
            "Give a file with more authors, or a higher --false-alarms."
        )
    sizes = {name: len(ours)}
    caveat = (
        f"The group {name} was learned from a few examples and the authors most like them, {sizes[name]} accounts in "
        f"all. No figure on the model's card covers it. Its line is set for {100 * rate:.2g}% false alarms on "
        f"{judged:,} authors."
    )
    model = replace(
        base,
        groups=(*(() if alone else base.groups), name),
        post_level=post_level,
        author_level=author_level_with(author_level, coefficients, float(odds_of(np.array(base.threshold)))),
        false_alarms=min(rate + (0 if alone else base.false_alarms), 0.99),
        baseline=baseline_of(scored, ~rest.is_repost),
        # The base's calibration says nothing of the new group, and would free it from the live alert budget.
        calibrated=False,
        calibrated_platforms=(),
        facts=replace(
            base.facts, accounts=base.facts.accounts | sizes, limits=[*base.facts.limits, caveat], calibration=None
        ),
    )
    if not alone:
        return model
    accounts = {ORDINARY: rest.authors} | sizes
    facts = Card("not stated", "not stated", len(rest.texts), accounts, [], {}, {}, {}, _UNEXAMINED, [caveat], [])
    return replace(model, min_posts=min_posts, facts=facts, glossary={})


def _onto_scale(base: Model, evidence: Evidence, min_posts: int, rate: float) -> tuple[tuple[float, float, float], int]:
    """Coefficients that put so many authors over the base's threshold and watch level, and how many were judged."""
    fade = base.author_level.fade
    *_, mean, thinness = summarise(run_through(evidence.counted, evidence.features, fade), evidence.counted, fade)
    timelines = Timelines(evidence, mean - _DOUBT * thinness, evidence.author)
    peaks = timelines.peaks(min_posts)[evidence.totals >= min_posts]
    line = threshold_for(peaks, rate) + 1e-3  # clear of rounding
    watched = np.quantile(timelines.peaks(1), 1 - WATCHED_SHARE)
    high, low = odds_of(np.array([base.threshold, base.watch_level])).clip(-MAX_ODDS, MAX_ODDS)
    gain = float((high - low) / max(line - watched, 0.25))
    return (float(high - gain * line), gain, -gain * _DOUBT), len(peaks)


def _blank(base: Model, classifier: Classifier) -> tuple[PostLevel, AuthorLevel]:
    """Levels that know only the ordinary class, find every author ordinary and every language familiar."""

    def constant(value: float) -> Networks:
        return assemble(np.tile([-LARGEST, LARGEST], (3, 1)), [[Neuron(terms(()), np.array([value]), (value, value))]])

    posts = PostLevel(build_alphabet(), classifier.dictionary, constant(0), -1.0, False)
    return posts, replace(base.author_level, networks=constant(MAX_ODDS))


def _corpus(authors: list[Texts]) -> Corpus:
    author = np.repeat(np.arange(len(authors)), list(map(len, authors)))
    return Corpus(list(chain(*authors)), author, 0 * author, author < 0, np.full(len(authors), ""), (ORDINARY,))
