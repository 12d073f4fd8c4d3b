import gzip
from datetime import UTC, datetime, timedelta

import lxml.html
import msgspec
import numpy as np
import orjson
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import sparse

from trollwatch.connectors.files import read_posts
from trollwatch.connectors.post import Post
from trollwatch.models.language.corpus import read
from trollwatch.models.portrait.drawing import Options, draw
from trollwatch.models.portrait.report import standalone
from trollwatch.models.portrait.translations import Translations
from trollwatch.models.portrait.trends import rises

START = datetime(2024, 3, 4, tzinfo=UTC)
CLAIM = "The government secretly sold the country's gold to foreign banks last night"
PIECES = ["war", "Kyiv", "війна", "война", "good", "not", "#tag", "@a", ".", "\n", "<b>", "повітряна тривога", "'s"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=8).map(" ".join)


def posts_of(*said, **fields):
    """Each is an author and a text, an hour after the last."""
    return [Post(str(n), *each, created_at=START + timedelta(hours=n), **fields) for n, each in enumerate(said)]


def test_a_claim_is_traced_to_its_first_author_through_copies_and_translations():
    posts = posts_of(
        ("bystander", "Our football team won the cup after a long season"),
        ("origin", CLAIM),
        ("copier", f"{CLAIM}!!! https://example.org/1"),
        ("cook", "Сегодня я приготовила вкусный суп с грибами и картошкой"),
        ("translator", "Правительство прошлой ночью тайно продало золото страны иностранным банкам"),
    )
    portrait = draw(posts[::-1], "test")
    (spread,) = (spread for spread in portrait.spreads if spread.kind == "passage")
    assert (spread.first.author, spread.first_adopters) == ("origin", ["copier", "translator"])
    assert [(quote.author, quote.language) for quote in spread.translations] == [("translator", "ru")]
    assert [(source.author, source.adopters) for source in portrait.sources] == [("origin", 2)]


def test_nobody_is_credited_for_a_repost_or_for_repeating_themselves():
    assert not draw(posts_of(("a", CLAIM), ("b", CLAIM), is_repost=True), "test").sources
    assert not draw(posts_of(("a", CLAIM), ("b", CLAIM), repost_of="elsewhere"), "test").sources
    assert not draw(posts_of(("a", CLAIM), ("a", CLAIM)), "test").sources


def test_a_phrase_is_new_only_after_a_telling_silence():
    older = [(f"a{n}", f"The weather forecast is {n}") for n in range(30)]
    portrait = draw(posts_of(*older, *[(f"b{n}", f"Last night, {n} was for the #coup") for n in range(20)]), "test")
    assert {spread.phrase: spread.new for spread in portrait.spreads} == {"#coup": True, "weather forecast": False}
    assert [source.author for source in portrait.sources] == ["b0"]


def test_each_target_has_the_tone_of_its_own_clause():
    posts = posts_of(*[("a", f"The pizza was wonderful but the waiter was horrible, {n} times") for n in range(5)])
    assert {target.term: target.tone.balance for target in draw(posts, "test").targets} == {"pizza": 1, "waiter": -1}
    assert draw(posts, "test", Options(seeds=["waiters"])).targets[0].term == "waiter"


def test_topics_part_unrelated_subjects():
    subjects = ["vaccine, virus, hospital, doctor", "ballot, senator, election, voter"]
    topics = draw(posts_of(*[("a", f"{subjects[n % 2]} {n}") for n in range(40)]), "test").topics
    assert sorted(sorted(topic.terms) for topic in topics) == sorted(sorted(each.split(", ")) for each in subjects)


def test_steady_terms_do_not_trend_and_a_real_rise_does():
    totals = np.array([500, 2_000, 300, 1_000])
    counts = np.random.default_rng(0).binomial(totals[:, None], 0.01, (4, 2_000))
    assert rises(sparse.csr_matrix(counts), totals) == []
    counts[3, 7] = 150
    assert [rise[:2] for rise in rises(sparse.csr_matrix(counts), totals)] == [(3, 7)]


def test_the_invasion_rises_in_late_february(data):
    posts = [post for batch in read_posts(data / "ukrainian/news.jsonl.gz") for post in batch]
    portrait = draw(
        [post for post in posts if "2022-02" <= f"{post.created_at:%F}" < "2022-03"], "news", Options(period="week")
    )
    rising = dict(zip((f"{start:%F}" for start in portrait.timeline.starts), portrait.timeline.rising, strict=True))
    assert portrait.signatures == ["Читати далі"]
    assert {"окупант", "повітряна тривога", "укриття"} <= set(rising["2022-02-21"][:5])


def test_translations_are_found_without_the_large_model(data):
    lines = gzip.decompress((data / "languages/ntrex.jsonl.gz").read_bytes()).splitlines()[-100:]
    texts = [orjson.loads(line)[language] for language in ("uk", "en") for line in lines]
    best, _ = Translations(read(texts), texts).match(np.arange(100), np.arange(100, 200))
    assert (best == np.arange(100)).mean() >= 0.9


def test_hostile_text_stays_text_in_the_report():
    hostile = '"><script>alert(1)</script><img src=x onerror=alert(1)> \u202e' + CLAIM
    page = standalone(draw(posts_of(*[(f"{hostile}{n}", f"{hostile} {n}") for n in range(6)]), f"</title>{hostile}"))
    tree = lxml.html.fromstring(page)
    assert "<script>alert(1)" in tree.xpath("string(//blockquote)")
    assert not tree.xpath("//script | //img | //link | //*[@onerror or @src or @href or @style]")
    assert "\u202e" not in page


@settings(max_examples=40)
@example([("a", "", None)])
@example([("a", "war", datetime.min), ("b", "war", datetime.max)])
@given(st.lists(st.tuples(st.sampled_from("abc"), TEXTS, st.none() | st.datetimes()), min_size=1, max_size=8))
def test_any_posts_give_a_whole_portrait(said):
    portrait = draw([Post(str(n), author, text, created_at=time) for n, (author, text, time) in enumerate(said)], "any")
    written = orjson.loads(msgspec.json.encode(portrait))
    assert written["posts"] == len(said) >= written["texts"] == sum(written["languages"].values())
    assert all(0 < term["texts"] <= written["texts"] and term["keyness"] > 0 for term in written["terms"])
    assert standalone(portrait).endswith("</html>")
