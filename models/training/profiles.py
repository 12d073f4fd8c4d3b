"""Forms the dictionary from the training windows, once without each fold and once for the finished model."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import numpy as np

from ..alphabet import alphabet_for
from ..dictionary import Dictionary
from ..evaluation.corpus import Corpus, places
from ..evaluation.timelines import counts_as_evidence
from ..grams import cut_windows
from ..normalise import normalise
from ..progress import Progress
from .descent import fit_weights
from .foreign import imitations, languages_of
from .informativeness import count_users, emphasis, informativeness, sufficient
from .sample import FOLDS, Accounts, C
from .settings import Settings
from .vocabulary import Vocabulary, shared_keys

# Long timelines average out the noise of bold learning steps; single posts need cautious ones.
RATE_A_POST, MAX_RATE = 0.01, 0.08
PAPER_FEATURES = 32
FOREIGN_GRAMS = 50_000
STRANGENESS = 0.02


@dataclass(frozen=True)
class Windows:
    """The training windows, then those of the imitation foreign posts."""

    texts: list[str]
    alphabet: np.ndarray
    characters: np.ndarray
    bounds: np.ndarray
    cuts: np.ndarray
    author: np.ndarray  # of the training windows only, as is `label`
    label: np.ndarray
    languages: list[str]

    @classmethod
    def of(cls, corpus: Corpus, settings: Settings) -> "Windows":
        random, own = Random(settings.seed), len(corpus.texts)
        some = random.sample(corpus.texts, min(own, 3_000))
        languages, alphabet = languages_of(some), alphabet_for(some)
        texts = corpus.texts + (imitations(some, languages, min(max(own, 8_000), 50_000), random) if own else [])
        characters, bounds, skipped, fingerprint = normalise(texts, alphabet)
        skipped[:own] = ~counts_as_evidence(corpus, skipped[:own], fingerprint[:own])
        cuts = cut_windows(bounds, skipped, settings.as_in_papers)
        post = cuts[cuts[:, 0] < own, 0]
        return cls(texts, alphabet, characters, bounds, cuts, corpus.author[post], corpus.label[post], languages)

    @property
    def own(self) -> np.ndarray:
        return self.cuts[: len(self.author)]

    def importance(self, accounts: Accounts) -> np.ndarray:
        """A prolific author weighs more than a quiet one, but not in proportion."""
        return accounts.weight[self.author] / np.sqrt(np.bincount(self.author)[self.author])


class Profiles:
    """Chooses the dictionary's entries and fits their weights."""

    def __init__(self, windows: Windows, accounts: Accounts, settings: Settings, rng: np.random.Generator) -> None:
        self.windows, self._settings, self._rng = windows, settings, rng
        self.vocabulary = _vocabulary(windows, settings.kinds)
        self.found = self.vocabulary.find(windows.characters, windows.cuts)
        self._fold = accounts.fold[windows.author]
        # Verdicts are wanted early, so the profiles attend most to how accounts begin.
        self._importance = windows.importance(accounts) * (places(windows.author) + 10.0) ** -0.6
        # The papers count windows, and form the dictionary without sequence C.
        self._user = np.arange(len(windows.author)) if settings.as_in_papers else windows.author
        _, self.scores, self.kept = self._select(np.flatnonzero(accounts.sequence[windows.author] != C))
        best_first = np.argsort(-(self.scores * self.kept).max(axis=0), kind="stable")
        self.counted_rows = best_first[: np.clip(self.kept.any(axis=0).sum(), 1, PAPER_FEATURES)]

    @property
    def sizes(self) -> list[int]:
        """How many entries each class's dictionary has."""
        return [len(self.counted_rows) if self._settings.as_in_papers else int(kept.sum()) for kept in self.kept]

    def dictionaries(self, progress: Progress) -> Iterator[Dictionary]:
        """One fitted without each fold, then their mean, which scores on the same scale as they do."""
        rate, total = None if self._settings.as_in_papers else self._rate(), 0
        for fold in range(FOLDS):
            progress("Fitting profiles", fold / FOLDS)
            chosen = np.flatnonzero(self._fold != fold)
            weights = np.column_stack([self._familiarity(chosen), self._fit(chosen, rate) if rate else self._counts()])
            total = total + weights
            yield self.vocabulary.weighted(weights, STRANGENESS)
        yield self.vocabulary.weighted(np.divide(total, FOLDS), STRANGENESS)

    def _select(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        users = count_users(self.found, chosen, self._user, self.windows.label, len(self.vocabulary))
        scores = informativeness(users, self._settings.criterion)
        return users, scores, sufficient(scores, self._settings.sufficiency)

    def _fit(self, chosen: np.ndarray, rate: float) -> np.ndarray:
        scale = emphasis(*self._select(chosen), self._settings.emphasis)
        return fit_weights(self.found, chosen, self.windows.label, self._importance, scale, rate, self._rng)[0]

    def _counts(self) -> np.ndarray:
        """The papers' features: each profile counts one gram."""
        return (np.arange(len(self.vocabulary))[:, None] == self.counted_rows).astype(np.float32)

    def _rate(self) -> float:
        author, post = self.windows.author, self.windows.own[:, 0]
        return min(RATE_A_POST * len(np.unique(post)) / len(np.unique(author)), MAX_RATE)

    def _familiarity(self, chosen: np.ndarray) -> np.ndarray:
        own, every = len(self.windows.author), np.arange(len(self.windows.cuts))
        is_own = (every < own).astype(np.int64)
        chosen = np.concatenate([self._rng.choice(chosen, 2 * (len(every) - own) + 1_000), every[own:]])
        even = np.ones(len(self.vocabulary), np.float32)
        weights, _ = fit_weights(self.found, chosen, is_own, np.ones(len(every)), even, 0.02, self._rng)
        return weights[:, 1] - weights[:, 0]


def _vocabulary(windows: Windows, kinds: int) -> Vocabulary:
    foreign = windows.cuts[len(windows.author) :]
    own = shared_keys(windows.characters, windows.own, windows.author, kinds)
    others = shared_keys(windows.characters, foreign, foreign[:, 0] // 20, kinds)[-FOREIGN_GRAMS:]
    # Other languages' commonest grams take rows only from the less used half of our own.
    return Vocabulary.of(np.insert(own, len(own) // 2, others), kinds)
