"""What the GMDH networks add: the same dictionary and profiles, with a linear model in their place at either level."""

import numpy as np

from trollwatch.models.evaluation.corpus import Corpus
from trollwatch.models.evaluation.timelines import Evidence, quietly, score_all
from trollwatch.models.post_level import PostScores
from trollwatch.models.training.authors import train_author_level
from trollwatch.models.training.posts import score_out_of_fold, train_post_level
from trollwatch.models.training.profiles import Profiles, Windows
from trollwatch.models.training.sample import Accounts
from trollwatch.models.training.settings import Settings

from .accuracy import MEASURES, compared, statistics_of
from .inputs import corpus, heading, row


def squared_errors(scored: PostScores, test: Corpus) -> np.ndarray:
    """For each author, the posts' mean squared distance from +100 and -100."""
    target = np.where(test.label[:, None] == np.arange(1, len(test.classes)), 100, -100)
    readable = scored.abstention == 0
    errors = ((scored.scores - target) ** 2).mean(axis=1)
    return np.bincount(test.author, errors * readable) / np.bincount(test.author, readable).clip(1)


def main() -> None:
    training, test, rng = corpus("trolls/train"), corpus("trolls/dev"), np.random.default_rng(0)
    label, windows, accounts = test.author_label, Windows.of(training, Settings()), Accounts.of(training, rng)
    dictionaries = list(Profiles(windows, accounts, Settings(), rng).dictionaries(quietly))
    heading("Windows", "Authors", *MEASURES, "Posts' deviation from ±100")
    first = None
    for of_windows in ("gmdh", "linear"):
        level, _ = train_post_level(
            windows, dictionaries, accounts, Settings(learner=of_windows, rivals=False), rng, quietly
        )
        evidence = Evidence.of(training, score_out_of_fold(level, dictionaries, training, accounts))
        scored = score_all(level, test.texts)
        errors = squared_errors(scored, test)
        for of_authors in ("gmdh", "linear"):
            author_level, _ = train_author_level(
                evidence, accounts, Settings(learner=of_authors, rivals=False), rng, quietly
            )
            own = statistics_of(Evidence.of(test, scored).judged(author_level).after, label)
            own.append(lambda drawn, errors=errors: float(np.sqrt(errors[drawn].mean())) / 100)
            first = first or own
            row(of_windows, of_authors, *(compared(*pair, label > 0) for pair in zip(own, first, strict=True)))

    def mean_profile(posts: int) -> tuple[np.ndarray, np.ndarray]:
        seen = (test.place <= posts) & (scored.abstention == 0)
        sums = np.column_stack(
            [
                np.bincount(test.author, each * seen)
                for each in scored.features.T[len(test.classes) : 2 * len(test.classes)]
            ]
        )
        return -sums[:, 0] / np.bincount(test.author, seen).clip(1), sums[:, 1:].argmax(axis=1)

    plain = zip(statistics_of(mean_profile, label), first or [], strict=False)
    row("none", "mean profile", *(compared(*pair, label > 0) for pair in plain), "")


if __name__ == "__main__":
    main()
