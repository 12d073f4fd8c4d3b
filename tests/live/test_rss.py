import pytest
from live.standins.base import SECRET
from live.standins.feed import Feed
from live.watching import failure_of, read, read_first, watching

from trollwatch.connectors.live import rss_parser, web
from trollwatch.connectors.live.rss import Rss
from trollwatch.connectors.live.settings import LiveSettings

ATOM = """<?xml version="1.0" encoding="windows-1251"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="uk">
<entry><id>tag:2</id><title>Лише заголовок</title></entry>
<entry><id>tag:1</id><title>Re: тема</title><link href="https://forum.example/1"/><author><name>Ольга</name></author>
<updated>2026-07-01T15:00:00+03:00</updated><summary>коротко</summary><content type="html">
&lt;aside class="quote"&gt;чуже&lt;/aside&gt;&lt;p&gt;Мої &lt;a href="https://a.example"&gt;слова&lt;/a&gt;&lt;/p&gt;
&lt;script&gt;alert(1)&lt;/script&gt;</content></entry></feed>"""


@pytest.fixture
def site(start):
    return start(Feed)


def test_atom_in_a_legacy_encoding_is_read(site):
    site.body = ATOM.encode("cp1251")
    post, _ = read(site, "Лише заголовок")
    assert (post.text, post.links, post.handle, post.lang) == ("Мої слова", ["https://a.example"], "Ольга", "uk")
    assert (post.url, post.created_at.isoformat()) == ("https://forum.example/1", "2026-07-01T12:00:00+00:00")


def test_a_feed_cannot_read_local_files_or_multiply_itself(site, tmp_path):
    (file := tmp_path / "private.xml").write_text("<rss version='2.0'><item><title>private</title></item></rss>")
    doubling = "".join(f'<!ENTITY e{n + 1} "&e{n};&e{n};">\n' for n in range(30))
    site.body = (
        '<?xml version="1.0"?>\n<!DOCTYPE rss [\n'
        f'<!ENTITY file SYSTEM "{file.as_uri()}">\n<!ENTITY e0 "x">\n{doubling}]>'
        "\n<rss version='2.0'><channel><item><title>last</title></item><item><title>a &file; &e30;</title></item>"
        "</channel></rss>"
    ).encode()
    post, _ = read(site, "last")
    assert "private" not in post.text and len(post.text) < 100
    site.body = bytes(file)
    assert "not an RSS or Atom feed" in str(failure_of(site.source()))


def feed_of(first_item):
    items = f"<item><title>last</title></item><item><title>first</title>{first_item}</item>"
    return f"<rss version='2.0'><channel>{items}</channel></rss>".encode()


@pytest.mark.parametrize("name", ["author_detail", "summary_detail", "title_detail", "published_parsed"])
def test_a_misplaced_element_costs_only_its_entry(site, name):
    site.body = feed_of(f"<{name}>x</{name}>")
    assert [post.text for post in read(site, "last")] == ["last"]


@pytest.mark.parametrize("reference", ["&#xD83D;", "&#55357;", "&#99999999999;"])
def test_an_impossible_character_hides_no_entry(site, reference):
    site.body = feed_of(f"<description>cut &#1103;{reference}</description>")
    assert [post.text for post in read(site, "last")] == ["cut я\ufffd", "last"]


@pytest.mark.parametrize("encoding", ["gzip, gzip", "zstd", "br"])
def test_a_compression_without_bounds_is_not_unpacked(site, sink, logs, encoding):
    site.headers = {"Content-Encoding": encoding}
    with watching(site.source(), sink) as watch:
        watch.until(lambda: watch.health.reconnects)
    assert "not asked for" in logs[0]["reason"]


def test_an_unchanged_feed_is_not_fetched_again_after_a_restart(site, sink):
    read_first(site, sink)
    site.unchanged = 0
    with watching(site.source(), sink) as watch:
        watch.connected()
    assert site.unchanged >= 1 and sink.texts == ["first"]


@pytest.mark.parametrize(
    ("path", "polled"), [("/301", ["/301", "/feed", "/feed"]), ("/302", ["/302", "/feed", "/302"])]
)
def test_only_a_permanent_redirect_is_remembered(site, sink, path, polled):
    site.path = path
    with watching(site.source(), sink) as watch:
        watch.until(lambda: len(site.requests) >= 3)
    assert [request.path for request in site.requests[:3]] == polled


@pytest.mark.parametrize("fault", [{"status": 404}, {"body": b"<html><p>Back soon</p></html>"}])
def test_a_fault_stops_a_new_feed_but_not_one_that_has_worked(site, sink, fault):
    read_first(site, sink)
    vars(site).update(fault)
    assert "feed" in str(failure_of(site.source()))
    with watching(site.source(), sink) as watch:
        watch.until(lambda: watch.health.reconnects >= 2)


def test_a_feed_that_is_gone_stops(site, sink):
    read_first(site, sink)
    site.status = 410
    assert "gone for good" in str(failure_of(site.source(), sink))


def test_an_oversized_reply_is_refused(site, sink, logs):
    site.body = b" " * (web.MAX_REPLY_BYTES + 1)
    with watching(site.source(), sink) as watch:
        watch.until(lambda: watch.health.reconnects)
    assert "larger than 10 MB" in logs[0]["reason"]


ENTITY = b'<?xml version="1.0"?>\n<!DOCTYPE rss [\n<!ENTITY e "%b">\n]>\n' % (b"x" * 2**20)


@pytest.mark.parametrize(
    "body", [b"\n" * 500_000 + feed_of(""), ENTITY + feed_of(f"<p>{'&e;' * 2_000}</p>")], ids=["time", "memory"]
)
def test_a_costly_feed_is_given_up_and_tried_again(body, site, sink, logs, monkeypatch):
    monkeypatch.setattr(rss_parser, "MAX_CPU_SECONDS", 2)
    site.body = body
    with watching(site.source(), sink) as watch:
        watch.until(lambda: watch.health.reconnects)
        assert "it takes more than 2 s or 500 MB" in logs[0]["reason"]
        site.body = feed_of("")
        watch.stored("last")


def test_a_name_shows_no_key_and_still_tells_feeds_apart():
    forms = ["https://me:{}@a.example/feed?v={}", "https://a.example/{}/feed{}"]
    names = [Rss(form.format(SECRET, n), LiveSettings()).name for form in forms for n in (1, 2)]
    assert len(set(names)) == 4 and SECRET not in str(names)
    assert Rss("a.example/comments/feed/", LiveSettings()).name == "rss:a.example/comments/feed/"
