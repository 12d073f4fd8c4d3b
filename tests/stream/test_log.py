from types import SimpleNamespace

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from kafka.partitioner.default import murmur2

from support.states import evidence_of, new_core
from support.traffic import POISON, bundled, posts_by, traffic
from trollwatch.connectors.broker.partitioning import partitions_of
from trollwatch.connectors.broker.wire import CONTROL_HEADER, pack, unpack
from trollwatch.connectors.post import MAX_TEXT_CHARACTERS, Post
from trollwatch.stream.alerts import encode
from trollwatch.stream.campaigns.marks import MARK
from trollwatch.stream.campaigns.messages import HEADERS, Message, encode_message
from trollwatch.stream.controls import Configure, Settings
from trollwatch.stream.effects import Effects
from trollwatch.stream.log import read_log


def log_of(values, headers=()):
    return [SimpleNamespace(offset=n, timestamp=10**12, value=value, headers=headers) for n, value in enumerate(values)]


@given(st.lists(st.text(min_size=1), max_size=20), st.integers(1, 100))
def test_authors_belong_where_kafkas_default_partitioner_puts_their_id(authors, partitions):
    expected = [(murmur2(author.encode()) & 0x7FFFFFFF) % partitions for author in authors]
    assert partitions_of(authors, partitions).tolist() == expected


def test_packing_keeps_order_and_bounds_the_record():
    posts = [Post(str(n), "a", "я" * (MAX_TEXT_CHARACTERS if n % 500 == 0 else 9)) for n in range(5_000)]
    records = [record for _, record in pack(posts, 8)]
    assert [post for record in records for post in unpack(record, [])] == posts
    assert max(map(len, records)) < 1_000_000


@pytest.mark.parametrize("poison", [None, *POISON], ids=lambda value: repr(value)[:50])
def test_poison_goes_to_the_dead_letters_and_the_stream_goes_on(poison):
    before, after = map(msgspec.json.encode, posts_by("a", "everyday", 2))
    effects = read_log(new_core(), log_of([before, poison, after]))
    (letter,) = effects.dead_letters
    assert letter.offset == 1 and letter.reason and len(encode(letter)) < 500_000
    assert effects.posts == {(None, "counted"): 2}


def test_one_bad_post_spoils_no_other_in_its_record():
    effects = read_log(new_core(), log_of([msgspec.json.encode([*posts_by("a", "everyday", 2), {"id": "3"}])]))
    assert effects.posts.total() == 2
    assert "author" in effects.dead_letters[0].reason and effects.dead_letters[0].record == '[{"id":"3"}]'


def test_a_bad_control_record_is_a_dead_letter():
    absurd = encode(Configure(Settings(bundled().id, retention_days=-1)))
    assert len(read_log(new_core(), log_of([b'{"type": "x"}', None, absurd], [CONTROL_HEADER])).dead_letters) == 3


def test_marks_of_an_unknown_kind_are_a_dead_letter():
    marks = np.zeros(2, MARK)
    marks["kind"] = 200
    message = encode_message(Message(1, 1, {"type": "marks", "rows": marks.tobytes(), "round": 0, "reached": 0}))
    (letter,) = read_log(new_core(partitions=2, campaigns=True), log_of([message], HEADERS)).dead_letters
    assert "an unknown kind of mark" in letter.reason


@given(st.binary(max_size=200) | st.from_regex(rb'\{"id":"1","author":"a","text":"[^"]{0,30}"\}', fullmatch=True))
def test_any_record_is_a_post_or_a_dead_letter(value):
    effects = read_log(new_core(), log_of([value]))
    assert effects.posts.total() + len(effects.dead_letters) == 1 or value.strip() == b"[]"


def test_forwarding_twice_counts_once():
    posts, calm = traffic(3_000), new_core()
    calm.take(posts, 10**9, Effects())
    log = log_of(msgspec.json.encode(posts[at : at + 7]) for at in range(0, len(posts), 7))
    crashed, replayed = new_core(partition=0, partitions=2), new_core(partition=0, partitions=2)
    forwards = read_log(crashed, log[:300]).forwards + read_log(replayed, log[:50]).forwards
    forwards += read_log(replayed, log[50:]).forwards
    owner = new_core(partition=1, partitions=2)
    assert not read_log(owner, log_of(record for _, record in pack(forwards, 2))).forwards
    assert evidence_of(replayed.state, owner.state) == evidence_of(calm.state)
