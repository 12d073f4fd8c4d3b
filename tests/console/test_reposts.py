from trollwatch.connectors.post import Post
from trollwatch.console.reposts import Reposts

FLAGGED = [("", "7", "Loud"), ("", "-100", None)]


def posts(author, count, text="Hello", **fields):
    return [Post(f"{author}-{text}-{n}", author, text, **fields) for n in range(count)]


def found(reposts):
    return {each.author: (each.reposts, each.posts) for each in reposts.amplifiers(FLAGGED)}


def test_reposts_are_traced_by_post_id_by_handle_and_by_channel():
    reposts = Reposts()
    reposts.see([Post("original", "7", "Hello"), *posts("by-id", 3, repost_of="original"), *posts("by-id", 1, "Own")])
    reposts.see(posts("by-handle", 4, "RT @loud: Hello") * 2 + posts("by-channel", 3, repost_of="-100:5"))
    assert found(reposts) == {"by-id": (3, 4), "by-handle": (4, 4), "by-channel": (3, 3)}


def test_occasional_reposters_and_other_platforms_are_left_out():
    reposts = Reposts()
    reposts.see(posts("half", 3) + posts("half", 3, "RT @loud: Hi") + posts("twice", 2, "RT @loud: Hi"))
    reposts.see(posts("other", 5, "RT @quiet: Hi") + posts("abroad", 5, "RT @loud: Hi", platform="x"))
    reposts.see(posts("7", 5, "RT @loud: Hi"))
    assert found(reposts) == {}


def test_the_least_recently_active_are_dropped_and_the_erased_forgotten():
    reposts = Reposts(capacity=20)
    for number in range(100):
        reposts.see(posts(f"a{number}", 3, "RT @loud: Hi"))
    reposts.forget(lambda subject: subject.author == "a99")
    assert len(found(reposts)) <= 20
    assert {"a0", "a98", "a99"} & found(reposts).keys() == {"a98"}
