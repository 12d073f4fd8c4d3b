"""The bundled model on accounts that it never saw, and the statistics that say so."""

import gzip
from dataclasses import replace

import numpy as np
import orjson
import pytest
from sklearn.metrics import roc_auc_score

from trollwatch.models import ModelError
from trollwatch.models.evaluation.calibration import AlertsADay, calibrate
from trollwatch.models.evaluation.figures import evaluate
from trollwatch.models.evaluation.measures import auc, caught
from trollwatch.models.evaluation.thresholds import authors_needed, threshold_for
from trollwatch.models.evaluation.timelines import Evidence


@pytest.fixture(scope="module")
def figures(model, dev):
    return evaluate(model, dev)


@pytest.fixture(scope="module")
def ordinary(dev):
    return dev.where(dev.label == 0)


def test_it_catches_trolls_early_and_names_their_group(figures):
    assert figures.caught_after[20].value >= 0.96 and figures.caught_after[5].value >= 0.88
    assert figures.right_group.value >= 0.86 and figures.flagged_trolls.value >= 0.85


def test_false_alarms_hold_for_every_source_and_for_10_000_posts(figures):
    assert figures.flagged_ordinary.value <= 0.005 and figures.flagged_within[10_000].value <= 0.005
    hard = [figures.flagged_by_source[name] for name in ("news2015", "pundits2016")]
    assert sum(share.some for share in hard) <= 0.05 * sum(share.of for share in hard)
    assert figures.watched_ordinary.value < 0.08


def test_an_account_that_changes_hands_is_noticed(figures):
    assert figures.takeover_delay < 60


def test_a_calibrated_rate_holds_on_other_authors(model, dev):
    sampled = (dev.label == 0) & (dev.author % 2 == 0)
    calibrated = calibrate(model, dev.where(sampled), 0.05, ("somewhere",))
    assert calibrated.weights_id == model.weights_id and calibrated.watch_level < calibrated.threshold < model.threshold
    assert 0.01 < evaluate(calibrated, dev.where(~sampled & (dev.place <= 100))).flagged_ordinary.value < 0.065


def test_alerts_a_day_bound_the_samples_alerts(model, ordinary):
    assert 10 < calibrate(model, ordinary, AlertsADay(3, days=10), ()).facts.calibration.flagged <= 30


@pytest.mark.parametrize("target", [0.001, AlertsADay(1, days=0.5)])
def test_a_sample_too_small_for_the_target_is_refused(model, ordinary, target):
    with pytest.raises(ModelError, match="too small"):
        calibrate(model, ordinary, target, ())


@pytest.mark.parametrize("authors", [authors_needed(0.01), 3_000])
def test_the_threshold_keeps_its_rate_nine_times_in_ten(authors):
    samples = np.random.default_rng(0).random((400, authors), np.float32)
    assert 0.85 < np.mean([1 - threshold_for(peaks, 0.01) <= 0.01 for peaks in samples]) < 0.97


def test_the_measures_handle_ties():
    rng = np.random.default_rng(0)
    is_troll = rng.random(500) < 0.3
    risk = rng.integers(5, size=500) + is_troll
    assert auc(risk, is_troll) == pytest.approx(roc_auc_score(is_troll, risk))
    assert caught(risk, is_troll) == np.mean(risk[is_troll] == 5) and caught(np.ones(500), is_troll) == 0


def test_russian_and_ukrainian_give_no_evidence(model, data):
    with gzip.open(data / "languages/ntrex.jsonl.gz") as file:
        sentences = list(map(orjson.loads, file))
    read = {
        code: np.mean(model.score([each[code] for each in sentences]).abstention == 0) for code in ("en", "ru", "uk")
    }
    assert read["en"] > 0.95 and read["ru"] < 0.002 and read["uk"] < 0.002


def test_joining_posts_into_long_ones_raises_no_false_alarms(model, ordinary):
    joined = [" ".join(ordinary.texts[at : at + 5]) for at in range(len(ordinary.texts))]
    kept = (ordinary.place % 5 == 1) & (np.roll(ordinary.author, -4) == ordinary.author)
    long = replace(ordinary, texts=joined).where(kept)
    peaks = Evidence.of(long, model.score(long.texts)).judged(model.author_level).peaks(model.min_posts)
    assert np.mean(peaks >= model.threshold) <= 0.005


@pytest.mark.parametrize("hashtag", ["#MAGA", "#BlackLivesMatter", "#GOPDebate"])
def test_a_trolls_hashtag_on_every_post_raises_few_false_alarms(model, ordinary, hashtag):
    early = ordinary.where(ordinary.place <= 20)
    scored = model.score([f"{text} {hashtag}" for text in early.texts])
    peaks = Evidence.of(early, scored).judged(model.author_level).peaks(model.min_posts)
    assert np.mean(peaks >= model.threshold) <= 0.015
