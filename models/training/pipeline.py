"""Training from end to end."""

from dataclasses import asdict

import numpy as np

from ..card import Card
from ..errors import ModelError
from ..evaluation.corpus import Corpus
from ..evaluation.thresholds import above_all_but, baseline_of, lowest_rate, threshold_for, watch_level_for
from ..evaluation.timelines import Evidence
from ..model import Model
from ..progress import Progress, quietly
from .authors import min_posts_for, train_author_level
from .examination import examination, limits_of, warnings_for
from .glossary import glossary_of
from .posts import score_out_of_fold, train_post_level
from .profiles import Profiles, Windows
from .sample import Accounts, check_enough, thinned
from .settings import About, Settings

# No sizeable source of controls, however hard, may have more of its accounts flagged than this.
MAX_RATE_A_SOURCE = 0.05


def train(
    given: Corpus, settings: Settings | None = None, about: About | None = None, progress: Progress = quietly
) -> Model:
    settings, about = (settings or Settings()).suited_to(sum(map(len, given.texts))), about or About()
    rng = np.random.default_rng(settings.seed)
    progress("Forming the dictionary", 0)
    corpus = thinned(given, rng)
    windows = Windows.of(corpus, settings)
    check_enough(corpus.classes, corpus.author_label[np.unique(windows.author)])
    accounts = Accounts.of(corpus, rng)
    profiles = Profiles(windows, accounts, settings, rng)
    dictionaries = list(profiles.dictionaries(_stage(progress, "Fitting profiles", 0.2, 0.45)))

    stage = _stage(progress, "Growing the windows' networks", 0.45, 0.7)
    post_level, post_contest = train_post_level(windows, dictionaries, accounts, settings, rng, stage)
    scored = score_out_of_fold(post_level, dictionaries, corpus, accounts)
    evidence = Evidence.of(corpus, scored)
    stage = _stage(progress, "Growing the authors' networks", 0.7, 0.95)
    author_level, author_contest = train_author_level(evidence, accounts, settings, rng, stage)

    progress("Setting the threshold", 0.95)
    timelines, min_posts = evidence.judged(author_level), min_posts_for(evidence)
    controls = (accounts.label == 0) & (evidence.totals >= min_posts)
    if not controls.any():
        raise ModelError(f"Too few data: no ordinary account has {min_posts} readable posts. Add longer timelines.")
    peaks = timelines.peaks(min_posts)
    threshold = _threshold(peaks[controls], corpus.source[controls], settings.false_alarms)
    exam = examination(corpus, accounts, scored, timelines, peaks >= threshold)
    card = Card(
        data=about.data,
        credit=about.credit,
        posts=len(corpus.texts),
        accounts=corpus.accounts(),
        languages=windows.languages,
        settings=asdict(settings) | {"runs": settings.run_lengths},
        dictionary=dict(zip(corpus.classes, profiles.sizes, strict=True)),
        contests={"windows": post_contest, "authors": author_contest},
        examination=exam,
        limits=[*about.limits, *limits_of(windows.languages)],
        warnings=warnings_for(given, corpus, int(controls.sum()), settings.false_alarms, exam),
    )
    return Model(
        groups=corpus.classes[1:],
        post_level=post_level,
        author_level=author_level,
        threshold=threshold,
        watch_level=watch_level_for(timelines.peaks(1)[controls], threshold),
        min_posts=min_posts,
        false_alarms=max(settings.false_alarms, lowest_rate(int(controls.sum()))),
        calibrated=False,
        calibrated_platforms=(),
        baseline=baseline_of(scored, corpus.label == 0),
        facts=card,
        glossary=glossary_of(profiles, post_level.dictionary, corpus.classes, settings.as_in_papers),
    )


def _threshold(peaks: np.ndarray, source: np.ndarray, rate: float) -> float:
    most = max(rate, MAX_RATE_A_SOURCE)
    by_source = [peaks[source == name] for name in set(source)]
    lines = [above_all_but(own, int(most * len(own))) for own in by_source if most * len(own) >= 1]
    return max([threshold_for(peaks, rate), *lines])


def _stage(progress: Progress, name: str, start: float, end: float) -> Progress:
    return lambda _, done: progress(name, start + (end - start) * (done or 0))
