"""Trains the first level of the model, and scores every training post with weights that never saw its author."""

from dataclasses import replace

import numpy as np

from ..card import Contest
from ..dictionary import Dictionary
from ..evaluation.corpus import Corpus
from ..evaluation.timelines import score_all
from ..post_level import PostLevel, PostScores
from ..progress import Progress
from .contest import Observations, compete
from .profiles import Windows
from .sample import FOLDS, Accounts
from .settings import Settings

# At most this share of the training windows is given up as unfamiliar, so that hardly any foreign ones pass.
UNFAMILIAR_SHARE = 0.02


def train_post_level(
    windows: Windows,
    dictionaries: list[Dictionary],
    accounts: Accounts,
    settings: Settings,
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[PostLevel, list[Contest]]:
    """`dictionaries` has one fitted without each fold, then the finished one."""
    author, papers = windows.author, settings.as_in_papers
    familiarity, inputs = np.empty(len(author)), np.empty((dictionaries[0].profiles + 2, len(author)), np.float32)
    for fold in range(FOLDS):
        held = accounts.fold[author] == fold
        measures = dictionaries[fold].measure(windows.characters, windows.own[held], papers)
        familiarity[held], inputs[:, held] = measures.familiarity, measures.inputs
    weight = np.ones(len(author)) if papers else windows.importance(accounts)
    seen = Observations(inputs, windows.label, accounts.sequence[author], weight, papers)
    everyone = [np.ones(len(author), bool)] * (windows.label.max() + 1)
    networks, results = compete(seen, everyone, settings, rng, progress)
    foreign = dictionaries[-1].measure(windows.characters, windows.cuts[len(author) :], papers).familiarity
    return PostLevel(
        windows.alphabet, dictionaries[-1], networks, _min_familiarity(familiarity, foreign), papers
    ), results


def _min_familiarity(own: np.ndarray, foreign: np.ndarray) -> float:
    """Gives up fewer of our own windows when they lie far from the foreign ones anyway."""
    limit = np.quantile(own, UNFAMILIAR_SHARE)
    return float(min(limit, 0.6 * np.median(own) + 0.4 * np.median(foreign)) if len(foreign) else limit - 1)


def score_out_of_fold(
    level: PostLevel, dictionaries: list[Dictionary], corpus: Corpus, accounts: Accounts
) -> PostScores:
    held = [np.flatnonzero(accounts.fold[corpus.author] == fold) for fold in range(FOLDS)]
    parts = [
        score_all(replace(level, dictionary=dictionary), [corpus.texts[at] for at in posts])
        for dictionary, posts in zip(dictionaries, held, strict=False)
    ]
    order = np.argsort(np.concatenate(held))
    return PostScores(*(np.concatenate(columns)[order] for columns in zip(*parts, strict=True)))
