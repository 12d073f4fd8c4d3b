"""Forms the dictionary from the training windows, once without each fold and once for the finished model."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import numpy as np
from sklearn.metrics import average_precision_score

from ..alphabet import build_alphabet
from ..dictionary import Dictionary
from ..evaluation.corpus import Corpus, places
from ..evaluation.timelines import Progress, counts_as_evidence
from ..grams import cut_windows
from ..normalise import normalise
from .descent import fit_weights
from .foreign import common_words, imitations, languages_of
from .informativeness import count_users, emphasis, informativeness, sufficient
from .sample import FOLDS, Accounts, C
from .settings import Settings
from .vocabulary import Vocabulary, distinct_keys, shared_keys

# Accounts that repeat themselves reward bold steps; single posts with noisy labels need cautious ones.
RATES = (0.003, 0.015, 0.07)
PAPER_FEATURES = 32


@dataclass(frozen=True)
class Windows:
    """The training windows, then those of the imitation foreign posts."""

    texts: list[str]
    characters: np.ndarray
    bounds: np.ndarray
    cuts: np.ndarray
    author: np.ndarray  # of the training windows only, as is `label`
    label: np.ndarray
    languages: list[str]

    @classmethod
    def of(cls, corpus: Corpus, settings: Settings) -> "Windows":
        random, own = Random(settings.seed), len(corpus.texts)
        some = random.sample(corpus.texts, min(own, 5_000))
        languages = languages_of(some)
        texts = corpus.texts + (imitations(some, languages, min(max(own, 2_000), 30_000), random) if own else [])
        characters, bounds, skipped, fingerprint = normalise(texts, build_alphabet())
        skipped[:own] = ~counts_as_evidence(corpus, skipped[:own], fingerprint[:own])
        cuts = cut_windows(bounds, skipped, settings.as_in_papers)
        post = cuts[cuts[:, 0] < own, 0]
        return cls(texts, characters, bounds, cuts, corpus.author[post], corpus.label[post], languages)

    @property
    def own(self) -> np.ndarray:
        return self.cuts[: len(self.author)]


class Profiles:
    def __init__(self, windows: Windows, accounts: Accounts, settings: Settings, rng: np.random.Generator) -> None:
        self.windows, self._accounts, self._settings, self._rng = windows, accounts, settings, rng
        self.vocabulary = _vocabulary(windows, settings.kinds)
        self.found = self.vocabulary.find(windows.characters, windows.cuts)
        self._fold = accounts.fold[windows.author]
        self._importance = (
            accounts.weight / np.sqrt(np.bincount(windows.author, minlength=len(accounts.fold)).clip(1))
        )[windows.author]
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
        rate, total = None if self._settings.as_in_papers else self._best_rate(), 0
        for fold in range(FOLDS):
            progress("Fitting profiles", fold / FOLDS)
            chosen = np.flatnonzero(self._fold != fold)
            weights = np.column_stack([self._familiarity(chosen), self._fit(chosen, rate) if rate else self._counts()])
            total = total + weights
            yield self.vocabulary.weighted(weights)
        yield self.vocabulary.weighted(np.divide(total, FOLDS))

    def _select(self, chosen: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        users = count_users(self.found, chosen, self._user, self.windows.label, len(self.vocabulary))
        scores = informativeness(users, self._settings.criterion)
        return users, scores, sufficient(scores, self._settings.sufficiency)

    def _fit(self, chosen: np.ndarray, rate: float) -> np.ndarray:
        scale = emphasis(*self._select(chosen))
        return fit_weights(self.found, chosen, self.windows.label, self._importance, scale, rate, self._rng)[0]

    def _counts(self) -> np.ndarray:
        """The papers' features: each profile counts one gram."""
        return (np.arange(len(self.vocabulary))[:, None] == self.counted_rows).astype(np.float32)

    def _best_rate(self) -> float:
        """The rate that best finds the trolls of one fold from five posts."""
        windows, held = self.windows, np.flatnonzero(self._fold == 0)
        posts, post = np.unique(windows.own[held, 0], return_inverse=True)
        author = windows.author[np.searchsorted(windows.own[:, 0], posts)]
        bunch = np.cumsum(places(author) % 5 == 1)[post] - 1
        is_troll = np.bincount(bunch, windows.label[held]) > 0
        if is_troll.all() or not is_troll.any():
            return RATES[1]

        def precision(rate: float) -> float:
            weights = self._fit(np.flatnonzero(self._fold != 0), rate)
            _, inputs = self.vocabulary.weighted(weights[:, [0, 0]]).measure(
                windows.characters, windows.own[held], False
            )
            return float(average_precision_score(is_troll, -np.bincount(bunch, inputs[0]) / np.bincount(bunch)))

        return max(RATES, key=precision)

    def _familiarity(self, chosen: np.ndarray) -> np.ndarray:
        own, every = len(self.windows.author), np.arange(len(self.windows.cuts))
        is_own = (every < own).astype(np.int64)
        chosen = np.concatenate([self._rng.choice(chosen, len(every) - own), every[own:]])
        even = np.ones(len(self.vocabulary), np.float32)
        weights, _ = fit_weights(self.found, chosen, is_own, np.ones(len(every)), even, 0.02, self._rng)
        return weights[:, 1] - weights[:, 0]


def _vocabulary(windows: Windows, kinds: int) -> Vocabulary:
    foreign = normalise([word for words in common_words().values() for word in words], build_alphabet())
    cuts = cut_windows(foreign.bounds, np.zeros_like(foreign.abstention), False)
    shared = shared_keys(windows.characters, windows.own, windows.author, kinds)
    # Other languages' common words take rows from all but the most widely used tenth of our own grams.
    keys = np.insert(shared, len(shared) * 9 // 10, distinct_keys(foreign.characters, cuts, kinds))
    return Vocabulary.of(keys, kinds)
