"""The stage over several partitions, with a log in memory."""

import random
from datetime import UTC, datetime
from types import SimpleNamespace

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from support.rings import campaigns_of, ring, with_rings
from support.states import restored
from support.traffic import bundled, traffic
from trollwatch.connectors.broker.partitioning import partitions_of
from trollwatch.connectors.broker.wire import CONTROL_HEADER, pack
from trollwatch.connectors.post import Post
from trollwatch.stream.alerts import encode
from trollwatch.stream.budget import DAY
from trollwatch.stream.campaigns import stage
from trollwatch.stream.campaigns.messages import HEADERS, Marks, Matches, Message, encode_message
from trollwatch.stream.campaigns.offline import campaigns_in
from trollwatch.stream.controls import Configure, Erase, Rule, Ruling, Settings, Tick
from trollwatch.stream.log import read_log

PARTITIONS = 3


class Cluster:
    def __init__(self, **settings):
        self.settings = {"campaigns": True} | settings
        self.now, self.sent = 20_000.5 * DAY, []
        self.logs, self.changelogs = [[] for _ in range(PARTITIONS)], [[] for _ in range(PARTITIONS)]
        self.chains = [self.restored(number) for number in range(PARTITIONS)]

    @property
    def states(self):
        return [chain.core.state for chain in self.chains]

    @property
    def alerts(self):
        """As the compacted topic would hold them."""
        return list({alert.id: alert for alert in self.sent if alert.kind == "campaign"}.values())

    def append(self, to, value, headers=()):
        log = self.logs[to]
        log.append(SimpleNamespace(offset=len(log), timestamp=int(self.now * 1000), value=value, headers=headers))

    def publish(self, posts):
        for to, record in pack(posts, PARTITIONS):
            self.append(to, record)
        return self

    def control(self, record):
        author = getattr(record, "author", None)
        for to in partitions_of([author], PARTITIONS) if author else range(PARTITIONS):
            self.append(to, encode(record), [CONTROL_HEADER])
        return self.settle()

    def read(self, number, count=10**6):
        chain = self.chains[number]
        records = self.logs[number][chain.offset :][:count]
        effects = read_log(chain.core, records)
        chain.offset += len(records)
        self.sent += effects.alerts
        for to, message in effects.messages:
            self.append(to, message, HEADERS)
        return effects

    def save(self, number):
        if checkpoint := self.chains[number].cut():
            self.changelogs[number] = ([] if checkpoint.whole else self.changelogs[number]) + checkpoint.pieces
        return b"".join(self.changelogs[number])

    def crash(self, number):
        self.chains[number] = self.restored(number)

    def restored(self, number):
        return restored(self.changelogs[number], partition=number, partitions=PARTITIONS, **self.settings)

    def settle(self):
        for _ in range(20):
            while any(chain.offset < len(log) for chain, log in zip(self.chains, self.logs, strict=True)):
                for number in range(PARTITIONS):
                    assert not self.read(number).dead_letters
            self.now += 1.5
            if not (waiting := [n for n, state in enumerate(self.states) if state.wants_tick(self.now)]):
                return self
            for number in waiting:
                self.append(number, encode(Tick()), [CONTROL_HEADER])
        raise AssertionError("the stage never comes to rest")

    def stored(self):
        return b"".join(map(self.save, range(PARTITIONS)))


POSTS = with_rings(traffic(1_800)) + ring(["ring0-0", "ring1-0"], start=100, platform="synthetic")


@settings(max_examples=15)
@given(st.randoms(use_true_random=True))
def test_any_pace_of_partitions_and_any_crashes_find_what_the_file_holds(chance):
    cluster, laggard = Cluster(), chance.randrange(PARTITIONS)
    for start in range(0, len(POSTS), 100):
        cluster.publish(POSTS[start : start + 100])
        cluster.now += chance.choice([0, 0.7, 3, 90])
        for number in chance.choices(range(PARTITIONS), [0.1 if n == laggard else 1 for n in range(PARTITIONS)], k=6):
            cluster.read(number, chance.randint(1, 12))
            chance.choice([cluster.save, cluster.save, cluster.crash, int])(number)
    expected = campaigns_of(campaigns_in([POSTS], bundled()))
    assert len(expected) >= 5
    assert campaigns_of(cluster.settle().alerts, *cluster.states) == expected
    revisions = {(alert.id, alert.revision): alert for alert in cluster.sent}
    assert all(revisions[alert.id, alert.revision] == alert for alert in cluster.sent)


def test_a_late_partition_does_not_make_a_crowd_look_rare():
    authors, chance = [str(n) for n in range(240)], random.Random(1)
    cluster = Cluster()
    for start in range(4):
        cluster.publish(ring(chance.sample(authors, len(authors)), 1, start, gap=1, is_repost=True))
    for _ in range(30):
        cluster.now += 2
        cluster.append(0, encode(Tick()), [CONTROL_HEADER])
        assert not cluster.read(0).matches + cluster.read(1).matches
    assert not cluster.settle().alerts and len(cluster.states[0].campaigns.linker.matches)


def test_one_alert_grows_and_a_younger_campaign_merges_into_it():
    cluster = Cluster().publish(ring("ab")).settle()
    (first,) = cluster.alerts
    _, second = cluster.publish(ring("xy", start=10)).settle().alerts
    grown, emptied = cluster.publish(ring("bx", start=20)).settle().alerts
    assert (grown.id, sorted(grown.members)) == (first.id, list("abxy")) and grown.revision > first.revision
    assert len(grown.activity.links) == 3 and sum(count for _, count in grown.activity.timeline) == 9
    assert (emptied.id, emptied.members, emptied.evidence) == (second.id, [], [])
    assert [alert.retracts for alert in cluster.sent if alert.kind == "retraction"] == [second.id]


@pytest.mark.parametrize("still_on", [True, False])
def test_deletion_and_erasure_reach_the_alert_and_the_stored_state(still_on):
    cluster = Cluster().publish(ring(["first", "second", "private"])).settle()
    cluster.control(Configure(Settings(bundled().id, campaigns=still_on)))
    ((alert,), stored) = cluster.alerts, cluster.stored()
    assert b"private" in stored
    quoted = alert.evidence[0]
    cluster.publish([Post(quoted.id, alert.members[alert.activity.posted_by[0]], "", op="delete")]).settle()
    assert cluster.alerts[0].evidence[0] == replace(quoted, text=None)
    assert not any(f'"{quoted.id}"'.encode() in state.checkpoint(whole=True) for state in cluster.states)

    (alert,) = cluster.control(Erase("private")).alerts
    assert sorted(alert.members) == ["first", "second"] and b"private" not in encode(alert) + cluster.stored()
    assert cluster.control(Erase("first")).alerts[0].members == [] and cluster.sent[-1].retracts == alert.id


def test_matches_under_way_do_not_overtake_an_erasure():
    cluster = Cluster().publish(ring(["first", "second", "private"])).control(Erase("private"))
    cluster.publish([Post("later", "private", "back again")]).settle()
    assert [sorted(alert.members) for alert in cluster.alerts] == [["first", "second"]]
    cluster.now += 1.1 * DAY
    cluster.control(Tick()).publish(ring(["second", "private"], start=50)).settle()
    assert "private" in cluster.alerts[0].members


def test_retention_leaves_nothing():
    cluster = Cluster().publish(ring(["first", "second"]) + ring(["alone"])).settle()
    assert b"alone" in cluster.stored()
    cluster.now += 7 * 3600
    assert b"alone" not in cluster.control(Tick()).stored() and b"second" in cluster.stored()
    cluster.now += 32 * DAY
    assert b"second" not in cluster.control(Tick()).stored()
    assert [(alert.members, alert.evidence) for alert in cluster.alerts] == [([], [])]
    assert not any(len(own.marks) + len(own.linker.matches) for own in (state.campaigns for state in cluster.states))


def test_a_claimed_time_moves_no_watermark():
    liars = [Post(str(year), "liar", "a b c d e", created_at=datetime(year, 1, 1, tzinfo=UTC)) for year in (1, 2100)]
    cluster = Cluster()
    for post in ring("ab"):
        cluster.publish([post, *liars]).settle()
    assert sorted(cluster.alerts[0].members) == ["a", "b"]


def test_untimed_posts_count_as_they_arrive_unless_they_are_a_files():
    posts = [replace(post, created_at=None) for post in ring("ab")]
    assert Cluster().publish(posts).settle().alerts
    for feed, is_matched in {"file:1": False, "pipe:1": False, "another publisher": True}.items():
        assert bool(Cluster().publish([replace(post, feed=feed) for post in posts]).settle().alerts) == is_matched


def test_state_is_bounded_and_a_forgotten_member_is_named_by_their_next_post(monkeypatch):
    monkeypatch.setattr(stage, "MAX_MARKS", 300)
    monkeypatch.setattr(stage, "MAX_RECENT_BYTES", 0)
    cluster = Cluster().publish(traffic(300)).settle().publish(ring("ab")).settle()
    assert sum(len(state.campaigns.marks) for state in cluster.states) <= 300
    assert not cluster.alerts
    assert sorted(cluster.publish(ring("ab", 1, start=5)).settle().alerts[0].members) == ["a", "b"]


def test_an_allowed_author_joins_no_campaign():
    (alert,) = Cluster().control(Rule("c", None, Ruling(allowed=True))).publish(ring("abc")).settle().alerts
    assert sorted(alert.members) == ["a", "b"]


def test_switched_off_it_sends_and_keeps_nothing():
    cluster = Cluster(campaigns=False).publish(ring(["first", "second"]))
    assert not any(cluster.read(number).messages for number in range(PARTITIONS))
    assert b"second" not in cluster.settle().stored()


def test_a_damaged_message_is_a_dead_letter():
    cluster = Cluster()
    whole = [encode_message(Message(1, 1, body)) for body in (Marks(b"", 0, 0), Matches(b""))]
    torn = [message.replace(msgspec.msgpack.encode(b""), msgspec.msgpack.encode(b"\1")) for message in whole]
    for value in None, b"\xc1", *torn:
        cluster.append(0, value, HEADERS)
    assert len(cluster.read(0).dead_letters) == 4


def test_a_campaign_that_is_founded_anew_never_takes_a_retracted_id():
    cluster = Cluster().publish(ring("ab")).settle()
    cluster.now += 10 * DAY
    cluster.publish(ring("xy", start=10)).settle().publish(ring("bx", start=20)).settle()
    cluster.now += 22 * DAY
    ended = cluster.control(Tick()).alerts
    assert [alert.members for alert in ended] == [[], []]
    (again,) = (alert for alert in cluster.publish(ring("xy", 1, start=30)).settle().alerts if alert.members)
    assert again.id not in {alert.id for alert in ended}


def test_a_deletion_just_before_switching_off_reaches_the_alert():
    cluster = Cluster().publish(ring("ab")).settle()
    (alert,) = cluster.alerts
    quoted = alert.evidence[0]
    cluster.publish([Post(quoted.id, alert.members[alert.activity.posted_by[0]], "", op="delete")])
    cluster.control(Configure(Settings(bundled().id, campaigns=False)))
    assert cluster.alerts[0].evidence[0] == replace(quoted, text=None)
