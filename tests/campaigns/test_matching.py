"""What counts as acting together, through the offline search."""

import random
from datetime import UTC, datetime

import numpy as np
import pytest
from lxml import etree
from msgspec.structs import replace

from support.program import rows, trollwatch
from support.rings import at, ring, sentence
from support.traffic import bundled, write_posts
from trollwatch.connectors.files import read_posts
from trollwatch.connectors.post import Post
from trollwatch.connectors.synthetic import SyntheticSource
from trollwatch.stream.campaigns.marks import MARK, keys_of, marks_of
from trollwatch.stream.campaigns.matching import DUE, MAX_CROWD, matches_on
from trollwatch.stream.campaigns.offline import campaigns_in
from trollwatch.stream.campaigns.tape import Tape
from trollwatch.stream.columns import Columns


def found(posts):
    return [(sorted(alert.members), alert.activity.matches) for alert in campaigns_in([posts], bundled())]


def changed(posts, **changes):
    return [replace(post, **{field: change(post) for field, change in changes.items()}) for post in posts]


def round_of(post):
    return post.id.split("/")[1]


def test_three_rare_matches_link_two_accounts_and_each_counts_once():
    assert found(ring("ab", rounds=2)) == []
    assert found(ring("ab", links=["https://example.org/a", "https://example.org/b"])) == [(["a", "b"], {"text": 3})]


def test_matches_must_be_within_minutes_and_by_different_accounts():
    assert found(ring("ab", gap=300))
    assert not found(ring("ab", gap=301))
    assert not found(changed(ring("abc"), author=lambda _: "a"))


def test_a_post_that_is_delivered_again_adds_nothing():
    assert not found(ring("ab", rounds=2) * 3)


def test_light_edits_match_and_rewrites_do_not():
    def edited(post):
        return post.text if post.author == "a" else f"@you {post.text.upper().replace('O', 'О')}!! 🙂 really"

    def rewritten(post):
        return post.text if post.author == "a" else f"{post.text[:41]} {sentence(post.id, 6)}"

    assert found(changed(ring("ab"), text=edited)) == [(["a", "b"], {"text": 3})]
    assert not found(changed(ring("ab", rounds=20), text=rewritten))


def test_short_texts_match_only_with_a_hashtag():
    assert not found(changed(ring("ab"), text=lambda _: "good morning"))
    assert found(changed(ring("ab"), text=lambda _: "#morning"))


def test_links_match_whatever_their_dress():
    def text(post):
        dress = {"a": "http://www.example.org/{}/", "b": "(https://example.org/{}?utm_source=b#top)"}[post.author]
        return f"{sentence(post.id)} {dress.format(round_of(post))}"

    assert found(changed(ring("ab"), text=text)) == [(["a", "b"], {"link": 3})]
    assert not found(changed(ring("ab"), text=lambda post: f"{sentence(post.id)} https://t.c…"))


def test_reposts_match_by_their_original_or_else_by_text():
    expected = [(["a", "b"], {"repost": 3})]
    assert found(changed(ring("ab"), text=lambda _: "", repost_of=round_of)) == expected
    assert found(ring("ab", is_repost=True)) == expected


def test_the_same_few_reposts_in_a_crowd_are_no_campaign():
    posts, chance = ring([str(n) for n in range(200)], rounds=5, is_repost=True), random.Random(1)
    assert not found(changed(posts, created_at=lambda post: at(3600 * int(round_of(post)) + chance.randrange(280))))


def test_a_text_by_100_000_accounts_makes_no_more_matches_than_one_by_50():
    posts, tape = [Post(str(n), str(n), sentence(0), created_at=at(n % 200)) for n in range(100_000)], Tape(MARK)
    tape.append(marks_of(posts, keys_of(Columns.of(posts)), [None] * len(posts), bundled().post_level.alphabet))
    assert len(matches_on(tape, np.full(len(tape), DUE, np.uint8))) == MAX_CROWD * (MAX_CROWD - 1) // 2


def test_absurd_times_match_nothing():
    for absurd in datetime.min, datetime.max.replace(tzinfo=UTC):
        assert not found([replace(post, created_at=absurd) for post in ring("ab")])


def test_the_order_of_a_file_does_not_matter():
    posts = ring("abc", 5) + ring("cd", 4, start=9) + ring("xy")
    straight, shuffled = (campaigns_in([each], bundled()) for each in (posts, random.Random(1).sample(posts, 29)))
    assert [(alert.id, alert.members) for alert in straight] == [(alert.id, alert.members) for alert in shuffled]
    assert [len(alert.members) for alert in straight] == [4, 2]


def test_the_command_prints_campaigns_and_writes_graphml(tmp_path):
    hostile, network = '"/><node id="x\x1b', tmp_path / "campaigns.graphml"
    posts = ring([hostile, "b", "c"])
    (row,) = rows("campaigns", write_posts(tmp_path / "posts.jsonl", posts), "--graphml", network)
    assert len(row["authors"]) == 3 and {post["text"] for post in row["evidence"]} == {post.text for post in posts}
    graph = etree.parse(network)
    assert (len(graph.findall(".//{*}node")), len(graph.findall(".//{*}edge"))) == (3, 3)

    untimed = write_posts(tmp_path / "untimed.jsonl", changed(posts, created_at=lambda _: None))
    assert "--columns created_at" in trollwatch("campaigns", untimed, check=False).stderr


@pytest.mark.parametrize(("name", "least", "most"), [("organic", 0, 9), ("firehose", 150, 449)])
def test_a_viral_event_is_no_campaign_and_a_troll_farm_is(data, name, least, most):
    campaigns = campaigns_in(read_posts(data / f"trolls/{name}.jsonl.gz"), bundled())
    assert least <= sum(len(alert.members) for alert in campaigns) <= most


def test_the_demo_has_one_campaign_and_no_everyday_account_in_it():
    ((members, _),) = found([post for batch in SyntheticSource(endless=False).batches(None) for post in batch.posts])
    assert len(members) == 5 and all("chorus" in member for member in members)
