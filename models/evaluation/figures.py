"""Everything that `evaluate` reports about a model on labelled posts."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..author_level import odds_of
from ..errors import ModelError
from ..model import ORDINARY, Model
from ..normalise import ABSTENTIONS, REPOST
from ..post_level import PostScores
from ..progress import Progress, quietly
from .corpus import Corpus
from .measures import Figure, Share, auc, caught, estimate
from .simulation import LONG_LIFE, long_lives, takeover_delays, worth_simulating
from .timelines import Evidence, Timelines, score_all

POSTS_SEEN = (1, 2, 3, 5, 10, 20, 50)
GROUP_AFTER = 20
PREVALENCES = (0.001, 0.01, 0.1)
LIFETIMES = (100, 1_000, LONG_LIFE)
UNDECIDED = "undecided"


@dataclass(frozen=True)
class Figures:
    posts: int
    accounts: dict[str, int]
    abstained: dict[str, Share]  # of posts, by reason
    undecided: Share  # of accounts
    account_auc: Figure  # of the risk after up to 20 posts
    post_auc: Figure
    right_posts: Share
    caught_after: dict[int, Figure]  # by posts seen, at 1% false alarms
    flagged_trolls: Share  # these four are at the model's own threshold, over whole timelines
    flagged_ordinary: Share
    flagged_by_group: dict[str, Share]
    flagged_by_source: dict[str, Share]
    watched_ordinary: Share
    right_group: Share
    confusion: dict[str, dict[str, int]]  # true group, then the closest group
    precision: dict[float, Figure]  # by prevalence
    calibration: list[tuple[float, Share]]  # the model's mean probability in a bin, and the trolls there
    flagged_within: dict[int, Share]  # ordinary accounts, by simulated length of life
    takeover_delay: float | None  # median posts; None when it is not simulated or mostly missed


def evaluate(model: Model, corpus: Corpus, progress: Progress = quietly) -> Figures:
    label = corpus.author_label
    is_troll, names = label > 0, np.array(corpus.classes, object)
    scored = score_all(model.post_level, corpus.texts, progress)
    scored.abstention[corpus.is_repost] = REPOST
    readable, is_troll_post = scored.abstention == 0, corpus.label > 0
    if is_troll.all() or not is_troll.any() or len(np.unique(is_troll_post[readable])) < 2:
        raise ModelError(
            f"An evaluation needs readable posts by `{ORDINARY}` accounts and by at least one group. Check the labels "
            "and the language, and name the controls' label with --ordinary."
        )
    progress("Replaying timelines", None)
    evidence = Evidence.of(corpus, scored)
    timelines = evidence.judged(model.author_level)
    flagged = timelines.peaks(model.min_posts) >= model.threshold
    trolls, ordinary = Share.true(flagged[is_troll]), Share.true(flagged[~is_troll])
    closest = np.array([*model.groups, UNDECIDED], object)[timelines.after(GROUP_AFTER)[1]]
    sources = sorted(set(corpus.source[~is_troll]) - {""})
    longest = corpus.place.max()
    return Figures(
        posts=len(corpus.texts),
        accounts=corpus.accounts(),
        abstained={why: Share.true(scored.abstention == code) for code, why in enumerate(ABSTENTIONS) if code},
        undecided=Share.true(evidence.totals < model.min_posts),
        account_auc=estimate(auc, timelines.after(GROUP_AFTER)[0], is_troll),
        post_auc=estimate(auc, scored.scores[readable].max(axis=1), is_troll_post[readable]),
        right_posts=_right_posts(model, scored, names[corpus.label]),
        caught_after={n: estimate(caught, timelines.after(n)[0], is_troll) for n in POSTS_SEEN if n <= longest},
        flagged_trolls=trolls,
        flagged_ordinary=ordinary,
        flagged_by_group={name: Share.true(flagged[names[label] == name]) for name in names[1:]},
        flagged_by_source={name: Share.true(flagged[~is_troll & (corpus.source == name)]) for name in sources},
        watched_ordinary=Share.true(timelines.peaks(1)[~is_troll] >= model.watch_level),
        right_group=Share.true((closest == names[label])[is_troll & np.isin(names[label], model.groups)]),
        confusion={
            true: {name: int((closest[names[label] == true] == name).sum()) for name in (*model.groups, UNDECIDED)}
            for true in names[1:]
        },
        precision={prevalence: precision_at(prevalence, trolls, ordinary) for prevalence in PREVALENCES},
        calibration=_calibration(timelines, is_troll),
        flagged_within=_flagged_within(model, evidence, is_troll),
        takeover_delay=_takeover_delay(model, evidence, is_troll),
    )


def precision_at(prevalence: float, trolls: Share, ordinary: Share) -> Figure:
    """The share of alerts that are right, when this share of all accounts are trolls."""

    def precision(recall: float, false_alarms: float) -> float:
        return prevalence * recall / max(prevalence * recall + (1 - prevalence) * false_alarms, 1e-12)

    hit, false = trolls.figure, ordinary.figure
    # Half an alarm is added, since none in a sample does not mean none in a stream.
    expected = (ordinary.some + 0.5) / (ordinary.of + 1)
    return Figure(precision(hit.value, expected), precision(hit.low, false.high), precision(hit.high, false.low))


def _right_posts(model: Model, scored: PostScores, truth: np.ndarray) -> Share:
    return Share.true((np.array([*model.groups, ORDINARY], object)[scored.label] == truth)[scored.abstention == 0])


def _calibration(timelines: Timelines, is_troll: np.ndarray) -> list[tuple[float, Share]]:
    risk, group = timelines.after(GROUP_AFTER)
    chance, is_troll = expit(odds_of(risk[group >= 0])), is_troll[group >= 0]
    bins = np.digitize(chance, [0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98])
    return [(float(chance[bins == each].mean()), Share.true(is_troll[bins == each])) for each in np.unique(bins)]


def _flagged_within(model: Model, evidence: Evidence, is_troll: np.ndarray) -> dict[int, Share]:
    lives = long_lives(model.author_level, evidence, worth_simulating(evidence, ~is_troll), model.min_posts)
    flagged = np.array([life[np.array(LIFETIMES) - 1] >= model.threshold for life in lives])
    return dict(zip(LIFETIMES, map(Share.true, flagged.T), strict=True)) if len(flagged) else {}


def _takeover_delay(model: Model, evidence: Evidence, is_troll: np.ndarray) -> float | None:
    ordinary, trolls = worth_simulating(evidence, ~is_troll), worth_simulating(evidence, is_troll)
    if not len(ordinary) or not len(trolls):
        return None
    delay = float(np.median(takeover_delays(model.author_level, evidence, ordinary, trolls, model.threshold)))
    return delay if np.isfinite(delay) else None
