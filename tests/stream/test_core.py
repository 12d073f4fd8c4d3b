import dataclasses
import random
from datetime import datetime
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from support.rings import ring
from support.states import evidence_of, new_core
from support.traffic import bundled, other_weights, posts_by, traffic
from trollwatch.connectors.post import Post
from trollwatch.stream.alerts import encode
from trollwatch.stream.budget import DAY, WARM_UP_SECONDS, share_of
from trollwatch.stream.campaigns.stage import Stage
from trollwatch.stream.controls import Ask, Configure, Erase, Rule, Ruling, Settings, Tick
from trollwatch.stream.effects import Effects

NOON = 20_000.5 * DAY


def take(core, posts, time=NOON):
    core.take(posts, time, effects := Effects())
    return effects


def control(core, record, time=NOON):
    core.control(record, time, effects := Effects())
    return effects


def report(core, author, platform=None):
    reports = control(core, Ask(author, platform)).replies[0].reports
    return reports[0] if reports else None


def flagged(core, author="a", **fields):
    return take(core, posts_by(author, "outrage", 20, **fields)).alerts[0]


@settings(max_examples=25)
@given(st.randoms(use_true_random=True))
def test_the_batch_size_changes_nothing(chance):
    posts = [post for post in traffic(3_000) if post.author.endswith(("-0", "-1"))]
    for _ in range(60):
        post = chance.choice(posts)
        twists = post, replace(post, op="delete"), replace(post, id="again"), replace(post, author="turncoat")
        posts.insert(chance.randrange(len(posts)), chance.choice(twists))
    whole, cut = new_core(), new_core()
    expected = take(whole, posts).alerts
    bounds = [0, *sorted(chance.sample(range(len(posts)), chance.randrange(1, 100))), len(posts)]
    assert [alert for start, end in pairwise(bounds) for alert in take(cut, posts[start:end]).alerts] == expected
    assert evidence_of(cut.state) == evidence_of(whole.state)
    assert cut.state.dossiers == whole.state.dossiers
    assert expected


def test_one_alert_for_an_episode_with_its_posts_whole():
    posts = posts_by("a", "outrage", 60, handle="A", url="https://example.org/1")
    (alert,) = take(new_core(), posts).alerts
    assert (alert.author, alert.handle, alert.model, alert.calibrated) == ("a", "A", bundled().id, False)
    assert alert.risk >= bundled().threshold and alert.posts >= bundled().min_posts
    texts = {post.id: post.text for post in posts}
    assert alert.evidence and all(texts[each.id] == each.text and each.spans for each in alert.evidence)


def test_an_account_that_calms_down_and_turns_again_gets_a_second_alert():
    core = new_core()
    first = flagged(core)
    take(core, posts_by("a", "everyday", 400))
    calm = report(core, "a")
    assert (calm.verdict, calm.evidence) == ("flagged", []) and calm.risk < bundled().watch_level
    second = take(core, posts_by("a", "outrage", 400, start=20)).alerts
    assert second and first.id not in {alert.id for alert in second}


def test_no_text_is_kept_of_an_ordinary_author_without_campaigns():
    core, posts = new_core(), posts_by("a", "everyday", 10)
    take(core, posts)
    assert report(core, "a").verdict == "clear"
    assert not any(post.text.encode() in core.state.checkpoint(whole=True) for post in posts)


@pytest.mark.parametrize(
    ("change", "outcome", "posts"),
    [
        ({}, "duplicate", 1),
        ({"id": "other"}, "repeated_text", 2),
        ({"id": "other", "is_repost": True}, "repost", 2),
        ({"id": "other", "repost_of": "x"}, "repost", 2),
        ({"op": "edit", "text": "an entirely new wording of the post"}, "edit", 1),
    ],
)
def test_what_adds_no_evidence(change, outcome, posts):
    core, (post,) = new_core(), posts_by("a", "everyday", 1)
    assert take(core, [post, replace(post, **change)]).posts == {(None, "counted"): 1, (None, outcome): 1}
    assert (report(core, "a").posts, report(core, "a").counted) == (posts, 1)


def test_a_resend_is_caught_by_its_sequence_however_old():
    core = new_core()
    posts = [replace(post, feed="f", sequence=n) for n, post in enumerate(posts_by("a", "everyday", 100))]
    take(core, posts[:70])
    assert take(core, posts).posts[None, "duplicate"] == 70
    assert report(core, "a").posts == 100


def test_the_same_id_on_two_platforms_is_two_authors():
    core = new_core()
    take(core, posts_by("a", "everyday", 3, platform="one") + posts_by("a", "everyday", 5, platform="two"))
    assert [(each.platform, each.posts) for each in control(core, Ask("a")).replies[0].reports] == [
        ("one", 3),
        ("two", 5),
    ]


def test_a_deletion_removes_the_text_and_keeps_the_hash():
    core = new_core()
    alert = flagged(core)
    gone = alert.evidence[0]
    (revised,) = take(core, [Post(gone.id, "a", "", op="delete")]).alerts
    assert (revised.id, revised.revision) == (alert.id, 2)
    assert revised.evidence[0] == replace(gone, text=None, spans=[])
    control(core, Tick(), core.state.header.clock + 600)  # the campaign stage follows a round later
    assert gone.text.encode() not in core.state.checkpoint(whole=True)


def test_erasing_empties_and_retracts_the_alert():
    core = new_core()
    alert = flagged(core)
    emptied, retraction = control(core, Erase("a")).alerts
    assert (emptied.id, emptied.evidence, retraction.retracts, retraction.revision) == (alert.id, [], alert.id, 2)
    assert report(core, "a") is None and not core.state.dossiers


def test_a_dismissal_retracts_silences_and_can_be_undone():
    core = new_core()
    alert = flagged(core)
    (retraction,) = control(core, Rule("a", None, Ruling(dismissed=bundled().groups))).alerts
    assert (retraction.kind, retraction.retracts) == ("retraction", alert.id)
    assert not take(core, posts_by("a", "everyday", 400) + posts_by("a", "outrage", 400, start=20)).alerts
    assert control(core, Rule("a", None, Ruling())).alerts == [alert.revised()]


def test_idle_authors_expire_by_log_time():
    core = new_core(retention_days=3)
    flagged(core, "idle", feed="f", sequence=None)
    take(core, posts_by("busy", "everyday", 1), NOON + 3 * DAY)
    assert report(core, "idle")
    control(core, Tick(), NOON + 4 * DAY)
    assert (report(core, "idle"), report(core, "busy").posts) == (None, 1)
    assert core.state.authors.size == 1 and not core.state.dossiers


def test_recalibrating_keeps_evidence_and_new_weights_start_afresh():
    stricter, new = dataclasses.replace(bundled(), calibrated=True, false_alarms=0.001), other_weights()
    core = new_core(stricter, new)
    take(core, posts_by("a", "everyday", 10) + posts_by("b", "everyday", 10))
    control(core, Configure(Settings(stricter.id)))
    assert report(core, "a").counted == 10

    control(core, Configure(Settings(new.id)))
    assert (report(core, "a").counted, report(core, "a").verdict) == (0, "undecided")
    take(core, posts_by("a", "outrage", 2))
    take(untouched := new_core(), posts_by("a", "outrage", 2))
    assert (report(core, "a").counted, report(core, "a").risk) == (2, report(untouched, "a").risk)

    control(core, Configure(Settings(bundled().id)))
    assert report(core, "b").counted == 10


def live_alerts(core, hours, platform="bluesky"):
    chance, alerts = random.Random(3), []
    for minute in range(0, hours * 60, 5):
        posts = posts_by(f"a{minute}", "outrage", 12, chance.randrange(100), platform=platform, feed="live:x")
        alerts += take(core, posts, NOON + 60 * minute).alerts
    return [alert for alert in alerts if alert.kind == "author"]


def test_an_uncalibrated_model_warms_up_on_a_live_platform_and_keeps_to_its_budget():
    alerts = live_alerts(new_core(alerts_per_day=10), hours=72)
    times = [alert.created_at.timestamp() for alert in alerts]
    assert len(alerts) >= 10 and times[0] >= NOON + WARM_UP_SECONDS
    assert max(sum(start <= time < start + DAY for time in times) for start in times) <= 10
    assert not any(alert.calibrated for alert in alerts)


def test_calibration_lifts_the_budget_on_its_own_platform_only():
    model = dataclasses.replace(bundled(), calibrated=True, calibrated_platforms=("bluesky",))
    core = new_core(model, alerts_per_day=1)
    control(core, Configure(Settings(model.id, alerts_per_day=1)))
    alerts = live_alerts(core, hours=1)
    assert len(alerts) >= 12 and all(alert.calibrated for alert in alerts)
    assert len(live_alerts(core, hours=1, platform="mastodon")) <= 1


def test_partitions_share_the_budget_exactly():
    assert sum(share_of(50, partition, 8) for partition in range(8)) == 50


@pytest.mark.parametrize(
    "claimed", ["0001-01-01T00:00:00+01:00", "9999-12-31T23:59:59-23:59", "2024-05-01T12:00:00+03:00"]
)
def test_any_time_that_a_post_claims_survives_a_checkpoint(claimed):
    core, restored = new_core(), new_core()
    flagged(core, created_at=datetime.fromisoformat(claimed))
    restored.state.restore(core.state.checkpoint(whole=True))
    assert encode(report(restored, "a")) == encode(report(core, "a"))


def test_an_expiring_alert_is_replaced_by_one_without_text():
    core = new_core(retention_days=1)
    alert = flagged(core, handle="A")
    assert control(core, Tick(), NOON + 2 * DAY).alerts == [replace(alert, revision=2, handle=None, evidence=[])]


def test_junk_platforms_hide_nobody_from_an_erasure():
    core = new_core()
    take(core, [Post("1", "junk", "", platform=str(number)) for number in range(300)])
    flagged(core, platform="bluesky")
    assert control(core, Erase("a")).alerts and not core.state.dossiers


def test_a_reply_is_cut_to_fit_its_record():
    core = new_core()
    for platform in "one", "two":
        flagged(core, platform=platform)
    (reply,) = control(core, Ask("a")).replies
    size = len(encode(reply)) - 1
    assert len(reply.within(size)) <= size
    assert [bool(each.evidence) for each in reply.reports] == [True, False]


def test_duplicates_make_no_campaign():
    core, text = new_core(campaigns=True), "the very same words from two accounts at once"
    for hour in range(0, 12, 2):
        effects = take(core, [Post("1", "a", text), Post("2", "b", text)], NOON + hour * 3600)
        Stage(core, effects).finish()
        assert effects.matches == (hour == 0) and not effects.alerts


def test_long_posts_do_not_pile_up_for_the_campaign_stage():
    core = new_core(campaigns=True)
    take(core, [Post(str(number), "a", "word " * 20_000) for number in range(25)])
    assert len(core.state.campaigns.shelf.posts) == 5


def test_a_last_batch_that_just_fills_a_shelf_is_matched():
    core, posts = new_core(campaigns=True), ring("ab")
    effects = take(core, posts + [Post("1", str(number), "") for number in range(4_096 - len(posts))])
    assert not core.state.campaigns.shelf.posts
    Stage(core, effects).finish()
    assert [sorted(alert.members) for alert in effects.alerts] == [["a", "b"]]


def test_the_watchlist_costs_no_alert():
    posts = posts_by("a", "outrage", 20) + posts_by("a", "everyday", 400) + posts_by("a", "outrage", 400, start=20)
    control(watching := new_core(), Rule("a", None, Ruling(watched=True)))
    expected = [alert.id for alert in take(new_core(), posts).alerts]
    assert len(expected) > 1 and [alert.id for alert in take(watching, posts).alerts] == expected


def test_a_calibrated_platform_does_not_warm_up_another():
    model = dataclasses.replace(bundled(), calibrated=True, calibrated_platforms=("bluesky",))
    control(core := new_core(model), Configure(Settings(model.id)))
    assert flagged(core, platform="bluesky", feed="live:x").calibrated
    later = NOON + 2 * DAY
    assert not take(core, posts_by("a", "outrage", 20, platform="mastodon", feed="live:y"), later).alerts
    posts = posts_by("a", "outrage", 20, start=20, platform="mastodon", feed="live:y")
    assert take(core, posts, later + WARM_UP_SECONDS).alerts


def test_posts_without_words_are_not_taken_for_duplicates():
    reposts = [Post(str(number), "a", "", repost_of=f"original {number}") for number in range(50_000)]
    assert take(new_core(), [*reposts, reposts[-1]]).posts == {(None, "repost"): 50_000, (None, "duplicate"): 1}
