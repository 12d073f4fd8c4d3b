import pytest
from live.standins.telegram_bot import GROUP, BotApi
from live.standins.telegram_client import CHANNEL, DATE, Client
from live.watching import DiskFull, amend_position, failure_of, read, read_first, watching
from telethon import types

NEWS = {"id": -1000000000010, "type": "channel", "username": "news"}
LINKED = "😀 a.example and this"


def test_a_bot_confirms_nothing_that_is_not_stored(start, sink):
    api = start(BotApi)
    api.publish("unstored")
    sink.full = True
    assert isinstance(failure_of(api.source(), sink), DiskFull)
    assert api.forgotten == 0


def test_after_a_day_away_the_gap_is_counted_and_the_old_offset_dropped(start, sink):
    api = start(BotApi)
    read_first(api, sink)
    api.forget()
    api.first_id = 3
    api.publish("renumbered")
    amend_position(sink, source := api.source(), polled_at=0, offset=501)
    with watching(source, sink) as watch:
        watch.stored("renumbered")
    assert watch.health.gaps == 1


def test_another_bots_offset_is_not_sent(start, sink):
    api = start(BotApi)
    read_first(api, sink)
    api.publish("waiting")
    amend_position(sink, source := api.source(), bot="1", offset=9_000)
    with watching(source, sink) as watch:
        watch.stored("waiting")
    assert api.requests and all(request.query.get("offset") != "9000" for request in api.requests)


def test_a_second_reader_of_the_bot_is_explained(start):
    api = start(BotApi)
    api.has_webhook = True
    assert "deleteWebhook" in str(failure_of(api.source()))


def test_a_bot_reads_captions_hidden_links_forwards_and_rich_text(start):
    api = start(BotApi)
    links = [{"type": "url", "offset": 3, "length": 9}, {"type": "text_link", "offset": 17, "length": 4, "url": "b"}]
    api.publish("", caption=LINKED, caption_entities=[*links, {"type": "bold", "offset": 0, "length": 2}])
    api.publish("forwarded", forward_origin={"type": "channel", "chat": NEWS, "message_id": 4})
    api.publish("anonymous admin", author=1087968824, sender_chat=GROUP)
    paragraph = {"type": "paragraph", "text": ["One ", {"type": "bold", "text": "word"}]}
    api.publish("", rich_message={"blocks": [paragraph, {"type": "list", "items": [{"blocks": [paragraph]}]}]})
    captioned, forwarded, anonymous, _ = read(api, "One word\nOne word")
    assert (captioned.text, captioned.links, captioned.url) == (LINKED, ["a.example", "b"], "https://t.me/talk/1")
    assert (forwarded.is_repost, forwarded.repost_of) == (True, "-1000000000010:4")
    assert anonymous.author == str(GROUP["id"])


def test_a_channel_post_mirrored_into_its_group_counts_once(start):
    api = start(BotApi)
    api.publish("news", chat=NEWS, sender_chat=NEWS)
    origin = {"type": "channel", "chat": NEWS, "message_id": 1}
    api.publish("news", author=777000, sender_chat=NEWS, is_automatic_forward=True, forward_origin=origin)
    api.publish("last")
    assert [(post.text, post.is_repost) for post in read(api, "last")] == [("news", None), ("last", None)]


def test_an_account_reads_a_channel_and_its_comments(start):
    client, channel = start(Client), types.PeerChannel(CHANNEL.id)
    links = [types.MessageEntityUrl(3, 9), types.MessageEntityTextUrl(17, 4, "b")]
    words = types.TextConcat([types.TextPlain("One "), types.TextBold(types.TextPlain("word"))])
    rich = types.RichMessage([types.PageBlockParagraph(words)], [], [])
    client.channel_posts = [
        types.MessageService(1, channel, DATE, action=types.MessageActionChannelCreate("News")),
        types.Message(2, channel, DATE, LINKED, post=True, entities=links),
        types.Message(3, channel, DATE, "", post=True, rich_message=rich),
    ]
    mirrored = types.MessageFwdHeader(DATE, from_id=channel, channel_post=2, saved_from_peer=channel)
    client.publish(LINKED, from_id=channel, fwd_from=mirrored)
    client.publish("shared", fwd_from=types.MessageFwdHeader(DATE, from_id=channel, channel_post=2))
    client.publish("comment", author=8, reply_to=types.MessageReplyHeader(reply_to_msg_id=1))
    post, article, shared, comment = read(client, "comment")
    assert (post.id, post.author, post.links) == ("-1000000000010:2", "-1000000000010", ["a.example", "b"])
    assert (article.text, shared.repost_of) == ("One word", post.id)
    assert (comment.author, comment.reply_to, comment.url) == ("8", "-1000000000011:1", "https://t.me/c/11/3")
    assert not client.connected


@pytest.mark.parametrize("address", ["@news", "https://t.me/s/News", "news,t.me/news"])
def test_a_channel_may_be_named_as_people_write_it(start, address):
    client = start(Client)
    client.address = address
    client.publish("there")
    assert len(read(client, "there")) == 1


@pytest.mark.parametrize(
    ("change", "advice"), [({"logged_in": False}, "telegram_login FILE"), ({"address": "nowhere"}, "@nowhere")]
)
def test_an_accounts_mistakes_are_explained(start, change, advice):
    client = start(Client)
    vars(client).update(change)
    assert advice in str(failure_of(client.source()))


def test_the_mirror_of_a_channels_forward_is_not_its_own_words(start):
    api = start(BotApi)
    origin = {"type": "channel", "chat": {"id": -1000000000099}, "message_id": 3}
    api.publish("borrowed", sender_chat=NEWS, forward_origin=origin, is_automatic_forward=True)
    [post] = read(api, "borrowed")
    assert (post.author, post.is_repost, post.repost_of) == (str(NEWS["id"]), True, "-1000000000099:3")
